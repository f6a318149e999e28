import { Avatar, Button, download, FormDialog } from "@apps/shared";
import { Download, ReceiptText } from "lucide-react";
import { useEffect, useState } from "react";
import { useParams } from "react-router";
import { BillLines, LineText } from "../cart/lines";
import { Nothing, Stars } from "../shell/parts";
import { isActive, NEXT_STATUS, setStatus } from "../state/orderActions";
import { billRows, money } from "../state/pricing";
import { addressLine, msUntil, showDate } from "../state/select";
import { update, useAppState } from "../state/store";
import type { Order } from "../state/types";
import { PastOrderButtons, STEPS, statusText } from "./parts";
import { RouteMap } from "./RouteMap";

const MOMENT = "MMM d, yyyy, h:mm a";
const CANCELLABLE = ["placed", "confirmed", "preparing"];
/** A browser fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function paymentText({ status, paymentMethod }: Order): string {
  if (status === "cancelled") return "Cancelled: you were not charged";
  return paymentMethod && `Paid with ${paymentMethod}`;
}

function Receipt({ order }: { order: Order }) {
  const text = [
    `${order.restaurantName}, order ${order.id}`,
    showDate(order.placedAt, MOMENT),
    "",
    ...order.items.map(
      ({ quantity, name, totalPrice }) => `${quantity} x ${name}: ${money(totalPrice)}`,
    ),
    "",
    ...billRows(order, order.deliveryMode).map((row) => row.join(": ")),
    paymentText(order),
    "",
  ];
  return (
    <section className="panel" aria-label="Receipt">
      <h2>
        Receipt
        <small>
          Order {order.id} · {showDate(order.placedAt, MOMENT)}
        </small>
      </h2>
      <div>
        {order.items.map(
          ({ name, quantity, selectedOptions, specialInstructions, totalPrice }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: an order's lines have no id and never move
            <div key={index} className="row line">
              <LineText
                name={`${quantity} × ${name}`}
                options={selectedOptions}
                note={specialInstructions}
              />
              {money(totalPrice)}
            </div>
          ),
        )}
      </div>
      <BillLines bill={order} mode={order.deliveryMode} />
      <p className="muted">{paymentText(order)}</p>
      <Button icon={Download} onClick={() => download(`receipt-${order.id}.txt`, text.join("\n"))}>
        Download receipt
      </Button>
    </section>
  );
}

function timing(order: Order): string {
  if (!isActive(order)) return showDate(order.deliveredAt ?? order.placedAt, MOMENT);
  if (order.scheduledTime)
    return `Scheduled for ${showDate(order.scheduledTime, `EEEE, ${MOMENT}`)}`;
  const times = [order.estimatedDeliveryMin, order.estimatedDeliveryMax].filter(Boolean);
  return times.length > 0
    ? `Expected ${times.map((time) => showDate(time, "h:mm a")).join(" – ")}`
    : "";
}

function Progress({ order }: { order: Order }) {
  const { id, status, deliveryPerson: courier, deliveryAddress: address, rating, review } = order;
  const [cancelling, setCancelling] = useState(false);
  const step = STEPS.findIndex(({ statuses }) => statuses.includes(status));
  const mode = order.deliveryMode === "pickup" ? "pickup" : "delivery";
  const canCancel = CANCELLABLE.includes(status);
  const { scheduledTime } = order;

  // An order waits for its scheduled time, and for the answer to "Cancel this order?".
  useEffect(() => {
    const next = NEXT_STATUS[status];
    if (!next || cancelling) return;
    const delay = Math.max(msUntil(scheduledTime) || 0, 0) + next[1] * 1000;
    if (delay > LONGEST_TIMER_MS) return;
    const timer = setTimeout(() => update((state) => setStatus(state, id, next[0])), delay);
    return () => clearTimeout(timer);
  }, [id, status, scheduledTime, cancelling]);

  return (
    <section className="panel">
      <div className="row">
        <h2 className="grow" aria-live="polite">
          {statusText(order)}
          <small>{timing(order)}</small>
        </h2>
        {canCancel && <Button onClick={() => setCancelling(true)}>Cancel order</Button>}
        <PastOrderButtons order={order} />
      </div>
      {step >= 0 && (
        <ol className="steps">
          {STEPS.map((other, index) => (
            <li
              key={other.delivery}
              className={index <= step ? "reached" : ""}
              aria-current={index === step && "step"}
            >
              {other[mode]}
            </li>
          ))}
        </ol>
      )}
      {mode === "delivery" && <RouteMap step={step} />}
      {mode === "delivery" && address && (
        <p>
          <strong>{address.label}</strong> · {addressLine(address)}
          <small>{order.deliveryInstructions ?? address.instructions}</small>
        </p>
      )}
      {courier?.name && (
        <div className="row">
          <Avatar name={courier.name} src={courier.photoUrl} size={38} />
          <strong>
            {courier.name}
            <small>
              Your courier · by {courier.vehicleType ?? "car"}
              {courier.rating > 0 && ` · rated ${courier.rating}`}
            </small>
          </strong>
        </div>
      )}
      {Boolean(rating) && (
        <p className="row">
          <Stars rating={Number(rating)} />
          {review}
        </p>
      )}
      {cancelling && (
        <FormDialog
          title="Cancel this order?"
          submitLabel="Yes, cancel it"
          danger
          onSubmit={() => update((state) => setStatus(state, id, "cancelled"))}
          onClose={() => setCancelling(false)}
        >
          <p>{order.restaurantName} will stop preparing it, and you will not be charged.</p>
        </FormDialog>
      )}
    </section>
  );
}

export function Tracking() {
  const { orderId } = useParams();
  const order = useAppState().orders.find(({ id }) => id === orderId);
  if (!order) return <Nothing icon={ReceiptText} title="There is no such order" />;
  return (
    <div className="page narrow">
      <h1>Your order from {order.restaurantName}</h1>
      <div className="columns">
        <Progress order={order} />
        <Receipt order={order} />
      </div>
    </div>
  );
}
