import { FormDialog } from "@apps/shared";
import { type ReactNode, useState } from "react";
import { addLines, type NewLine } from "../state/cartActions";
import { useAppState } from "../state/store";
import { changeLines } from "./lapsedCode";

type Add = (
  restaurant: { id: string; name: string },
  lines: NewLine[],
  onAdded?: () => void,
) => void;

/** Adds to the cart, asking first if that would drop another restaurant's food. Render `question`. */
export function useAddToCart(): [add: Add, question: ReactNode] {
  const { cart } = useAppState();
  const [waiting, setWaiting] = useState<Parameters<Add> | null>(null);
  const commit: Add = (restaurant, lines, onAdded) => {
    changeLines((state) => addLines(state, restaurant, lines));
    onAdded?.();
  };
  const add: Add = (...request) =>
    cart.items.length > 0 && cart.restaurantId !== request[0].id
      ? setWaiting(request)
      : commit(...request);
  const question = waiting && (
    <FormDialog
      title="Start a new cart?"
      submitLabel="Start new cart"
      onSubmit={() => commit(...waiting)}
      onClose={() => setWaiting(null)}
    >
      <p>
        Your cart has food from {cart.restaurantName}. Ordering from {waiting[0].name} will replace
        it.
      </p>
    </FormDialog>
  );
  return [add, question];
}
