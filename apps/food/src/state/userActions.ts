// Changes to the account and to what the feed shows. Each takes a draft of the state.
import type { Address, Filters, PaymentMethod, State } from "./types";

export const noFilters = (): Filters => ({
  sort: "recommended",
  priceRange: [],
  dietary: [],
  maxDeliveryFee: null,
  deals: false,
});

export const toggled = (list: string[], entry: string): string[] =>
  list.includes(entry) ? list.filter((other) => other !== entry) : [...list, entry];

export function toggleFavorite({ user }: State, restaurantId: string): void {
  user.favoriteRestaurantIds = toggled(user.favoriteRestaurantIds, restaurantId);
}

export function search({ ui }: State, query: string): void {
  ui.searchQuery = query;
  if (query && !ui.recentSearches.includes(query))
    ui.recentSearches = [query, ...ui.recentSearches].slice(0, 5);
}

function markDefaultAddress({ user }: State, id: string): void {
  user.defaultAddressId = id;
  for (const address of user.addresses) address.isDefault = address.id === id;
}

/** The next order goes there too. */
export function setDefaultAddress(state: State, id: string): void {
  markDefaultAddress(state, id);
  state.ui.selectedAddressId = id;
}

export function saveAddress(state: State, address: Address): void {
  const { addresses } = state.user;
  const existing = addresses.find(({ id }) => id === address.id);
  if (existing) Object.assign(existing, address);
  else if (addresses.push(address) === 1) setDefaultAddress(state, address.id);
}

export function removeAddress(state: State, id: string): void {
  const { user, ui } = state;
  user.addresses = user.addresses.filter((address) => address.id !== id);
  if (user.defaultAddressId === id) markDefaultAddress(state, user.addresses[0]?.id ?? "");
  if (ui.selectedAddressId === id) ui.selectedAddressId = user.defaultAddressId;
}

/** Paying another way once does not change the account's default. */
export function selectPayment({ user, ui }: State, id: string): void {
  if (id === user.defaultPaymentId) delete ui.selectedPaymentId;
  else ui.selectedPaymentId = id;
}

function markDefaultPayment({ user }: State, id: string): void {
  user.defaultPaymentId = id;
  for (const method of user.paymentMethods) method.isDefault = method.id === id;
}

/** The next order is paid with it too. */
export function setDefaultPayment(state: State, id: string): void {
  markDefaultPayment(state, id);
  selectPayment(state, id);
}

export function addPayment(state: State, method: PaymentMethod): void {
  if (state.user.paymentMethods.push(method) === 1) setDefaultPayment(state, method.id);
}

export function removePayment(state: State, id: string): void {
  const { user } = state;
  user.paymentMethods = user.paymentMethods.filter((method) => method.id !== id);
  if (user.defaultPaymentId === id) markDefaultPayment(state, user.paymentMethods[0]?.id ?? "");
  if (state.ui.selectedPaymentId === id) delete state.ui.selectedPaymentId;
}
