import { toastError } from "../ui/toast";
import { RefusedError, saveState } from "./api";

const RETRY_MS = 1000;

/** Saves at once but one at a time: an older whole state must never land after a newer one. */
export function createSaver(): (state: object) => void {
  let waiting: object | null = null;
  let busy = false;

  async function drain(): Promise<void> {
    busy = true;
    while (waiting) {
      const state: object = waiting;
      waiting = null;
      try {
        await saveState(state);
      } catch (error) {
        toastError("Your last change is not saved", error);
        if (error instanceof RefusedError) continue;
        waiting ??= state;
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    }
    busy = false;
  }

  window.addEventListener("pagehide", () => {
    if (waiting) saveState(waiting).catch(() => {});
    waiting = null;
  });

  return (state) => {
    waiting = state;
    if (!busy) void drain();
  };
}
