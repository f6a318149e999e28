import { fill, isObject, mapList, type Raw, withDemo } from "@apps/shared/data";
import { demoState } from "./demo";
import {
  bill,
  cents,
  discountOf,
  findPromotion,
  promotionProblem,
  subtotalOf,
  unitPrice,
} from "./pricing";
import type {
  Address,
  Cart,
  MenuItem,
  Order,
  Promotion,
  Restaurant,
  Review,
  State,
  User,
} from "./types";

const SOME_DAY = "2026-11-02T18:00:00Z";

const address = (raw: Raw, index: number): Address =>
  fill(raw, {
    id: `addr_${index + 1}`,
    label: "Address",
    street: "",
    apt: "",
    city: "",
    state: "",
    zip: "",
    instructions: "",
    isDefault: false,
  });

const defaultOf = (list: { id: string; isDefault: boolean }[]): string =>
  (list.find(({ isDefault }) => isDefault) ?? list[0])?.id ?? "";

function user(raw: unknown, demo: User): User {
  const given = isObject(raw) ? raw : {};
  const addresses = mapList(withDemo(given.addresses, demo.addresses, "street", "label"), address);
  const methods = withDemo(given.paymentMethods, demo.paymentMethods, "label", "last4", "type");
  const paymentMethods = mapList(methods, (method, index) =>
    fill(method, {
      id: `pay_${index + 1}`,
      type: "visa",
      label: `Card ••••${method.last4 ?? ""}`,
      last4: "",
      isDefault: false,
    }),
  );
  const filled = fill(raw, {
    ...demo,
    defaultAddressId: defaultOf(addresses),
    defaultPaymentId: defaultOf(paymentMethods),
  });
  // The default is stored twice, and the demo's entries must not contradict the seed's id.
  if (!given.addresses)
    for (const each of addresses) each.isDefault = each.id === filled.defaultAddressId;
  if (!given.paymentMethods)
    for (const each of paymentMethods) each.isDefault = each.id === filled.defaultPaymentId;
  return { ...filled, addresses, paymentMethods };
}

const restaurant = (raw: Raw, index: number): Restaurant =>
  fill(raw, {
    id: `rest_${index + 1}`,
    name: "Restaurant",
    imageUrl: "",
    cuisineType: [],
    rating: 4.5,
    reviewCount: 0,
    priceRange: "$$",
    deliveryFee: 0,
    deliveryTimeMin: 25,
    deliveryTimeMax: 40,
    distance: 1,
    isOpen: true,
    hours: "",
    address: "",
    phone: "",
    isSponsored: false,
    promotions: [],
    categories: [],
    tags: [],
    supportsPickup: true,
    pickupTimeMin: 15,
    pickupTimeMax: 25,
  });

function menuItem(raw: Raw, index: number): MenuItem {
  const customizationGroups = mapList(raw.customizationGroups, (group, at) => ({
    ...fill(group, {
      id: `cg_${at + 1}`,
      name: "Options",
      required: false,
      maxSelections: 1,
      minSelections: group.required ? 1 : 0,
    }),
    options: mapList(group.options, (option, place) =>
      fill(option, {
        id: `co_${at + 1}_${place + 1}`,
        name: "Option",
        priceModifier: 0,
        isDefault: false,
        isAvailable: true,
      }),
    ),
  }));
  const defaults = {
    id: `item_${index + 1}`,
    restaurantId: "",
    category: "Menu",
    name: "Dish",
    description: "",
    price: 0,
    imageUrl: "",
    isPopular: false,
    isAvailable: true,
    dietaryTags: [],
  };
  return { ...fill(raw, defaults), customizationGroups };
}

function cart(state: State, empty: Cart): Cart {
  const items = mapList(fill(state.cart, empty).items, (raw, index) => {
    const dish = state.menuItems.find(({ id }) => id === raw.menuItemId);
    const selectedOptions = mapList(raw.selectedOptions, (option) =>
      fill(option, { groupId: "", groupName: "", optionId: "", optionName: "", priceModifier: 0 }),
    );
    const defaults = {
      id: `cart_${index + 1}`,
      menuItemId: "",
      restaurantId: dish?.restaurantId ?? "",
      name: dish?.name ?? "Dish",
      quantity: 1,
      basePrice: dish?.price ?? 0,
      specialInstructions: "",
    };
    const line = { ...fill(raw, defaults), selectedOptions };
    return fill(line, { ...line, totalPrice: cents(unitPrice(line) * line.quantity) });
  });
  const from = state.restaurants.find(
    ({ id }) => id === (state.cart.restaurantId ?? items[0]?.restaurantId),
  );
  return {
    ...fill(state.cart, {
      ...empty,
      ...(state.cart.tipAmount > 0 && { tipPercentage: 0 }),
      ...(from && { restaurantId: from.id, restaurantName: from.name }),
    }),
    items,
  };
}

