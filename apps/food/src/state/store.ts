import { createStore } from "@apps/shared";
import { demoState } from "./demo";
import { normalize } from "./normalize";
import type { Cart } from "./types";

export const { load, getState, update, useAppState } = createStore({ demoState, normalize });

export const editCart = (fields: Partial<Cart>): void =>
  update((state) => Object.assign(state.cart, fields));
