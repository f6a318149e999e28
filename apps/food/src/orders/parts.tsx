import { Button, Field, FormDialog, IconButton, toast } from "@apps/shared";
import { RotateCcw, Star } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useAddToCart } from "../cart/useAddToCart";
import { RATINGS } from "../shell/parts";
import { reorderLines } from "../state/cartActions";
import { editOrder, isActive } from "../state/orderActions";
import { update, useAppState } from "../state/store";
import type { Order } from "../state/types";

/** The steps of an order: the statuses of each, and its name for delivery and for pickup. */
export const STEPS = [
  { statuses: ["placed"], delivery: "Order placed", pickup: "Order placed" },
  { statuses: ["confirmed"], delivery: "Confirmed", pickup: "Confirmed" },
  { statuses: ["preparing"], delivery: "Being prepared", pickup: "Being prepared" },
  {
    statuses: ["out_for_delivery", "picked_up", "delivering"],
    delivery: "On the way",
    pickup: "Ready to collect",
  },
  { statuses: ["delivered"], delivery: "Delivered", pickup: "Collected" },
];

export function statusText({ status, deliveryMode }: Order): string {
  const step = STEPS.find(({ statuses }) => statuses.includes(status));
  return (
    step?.[deliveryMode === "pickup" ? "pickup" : "delivery"] ??
    (status === "cancelled" ? "Cancelled" : status)
  );
}

function RateDialog({ order, onClose }: { order: Order; onClose: () => void }) {
  const [rating, setRating] = useState(order.rating ?? 0);
  const [review, setReview] = useState(order.review ?? "");
  return (
    <FormDialog
      title="Rate your order"
      submitLabel="Submit rating"
      canSubmit={rating > 0}
      edited={rating !== (order.rating ?? 0)}
      onClose={onClose}
      onSubmit={() =>
        update((state) => editOrder(state, order.id, { rating, review: review.trim() || null }))
      }
    >
      <p>How was the food from {order.restaurantName}?</p>
      <div className="stars large">
        {RATINGS.map((star) => (
          <IconButton
            key={star}
            label={star === 1 ? "1 star" : `${star} stars`}
            icon={Star}
            size={30}
            className={star <= rating ? "lit" : ""}
            aria-pressed={star === rating}
            onClick={() => setRating(star)}
          />
        ))}
      </div>
      <Field label="Review">
        <textarea rows={3} value={review} onChange={(event) => setReview(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

/** What can be done with an order that has ended. */
export function PastOrderButtons({ order }: { order: Order }) {
  const state = useAppState();
  const navigate = useNavigate();
  const [rating, setRating] = useState(false);
  const [addToCart, question] = useAddToCart();
  if (isActive(order)) return null;

  function reorder() {
    const lines = reorderLines(state, order);
    if (lines.length < order.items.length)
      toast(lines.length ? "Some of these dishes are sold out" : "These dishes are sold out");
    if (lines.length > 0)
      addToCart({ id: order.restaurantId, name: order.restaurantName }, lines, () =>
        navigate("/checkout"),
      );
  }

  return (
    <>
      {order.status === "delivered" && (
        <Button icon={Star} onClick={() => setRating(true)}>
          {order.rating ? "Edit rating" : "Rate order"}
        </Button>
      )}
      <Button
        variant="primary"
        icon={RotateCcw}
        disabled={order.items.length === 0}
        onClick={reorder}
      >
        Reorder
      </Button>
      {rating && <RateDialog order={order} onClose={() => setRating(false)} />}
      {question}
    </>
  );
}
