import { matches } from "@apps/shared/data";
import { format, isValid, parseISO } from "date-fns";
import type { Address, MenuItem, Restaurant, State } from "./types";

export const menuOf = (state: State, restaurant: Restaurant): MenuItem[] =>
  state.menuItems.filter((item) => item.restaurantId === restaurant.id);

export function selectedAddress({ user, ui }: State): Address | undefined {
  const find = (wanted: string) => user.addresses.find(({ id }) => id === wanted);
  return find(ui.selectedAddressId) ?? find(user.defaultAddressId) ?? user.addresses[0];
}

export const addressLine = ({ street, apt, city, state, zip }: Address): string =>
  [street, apt, city, `${state} ${zip}`.trim()].filter(Boolean).join(", ");

/** The titles of a restaurant's offers: its own, and the promotions that name it. */
export function dealsOf(state: State, restaurant: Restaurant): string[] {
  const own = restaurant.promotions.map((entry) => {
    if (typeof entry === "string")
      return state.promotions.find(({ id }) => id === entry)?.title ?? entry;
    const { title, description } = Object(entry) as Record<string, unknown>;
    return String(title ?? description ?? "Special offer");
  });
  const named = state.promotions
    .filter(({ restaurantId }) => restaurantId === restaurant.id)
    .map(({ title }) => title);
  return [...new Set([...own, ...named])];
}

const letters = (text: string) => text.toLowerCase().replace(/[^a-z]/g, "");

const unaccented = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "");

export const mentions = (query: string, ...texts: string[]): boolean =>
  matches(unaccented(query), unaccented(texts.join("\n")));

export const dishesMatching = (state: State, restaurant: Restaurant, query: string): MenuItem[] =>
  menuOf(state, restaurant).filter(({ name, category }) => mentions(query, name, category));

export const restaurantsMatching = (state: State, query: string): Restaurant[] =>
  state.restaurants.filter(
    (restaurant) =>
      mentions(query, restaurant.name, ...restaurant.cuisineType) ||
      dishesMatching(state, restaurant, query).length > 0,
  );

export const storePath = (id: string): string => `/store/${encodeURIComponent(id)}`;

export const orderPath = (id: string): string => `/orders/${encodeURIComponent(id)}`;

export function showDate(iso: string | null, pattern = "MMM d, yyyy"): string {
  const date = parseISO(String(iso));
  return isValid(date) ? format(date, pattern) : (iso ?? "");
}

export const minutesOf = (
  state: State,
  restaurant: Restaurant,
): [soonest: number, latest: number] =>
  state.ui.deliveryMode === "pickup" && restaurant.supportsPickup
    ? [restaurant.pickupTimeMin, restaurant.pickupTimeMax]
    : [restaurant.deliveryTimeMin, restaurant.deliveryTimeMax];

/** The restaurants that the filters and the delivery mode leave, in the chosen order. */
export function filtered(state: State, restaurants: Restaurant[]): Restaurant[] {
  const { sort, priceRange, dietary, maxDeliveryFee, deals } = state.ui.activeFilters;
  const serves = (restaurant: Restaurant, diet: string) =>
    menuOf(state, restaurant).some((item) =>
      item.dietaryTags.some((tag) => letters(tag) === letters(diet)),
    );
  const keys: Record<string, (restaurant: Restaurant) => number> = {
    popular: ({ reviewCount }) => -reviewCount,
    rating: ({ rating }) => -rating,
    delivery_time: (restaurant) => minutesOf(state, restaurant)[0],
    price_low: (restaurant) => restaurant.priceRange.length,
    price_high: (restaurant) => -restaurant.priceRange.length,
  };
  const key = keys[sort] ?? (() => 0);
  return restaurants
    .filter(
      (restaurant) =>
        (state.ui.deliveryMode !== "pickup" || restaurant.supportsPickup) &&
        (priceRange.length === 0 || priceRange.includes(restaurant.priceRange)) &&
        (maxDeliveryFee === null || restaurant.deliveryFee <= maxDeliveryFee) &&
        (!deals || dealsOf(state, restaurant).length > 0) &&
        dietary.every((diet) => serves(restaurant, diet)),
    )
    .sort((a, b) => key(a) - key(b));
}
