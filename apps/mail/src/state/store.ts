import { createStore } from "@apps/shared";
import { recount } from "../model/folders";
import { normalize } from "../model/normalize";
import type { MailState } from "../model/types";
import { demoState } from "./demo";

export const store = createStore<MailState>({
  demoState,
  normalize: (seed) => normalize(seed, new Date()),
});
export const { getState, useAppState } = store;

/** Applies a change, and keeps each folder's counts in step with its messages. */
export function update(change: (state: MailState) => void): void {
  store.update((state) => {
    change(state);
    recount(state);
  });
}

export const assign = (fields: Partial<MailState>): void =>
  update((state) => Object.assign(state, fields));
