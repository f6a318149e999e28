import { createStore } from "@apps/shared";
import { demoState } from "./demo";
import { normalize } from "./normalize";
import type { State, Ui } from "./types";

export const store = createStore({ demoState, normalize });
export const { useAppState } = store;

/** Runs one of the state's actions, and saves the result. */
export function act<Args extends unknown[]>(
  action: (state: State, ...args: Args) => void,
  ...args: Args
): void {
  store.update((state) => action(state, ...args));
}

export const setUi = (fields: Partial<Ui>): void =>
  store.update((state) => void Object.assign(state.ui, fields));
