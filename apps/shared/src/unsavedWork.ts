// Typed work that has not reached the state is never left behind without a question.
import { useEffect, useEffectEvent } from "react";

/** What Back and Forward do in place of moving, for each piece of work. The newest is last. */
const holders = new Map<unknown, (() => void) | undefined>();

const askBrowserToConfirm = (event: Event) => event.preventDefault();

/** Until it is released, a reload or a move to another site asks first. */
export function holdWork(key: unknown, onHistoryMove?: () => void): void {
  holders.set(key, onHistoryMove);
  window.addEventListener("beforeunload", askBrowserToConfirm);
}

export function releaseWork(key: unknown): void {
  holders.delete(key);
  if (holders.size === 0) window.removeEventListener("beforeunload", askBrowserToConfirm);
}

/** Call it before anything else listens for `popstate`. */
export function guardHistory(): void {
  window.addEventListener("popstate", (event) => {
    const stay = [...holders.values()].findLast(Boolean);
    if (!stay) return;
    event.stopImmediatePropagation();
    stay();
  });
}

/** For work that goes with its form. While it is `edited`, Back and Forward only call `ask`. */
export function useUnsavedWork(edited: boolean | undefined, ask: () => void): void {
  const askNow = useEffectEvent(ask);
  useEffect(() => {
    if (!edited) return;
    const { pathname, search, hash } = window.location;
    const { state } = window.history;
    // The browser has moved by the time that it tells, so this returns.
    function stay() {
      window.history.pushState(state, "", pathname + search + hash);
      askNow();
    }
    holdWork(stay, stay);
    return () => releaseWork(stay);
  }, [edited]);
}
