import { ReceiptText } from "lucide-react";
import { Link } from "react-router";
import { Nothing, Picture, Stars } from "../shell/parts";
import { pictureFor } from "../shell/pictures";
import { isActive } from "../state/orderActions";
import { money } from "../state/pricing";
import { orderPath, showDate, storePath } from "../state/select";
import { useAppState } from "../state/store";
import type { Order } from "../state/types";
import { PastOrderButtons, statusText } from "./parts";

function OrderRow({ order }: { order: Order }) {
  const { id, restaurantId, restaurantName, items, placedAt, total, rating, status } = order;
  return (
    <article
      className="panel order"
      aria-label={`Order from ${restaurantName}`}
      data-row={`${status} order`}
    >
      <Picture
        id={restaurantId}
        photo={order.restaurantImageUrl}
        drawings={[pictureFor(...items.map(({ name }) => name))]}
      />
      <div className="grow">
        <h3 className="row">
          <Link to={storePath(restaurantId)}>{restaurantName}</Link>
          <span className={`flag ${status === "cancelled" ? "" : "good"}`}>
            {statusText(order)}
          </span>
          {Boolean(rating) && <Stars rating={Number(rating)} />}
        </h3>
        <p className="muted">
          {showDate(placedAt, "MMM d, yyyy, h:mm a")} · {money(total)}
        </p>
        <p>{items.map(({ quantity, name }) => `${quantity} × ${name}`).join(", ")}</p>
      </div>
      <div className="row">
        <Link className="link" to={orderPath(id)}>
          {isActive(order) ? "Track order" : "View receipt"}
        </Link>
        <PastOrderButtons order={order} />
      </div>
    </article>
  );
}

export function Orders() {
  const { orders } = useAppState();
  const lists = {
    "In progress": orders.filter(isActive),
    "Past orders": orders.filter((order) => !isActive(order)),
  };
  return (
    <div className="page narrow">
      <h1>Orders</h1>
      {orders.length === 0 && <Nothing icon={ReceiptText} title="No orders yet" />}
      {Object.entries(lists)
        .filter(([, list]) => list.length > 0)
        .map(([title, list]) => (
          <section key={title} className="stack">
            <h2>{title}</h2>
            {list.map((order) => (
              <OrderRow key={order.id} order={order} />
            ))}
          </section>
        ))}
    </div>
  );
}
