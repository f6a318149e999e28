import { emptyCart } from "./cartActions";
import { demoMenuItems } from "./demoMenus";
import { demoCategories, demoPromotions, demoRestaurants, demoReviews } from "./demoRestaurants";
import { courier } from "./orderActions";
import { bill, cents, subtotalOf } from "./pricing";
import { published } from "./published";
import type { MenuItem, Order, Restaurant, State, User } from "./types";
import { noFilters } from "./userActions";

const CARD = "Card ••••4242";

function demoUser(): User {
  const town = { city: "Portland", state: "OR" };
  return {
    id: "user_1",
    name: "Robin Calloway",
    email: "robin.calloway@mail.example",
    phone: "(503) 555-0147",
    avatarUrl: "",
    addresses: [
      {
        id: "addr_1",
        label: "Home",
        street: "48 Larch St",
        apt: "Apt 12",
        ...town,
        zip: "97209",
        instructions: "Buzz 12, third floor",
        isDefault: true,
      },
      {
        id: "addr_2",
        label: "Work",
        street: "910 Harbor Ave",
        apt: "Floor 6",
        ...town,
        zip: "97204",
        instructions: "Leave at reception",
        isDefault: false,
      },
    ],
    defaultAddressId: "addr_1",
    paymentMethods: [
      { id: "pay_1", type: "visa", label: CARD, last4: "4242", isDefault: true },
      { id: "pay_2", type: "paypal", label: "Online wallet", last4: "", isDefault: false },
    ],
    defaultPaymentId: "pay_1",
    uberOneActive: false,
    favoriteRestaurantIds: ["rest_1", "rest_6"],
  };
}

function demoOrders(restaurants: Restaurant[], menu: MenuItem[]): Order[] {
  const rows: [
    restaurantId: string,
    quantities: Record<string, number>,
    rating: number | null,
    review: string | null,
  ][] = [
    ["rest_1", { item_1: 1, item_2: 1 }, 5, "Hot, on time and just as good as eating in."],
    ["rest_3", { item_15: 2, item_19: 1 }, null, null],
    ["rest_2", { item_8: 1 }, 4, null],
    ["rest_4", { item_22: 1, item_23: 1, item_26: 1 }, 5, "Enough for lunch the next day."],
    ["rest_5", { item_29: 1, item_30: 1 }, null, null],
  ];
  return rows.map(([restaurantId, quantities, rating, review], index) => {
    const restaurant = restaurants.find(({ id }) => id === restaurantId);
    const isCancelled = index === rows.length - 1;
    const at = (time: string) => `2026-11-${29 - index * 4}T${time}:00Z`;
    const items = menu
      .filter(({ id }) => id in quantities)
      .map(({ id, name, price, customizationGroups }) => ({
        menuItemId: id,
        name,
        quantity: quantities[id] ?? 1,
        unitPrice: price,
        totalPrice: cents(price * (quantities[id] ?? 1)),
        selectedOptions: customizationGroups.flatMap(({ options }) =>
          options.filter((option) => option.isDefault).map((option) => option.name),
        ),
        specialInstructions: "",
      }));
    const subtotal = subtotalOf(items);
    return {
      id: `ord_${index + 1}`,
      restaurantId,
      restaurantName: restaurant?.name ?? "",
      restaurantImageUrl: "",
      items,
      status: isCancelled ? "cancelled" : "delivered",
      placedAt: at("18:10"),
      estimatedDeliveryMin: at("18:35"),
      estimatedDeliveryMax: at("18:50"),
      deliveredAt: isCancelled ? null : at("18:42"),
      deliveryAddress: demoUser().addresses[0] ?? null,
      deliveryMode: "delivery",
      ...bill(subtotal, restaurant?.deliveryFee ?? 0, subtotal * 0.18, 0),
      paymentMethod: CARD,
      deliveryPerson: isCancelled ? null : courier(index),
      rating,
      review,
    };
  });
}

export function demoState(): State {
  const menuItems = demoMenuItems();
  const restaurants = demoRestaurants(menuItems);
  return published<State>({
    user: demoUser(),
    categories: demoCategories(),
    restaurants,
    menuItems,
    cart: emptyCart("delivery"),
    orders: demoOrders(restaurants, menuItems),
    activeOrderId: null,
    promotions: demoPromotions(),
    reviews: demoReviews(),
    ui: {
      selectedAddressId: "addr_1",
      deliveryMode: "delivery",
      searchQuery: "",
      recentSearches: ["Ramen", "Tacos", "Croissant"],
      activeFilters: noFilters(),
    },
  });
}
