import { Button, Menu, newId, useKept } from "@apps/shared";
import { Clock, CreditCard, type LucideIcon, MapPin, Plus, ShoppingBag, Store } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import { CardDialog } from "../account/dialogs";
import { AddressMenu, ModeSwitch } from "../shell/delivery";
import { Nothing } from "../shell/parts";
import { placeOrder } from "../state/orderActions";
import { cartBill, cartRestaurant } from "../state/pricing";
import {
  addressLine,
  minutesOf,
  msUntil,
  orderPath,
  selectedAddress,
  selectedPayment,
  showDate,
  storePath,
} from "../state/select";
import { editCart, update, useAppState } from "../state/store";
import type { State } from "../state/types";
import { selectPayment } from "../state/userActions";
import { customTip, PromoCode, ScheduleDialog, Tip, tipOf } from "./extras";
import { forgetLapse } from "./lapsedCode";
import { BillLines, CartLines } from "./lines";

function Detail({
  icon: Icon,
  title,
  text,
  children,
}: {
  icon: LucideIcon;
  title: string;
  text?: string;
  children?: ReactNode;
}) {
  return (
    <div className="row detail">
      <Icon size={20} />
      <strong className="grow">
        {title}
        <small>{text}</small>
      </strong>
      {children}
    </div>
  );
}

function Handover() {
  const state = useAppState();
  const { deliveryMode, deliveryInstructions, scheduledTime } = state.cart;
  const [scheduling, setScheduling] = useState(false);
  const restaurant = cartRestaurant(state);
  const address = selectedAddress(state);
  return (
    <section className="panel">
      <div className="row">
        <h2 className="grow">How to get it</h2>
        <ModeSwitch />
      </div>
      {deliveryMode === "pickup" ? (
        <Detail
          icon={Store}
          title={`Pick up at ${state.cart.restaurantName}`}
          text={restaurant?.address}
        />
      ) : (
        <>
          <Detail
            icon={MapPin}
            title={address?.label ?? "No address yet"}
            text={
              address && [addressLine(address), address.instructions].filter(Boolean).join(" · ")
            }
          >
            <AddressMenu>
              <Button>Change address</Button>
            </AddressMenu>
          </Detail>
          <input
            aria-label="Delivery instructions"
            placeholder="Delivery instructions for the courier"
            value={deliveryInstructions}
            onChange={(event) => editCart({ deliveryInstructions: event.target.value })}
          />
        </>
      )}
      <Detail
        icon={Clock}
        title={scheduledTime ? "Scheduled" : "As soon as possible"}
        text={
          scheduledTime
            ? showDate(scheduledTime, "EEEE, MMM d, yyyy, h:mm a")
            : restaurant && `${minutesOf(state, restaurant).join("–")} min`
        }
      >
        {scheduledTime && (
          <Button onClick={() => editCart({ scheduledTime: null })}>Unschedule</Button>
        )}
        <Button onClick={() => setScheduling(true)}>Change time</Button>
      </Detail>
      {scheduling && <ScheduleDialog onClose={() => setScheduling(false)} />}
    </section>
  );
}

/** Why the order cannot be placed, if it cannot. */
function obstacle(state: State, tip: string, code: string): string | null {
  const restaurant = cartRestaurant(state);
  const isPickup = state.cart.deliveryMode === "pickup";
  if (restaurant && !restaurant.isOpen) return `${restaurant.name} is closed.`;
  if (restaurant && isPickup && !restaurant.supportsPickup)
    return `${restaurant.name} does not offer pickup.`;
  if (!isPickup && !selectedAddress(state)) return "Add a delivery address first.";
  if (msUntil(state.cart.scheduledTime) < 0) return "The scheduled time has passed. Change it.";
  if (!tipOf(tip)) return `“${tip.trim()}” is not a tip. Correct it, or pick one.`;
  if (code.trim() && !state.cart.promoCode)
    return `The promo code “${code.trim()}” is not applied. Apply it, or clear the field.`;
  return state.user.paymentMethods.length === 0 ? "Add a payment method first." : null;
}

export function Checkout() {
  const state = useAppState();
  const { cart, user } = state;
  const navigate = useNavigate();
  const [addingCard, setAddingCard] = useState(false);
  const [tip, setTip] = useState(() => customTip(cart));
  const [code, setCode] = useKept("promo code", "");
  if (cart.items.length === 0)
    return (
      <Nothing
        icon={ShoppingBag}
        title="Your cart is empty"
        hint="Add a dish before you check out."
      />
    );
  const payment = selectedPayment(state);
  const payWith = (id: string) => update((draft) => selectPayment(draft, id));
  const methods = user.paymentMethods.map(({ id, label }) => ({
    label,
    checked: id === payment?.id,
    onSelect: () => payWith(id),
  }));
  const problem = obstacle(state, tip, code);

  function place() {
    const id = newId("ord_");
    update((draft) => placeOrder(draft, id));
    forgetLapse();
    navigate(orderPath(id));
  }

  return (
    <div className="page narrow">
      <h1>Checkout</h1>
      <div className="columns">
        <div className="stack">
          <Handover />
          <section className="panel">
            <h2>Payment and tip</h2>
            <Detail icon={CreditCard} title={payment?.label ?? "No payment method yet"}>
              <Menu
                align="end"
                items={[
                  ...methods,
                  { label: "Add a card", icon: Plus, onSelect: () => setAddingCard(true) },
                ]}
              >
                <Button>Change payment</Button>
              </Menu>
            </Detail>
            <Tip typed={tip} setTyped={setTip} />
            <PromoCode typed={code} setTyped={setCode} />
          </section>
        </div>
        <section className="panel" aria-label="Order summary">
          <div className="row">
            <h2 className="grow">{cart.restaurantName}</h2>
            <Link className="link" to={storePath(cart.restaurantId ?? "")}>
              Add more
            </Link>
          </div>
          <div>
            <CartLines />
          </div>
          <BillLines bill={cartBill(state)} mode={cart.deliveryMode} />
          {problem && (
            <p className="problem" role="alert">
              {problem}
            </p>
          )}
          <Button variant="primary" className="tall" disabled={problem !== null} onClick={place}>
            Place order
          </Button>
        </section>
      </div>
      {addingCard && <CardDialog onSaved={payWith} onClose={() => setAddingCard(false)} />}
    </div>
  );
}
