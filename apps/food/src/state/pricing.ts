import type { Bill, Cart, CartItem, Promotion, State } from "./types";

/** Half a cent goes up. `toFixed` drops the binary error that would send it either way. */
export const cents = (dollars: number): number =>
  Math.round(Number((dollars * 100).toFixed(6))) / 100;

export const money = (dollars: number): string =>
  Number(dollars).toLocaleString("en-US", { style: "currency", currency: "USD" });

export const unitPrice = (line: Pick<CartItem, "basePrice" | "selectedOptions">): number =>
  cents(line.selectedOptions.reduce((sum, option) => sum + option.priceModifier, line.basePrice));

export const subtotalOf = (lines: { totalPrice: number }[]): number =>
  cents(lines.reduce((sum, line) => sum + line.totalPrice, 0));

/** The published formulas round only their results, so the lines may miss the total: see `billRows`. */
export function bill(
  subtotal: number,
  deliveryFee: number,
  tip: number,
  promoDiscount: number,
): Bill {
  const serviceFee = Math.min(Math.max(subtotal * 0.15, 0.99), 9.99);
  const tax = subtotal * 0.09;
  const total = cents(Math.max(0, subtotal + serviceFee + deliveryFee + tax + tip - promoDiscount));
  return {
    subtotal,
    serviceFee: cents(serviceFee),
    deliveryFee,
    tax: cents(tax),
    tip: cents(tip),
    promoDiscount,
    total,
  };
}

/** The most that rounding three lines and the total can part them by. */
const MOST_ROUNDING = 0.02;

/** The lines of a bill, which add up to its total: one more line holds any difference. */
export function billRows(bill: Bill, mode: string): [label: string, amount: string][] {
  const lines = Object.entries({
    Subtotal: bill.subtotal,
    "Service fee": bill.serviceFee,
    [mode === "pickup" ? "Handling fee" : "Delivery fee"]: bill.deliveryFee,
    Tax: bill.tax,
    Tip: bill.tip,
    ...(bill.promoDiscount > 0 && { Promotion: -bill.promoDiscount }),
  }).map(([label, amount]): [string, number] => [label, cents(amount)]);
  const total = cents(bill.total);
  const rest = cents(lines.reduce((left, [, amount]) => left - amount, total));
  if (rest !== 0) lines.push([Math.abs(rest) > MOST_ROUNDING ? "Adjustment" : "Rounding", rest]);
  lines.push(["Total", total]);
  return lines.map(([label, amount]) => [label, money(amount)]);
}

export const cartRestaurant = ({ cart, restaurants }: State) =>
  restaurants.find(({ id }) => id === cart.restaurantId);

/** The published formulas make no exception for pickup. */
const deliveryFeeOf = (state: State): number => cartRestaurant(state)?.deliveryFee ?? 0;

export function cartBill(state: State): Bill {
  const { items, tipPercentage, tipAmount, promoDiscount } = state.cart;
  const subtotal = subtotalOf(items);
  const tip = tipPercentage ? subtotal * (tipPercentage / 100) : tipAmount;
  return bill(subtotal, deliveryFeeOf(state), tip, promoDiscount);
}

export const findPromotion = (state: State, code: string): Promotion | undefined =>
  state.promotions.find((promotion) => promotion.code?.toLowerCase() === code.trim().toLowerCase());

/** Why a promotion does not apply, if it does not. Expiry is no reason: a task must not go stale with the date. */
export function promotionProblem(cart: Cart, promotion: Promotion): string | null {
  if (promotion.restaurantId && promotion.restaurantId !== cart.restaurantId)
    return `${promotion.code} is for a different restaurant.`;
  if (cart.items.length === 0 || subtotalOf(cart.items) < promotion.minOrder) {
    return `${promotion.code} needs a subtotal of ${money(promotion.minOrder)} or more.`;
  }
  return null;
}

export function discountOf(
  state: State,
  { type, discountAmount, discountPercent }: Promotion,
): number {
  const subtotal = subtotalOf(state.cart.items);
  if (type === "free_delivery") return deliveryFeeOf(state);
  const byPercent = discountPercent && (type === "percentage" || !discountAmount);
  return cents(Math.min(subtotal, byPercent ? subtotal * (discountPercent / 100) : discountAmount));
}
