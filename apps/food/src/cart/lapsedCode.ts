// A promo code that the cart no longer meets leaves the state, and the user has to be told.
import { toast } from "@apps/shared";
import { findPromotion, promotionProblem } from "../state/pricing";
import { getState, update } from "../state/store";
import type { State } from "../state/types";

let lapsed: string | null = null;

/** What checkout says of it, until a code is applied or the order is placed. */
export function lapseNote(state: State): string | null {
  const promotion = lapsed && findPromotion(state, lapsed);
  if (!promotion) return null;
  const reason = promotionProblem(state.cart, promotion) ?? `${lapsed} can be applied again.`;
  return `Your promo code was removed. ${reason}`;
}

export function forgetLapse(): void {
  lapsed = null;
}

export function changeLines(recipe: (state: State) => void): void {
  const { promoCode } = getState().cart;
  update(recipe);
  if (!promoCode || getState().cart.promoCode) return;
  lapsed = promoCode;
  toast(lapseNote(getState()) ?? "Your promo code was removed.");
}
