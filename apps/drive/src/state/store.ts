import { createStore } from "@apps/shared";
import { demoState } from "./demo";
import { normalize } from "./normalize";

export const store = createStore({ demoState, normalize });
export const { getState, update, useAppState } = store;
