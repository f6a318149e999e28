import { askFirst, Button, Dialog, EmptyState } from "@apps/shared";
import { ShoppingBag } from "lucide-react";
import { useMatch, useNavigate } from "react-router";
import { clearCart } from "../state/cartActions";
import { money, subtotalOf } from "../state/pricing";
import { useAppState } from "../state/store";
import { changeLines } from "./lapsedCode";
import { CartLines } from "./lines";

const askClear = () =>
  askFirst({
    title: "Clear your cart?",
    text: "Every dish will be removed, with its options and instructions.",
    submitLabel: "Remove all",
    onSubmit: () => changeLines(clearCart),
  });

export function CartDrawer({ onClose }: { onClose: () => void }) {
  const { items, restaurantName } = useAppState().cart;
  const navigate = useNavigate();
  const atCheckout = useMatch("/checkout");
  const footer = items.length > 0 && (
    <>
      <Button onClick={askClear}>Clear cart</Button>
      <Button
        variant="primary"
        className="wide"
        onClick={() => {
          onClose();
          if (!atCheckout) navigate("/checkout");
        }}
      >
        {atCheckout ? "Back" : "Go"} to checkout · {money(subtotalOf(items))}
      </Button>
    </>
  );
  return (
    <Dialog title="Your cart" className="drawer" footer={footer} onClose={onClose}>
      {items.length === 0 ? (
        <EmptyState
          icon={ShoppingBag}
          title="Your cart is empty"
          hint="Pick a restaurant and add a dish."
        />
      ) : (
        <p className="muted">From {restaurantName}</p>
      )}
      <CartLines />
    </Dialog>
  );
}
