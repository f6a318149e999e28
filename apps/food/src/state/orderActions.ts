// Placing an order and following it. Each change takes a draft of the state.
import { addMinutes } from "date-fns";
import { emptyCart } from "./cartActions";
import { cartBill, cartRestaurant, unitPrice } from "./pricing";
import { selectedAddress, selectedPayment } from "./select";
import type { Courier, Order, State } from "./types";

export function courier(turn: number): Courier {
  const names = ["Dario V.", "Noor H.", "Wes C.", "Talia F."];
  const index = turn % names.length;
  return {
    id: `dp_${index + 1}`,
    name: names[index] ?? "",
    photoUrl: "",
    vehicleType: index % 2 ? "bike" : "car",
    rating: (49 - index) / 10,
  };
}

/** For each unfinished status: the next one, and the seconds until it while the order is tracked. */
export const NEXT_STATUS: Record<string, [status: string, seconds: number]> = {
  placed: ["confirmed", 3],
  confirmed: ["preparing", 5],
  preparing: ["out_for_delivery", 7],
  picked_up: ["delivered", 10],
  delivering: ["delivered", 10],
  out_for_delivery: ["delivered", 10],
};

export const isActive = (order: Order): boolean =>
  order.status !== "delivered" && order.status !== "cancelled";

export function placeOrder(state: State, id: string): void {
  const { cart } = state;
  const restaurant = cartRestaurant(state);
  const isPickup = cart.deliveryMode === "pickup";
  const [soonest = 25, latest = 40] = isPickup
    ? [restaurant?.pickupTimeMin, restaurant?.pickupTimeMax]
    : [restaurant?.deliveryTimeMin, restaurant?.deliveryTimeMax];
  const now = new Date();
  const scheduled = new Date(cart.scheduledTime ?? Number.NaN);
  const start = Number.isNaN(scheduled.getTime()) ? addMinutes(now, soonest) : scheduled;
  const address = selectedAddress(state);
  state.orders.unshift({
    id,
    restaurantId: cart.restaurantId ?? "",
    restaurantName: cart.restaurantName ?? restaurant?.name ?? "",
    restaurantImageUrl: restaurant?.imageUrl ?? "",
    items: cart.items.map((line) => ({
      menuItemId: line.menuItemId,
      name: line.name,
      quantity: line.quantity,
      unitPrice: unitPrice(line),
      totalPrice: line.totalPrice,
      selectedOptions: line.selectedOptions.map((option) => option.optionName),
      specialInstructions: line.specialInstructions,
    })),
    status: "placed",
    placedAt: now.toISOString(),
    estimatedDeliveryMin: start.toISOString(),
    estimatedDeliveryMax: addMinutes(start, latest - soonest).toISOString(),
    deliveredAt: null,
    deliveryAddress: address ? { ...address } : null,
    deliveryMode: cart.deliveryMode,
    ...cartBill(state),
    paymentMethod: selectedPayment(state)?.label ?? "",
    deliveryPerson: isPickup ? null : courier(state.orders.length),
    rating: null,
    review: null,
    // The cart is about to be emptied, and a reward may need these.
    ...(cart.deliveryInstructions && { deliveryInstructions: cart.deliveryInstructions }),
    ...(cart.scheduledTime && { scheduledTime: cart.scheduledTime }),
    ...(cart.promoCode && { promoCode: cart.promoCode }),
  });
  state.activeOrderId = id;
  delete state.ui.selectedPaymentId;
  Object.assign(cart, emptyCart(cart.deliveryMode));
}

export function editOrder(state: State, orderId: string, fields: Partial<Order>): void {
  Object.assign(state.orders.find(({ id }) => id === orderId) ?? {}, fields);
}

export function setStatus(state: State, orderId: string, status: string): void {
  editOrder(state, orderId, {
    status,
    ...(status === "delivered" && { deliveredAt: new Date().toISOString() }),
  });
}
