import { type Draft, produce } from "immer";
import { useSyncExternalStore } from "react";
import { loadState } from "./api";
import type { Raw } from "./data";
import { createSaver } from "./saver";

export interface Store<State> {
  load(): Promise<void>;
  getState(): State;
  useAppState(): State;
  /** Applies an Immer recipe and saves the result, unless nothing changed. */
  update(recipe: (draft: Draft<State>) => void): void;
}

export function createStore<State extends object>(options: {
  demoState: () => State;
  normalize: (seed: Raw) => State;
}): Store<State> {
  const listeners = new Set<() => void>();
  const save = createSaver();
  let state: State | undefined;

  function getState(): State {
    if (!state) throw new Error("The state was read before it had loaded");
    return state;
  }

  function commit(next: State): void {
    if (next === state) return;
    state = next;
    save(next);
    for (const listener of listeners) listener();
  }

  function subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  return {
    getState,
    useAppState: () => useSyncExternalStore(subscribe, getState),
    update: (recipe) => commit(produce(getState(), (draft) => void recipe(draft))),
    async load() {
      const seed = await loadState();
      commit(seed ? options.normalize(seed) : options.demoState());
    },
  };
}
