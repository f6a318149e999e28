// Changes to the cart. Each takes a draft of the state.
import { newId } from "@apps/shared/data";
import { cents, discountOf, findPromotion, promotionProblem, unitPrice } from "./pricing";
import type { Cart, CartItem, MenuItem, Order, SelectedOption, State } from "./types";

export type NewLine = Omit<CartItem, "id" | "totalPrice">;

export const emptyCart = (deliveryMode: string): Cart => ({
  restaurantId: null,
  restaurantName: null,
  items: [],
  deliveryMode,
  scheduledTime: null,
  promoCode: null,
  promoDiscount: 0,
  tipAmount: 0,
  tipPercentage: 18,
  deliveryInstructions: "",
});

export const optionsOf = (item: MenuItem): SelectedOption[] =>
  item.customizationGroups.flatMap((group) =>
    group.options.map(({ id, name, priceModifier }) => ({
      groupId: group.id,
      groupName: group.name,
      optionId: id,
      optionName: name,
      priceModifier,
    })),
  );

export function removePromotion({ cart }: State): void {
  cart.promoCode = null;
  cart.promoDiscount = 0;
}

/** Applies a code. It runs again after each change to the cart, and drops a code that no longer applies. */
export function applyPromotion(state: State, code = state.cart.promoCode): void {
  const promotion = code ? findPromotion(state, code) : undefined;
  if (state.cart.items.length === 0 || (promotion && promotionProblem(state.cart, promotion))) {
    removePromotion(state);
  } else if (promotion) {
    state.cart.promoCode = promotion.code;
    state.cart.promoDiscount = discountOf(state, promotion);
  }
}

/** A cart holds one restaurant's food, so lines from another replace what it has. */
export function addLines(
  state: State,
  restaurant: { id: string; name: string },
  lines: NewLine[],
): void {
  const { cart } = state;
  if (cart.restaurantId !== restaurant.id) cart.items = [];
  cart.restaurantId = restaurant.id;
  cart.restaurantName = restaurant.name;
  for (const line of lines)
    cart.items.push({
      id: newId("cart_"),
      ...line,
      totalPrice: cents(unitPrice(line) * line.quantity),
    });
  applyPromotion(state);
}

export function clearCart(state: State): void {
  Object.assign(state.cart, { items: [], restaurantId: null, restaurantName: null });
  removePromotion(state);
}

export function setQuantity(state: State, lineId: string, quantity: number): void {
  const { cart } = state;
  const line = cart.items.find(({ id }) => id === lineId);
  if (!line) return;
  if (quantity > 0)
    Object.assign(line, { quantity, totalPrice: cents(unitPrice(line) * quantity) });
  else cart.items = cart.items.filter(({ id }) => id !== lineId);
  if (cart.items.length === 0) clearCart(state);
  else applyPromotion(state);
}

export function setDeliveryMode(state: State, mode: string): void {
  state.cart.deliveryMode = mode;
  state.ui.deliveryMode = mode;
}

/** A past order as cart lines: at today's prices if the menu still has the dish and its options, else at the order's. */
export function reorderLines(state: State, order: Order): NewLine[] {
  return order.items.flatMap(({ menuItemId, name, quantity, specialInstructions, ...past }) => {
    const item = state.menuItems.find(({ id }) => id === menuItemId);
    if (item && !item.isAvailable) return [];
    const offered = item ? optionsOf(item) : [];
    const current = past.selectedOptions.flatMap(
      (wanted) => offered.find(({ optionName }) => optionName === wanted) ?? [],
    );
    const asOrdered = past.selectedOptions.map((optionName) => ({
      groupId: "",
      groupName: "",
      optionId: "",
      optionName,
      priceModifier: 0,
    }));
    const priced =
      item && current.length === asOrdered.length
        ? { basePrice: item.price, selectedOptions: current }
        : { basePrice: past.unitPrice, selectedOptions: asOrdered };
    return [
      {
        menuItemId,
        restaurantId: order.restaurantId,
        name,
        quantity,
        ...priced,
        specialInstructions,
      },
    ];
  });
}