function order(raw: Raw, index: number, state: State): Order {
  const from = state.restaurants.find(({ id }) => id === raw.restaurantId);
  const items = mapList(raw.items, (line) => {
    const dish = state.menuItems.find(({ id }) => id === line.menuItemId);
    const quantity = Number(line.quantity ?? 1);
    const each = Number(
      line.unitPrice ??
        (line.totalPrice ? cents(Number(line.totalPrice) / (quantity || 1)) : (dish?.price ?? 0)),
    );
    return fill(line, {
      menuItemId: "",
      name: dish?.name ?? "Dish",
      quantity,
      unitPrice: each,
      totalPrice: cents(each * quantity),
      selectedOptions: [],
      specialInstructions: "",
    });
  });
  const given = fill(raw, {
    subtotal: subtotalOf(items),
    deliveryFee: from?.deliveryFee ?? 0,
    tip: 0,
    promoDiscount: 0,
  });
  const filled = fill<Order>(raw, {
    id: `ord_${index + 1}`,
    restaurantId: "",
    restaurantName: from?.name ?? "Restaurant",
    restaurantImageUrl: "",
    items,
    status: "delivered",
    placedAt: SOME_DAY,
    estimatedDeliveryMin: null,
    estimatedDeliveryMax: null,
    deliveredAt: null,
    deliveryAddress: null,
    deliveryMode: "delivery",
    ...bill(given.subtotal, given.deliveryFee, given.tip, given.promoDiscount),
    paymentMethod: "",
    deliveryPerson: null,
    rating: null,
    review: null,
  });
  return {
    ...filled,
    items,
    ...(isObject(raw.deliveryAddress) && { deliveryAddress: address(raw.deliveryAddress, 0) }),
  };
}

const promotion = (raw: Raw, index: number): Promotion =>
  fill(raw, {
    id: `promo_${index + 1}`,
    type: raw.discountPercent ? "percentage" : "discount",
    title: "Special offer",
    description: "",
    code: null,
    minOrder: 0,
    discountAmount: 0,
    discountPercent: null,
    expiresAt: "",
    restaurantId: null,
  });

const review = (raw: Raw, index: number): Review =>
  fill(raw, {
    id: `rev_${index + 1}`,
    restaurantId: "",
    userId: "",
    userName: "A customer",
    rating: 5,
    comment: "",
    createdAt: SOME_DAY,
    orderId: null,
  });

function seededDiscount(state: State): number {
  const offer = findPromotion(state, String(state.cart.promoCode));
  return offer && !promotionProblem(state.cart, offer) ? discountOf(state, offer) : 0;
}

/** The fields that name a record of each list. */
const NAMING = {
  categories: ["name"],
  restaurants: ["name"],
  menuItems: ["name"],
  orders: ["items", "restaurantId", "restaurantName"],
  promotions: ["title", "code"],
  reviews: ["comment", "restaurantId"],
};

export function normalize(seed: Raw): State {
  const demo = demoState();
  const state = fill(seed, demo);
  for (const list of Object.keys(NAMING) as (keyof typeof NAMING)[])
    Object.assign(state, { [list]: withDemo(state[list], demo[list], ...NAMING[list]) });
  // The mode is stored twice, and a seed may give either.
  const { deliveryMode } = fill(seed.cart, { deliveryMode: fill(seed.ui, demo.ui).deliveryMode });
  state.user = user(seed.user, demo.user);
  state.categories = mapList(state.categories, (raw, index) =>
    fill(raw, { id: `cat_${index + 1}`, name: "Other", icon: "" }),
  );
  state.restaurants = mapList(state.restaurants, restaurant);
  state.menuItems = mapList(state.menuItems, menuItem);
  state.cart = fill(seed.cart, { deliveryMode }) as Cart;
  state.cart = cart(state, demo.cart);
  state.orders = mapList(state.orders, (raw, index) => order(raw, index, state));
  state.promotions = mapList(state.promotions, promotion);
  if (state.cart.promoCode && fill(seed.cart, { promoDiscount: null }).promoDiscount === null)
    state.cart.promoDiscount = seededDiscount(state);
  state.reviews = mapList(state.reviews, review);
  state.ui = fill(seed.ui, {
    ...demo.ui,
    deliveryMode,
    selectedAddressId: state.user.defaultAddressId,
  });
  state.ui.activeFilters = fill(state.ui.activeFilters, demo.ui.activeFilters);
  return state;
}
