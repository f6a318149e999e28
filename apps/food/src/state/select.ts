import { matches } from "@apps/shared/text";
import { format, isValid, parseISO } from "date-fns";
import { money } from "./pricing";
import type { Address, MenuItem, PaymentMethod, Restaurant, State } from "./types";

export const menuOf = (state: State, restaurant: Restaurant): MenuItem[] =>
  state.menuItems.filter((item) => item.restaurantId === restaurant.id);

export function selectedAddress({ user, ui }: State): Address | undefined {
  const find = (wanted: string) => user.addresses.find(({ id }) => id === wanted);
  return find(ui.selectedAddressId) ?? find(user.defaultAddressId) ?? user.addresses[0];
}

export function selectedPayment({ user, ui }: State): PaymentMethod | undefined {
  const find = (wanted?: string) => user.paymentMethods.find(({ id }) => id === wanted);
  return find(ui.selectedPaymentId) ?? find(user.defaultPaymentId) ?? user.paymentMethods[0];
}

/** How long it is until a scheduled time: negative once it has passed, NaN if there is none. */
export const msUntil = (time: string | null | undefined): number =>
  Date.parse(time ?? "") - Date.now();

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

const suits = (dish: MenuItem, diet: string): boolean =>
  dish.dietaryTags.some((tag) => letters(tag) === letters(diet));

export const dishWords = ({ name, category, dietaryTags, price }: MenuItem): string[] => [
  name,
  category,
  ...dietaryTags,
  money(price),
];

const restaurantWords = ({ name, cuisineType, tags }: Restaurant): string[] => [
  name,
  ...cuisineType,
  ...tags,
];

/** The dishes that a search is after, of the chosen diets. In "vegan thai", one word is the restaurant's. */
export function dishesMatching(state: State, restaurant: Restaurant, query: string): MenuItem[] {
  const own = restaurantWords(restaurant);
  const context = matches(query, ...own) ? [] : own;
  return menuOf(state, restaurant)
    .filter((dish) => state.ui.activeFilters.dietary.every((diet) => suits(dish, diet)))
    .filter((dish) => matches(query, ...context, ...dishWords(dish)));
}

export const restaurantsMatching = (state: State, query: string): Restaurant[] =>
  state.restaurants.filter(
    (restaurant) =>
      matches(query, ...restaurantWords(restaurant)) ||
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
    menuOf(state, restaurant).some((dish) => suits(dish, diet));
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
