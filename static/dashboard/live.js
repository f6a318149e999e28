/** Keeps what is on screen up to date by asking again. */

import { ApiError } from "./api.js";

const INTERVAL_MS = 1000;

/** Announces "refresh" when a button has changed something, and "unauthorized" on a 401. */
export const updates = new EventTarget();

/** A control that is replaced between a press and its release gets no click. */
let unpressed = Promise.resolve();
addEventListener("pointerdown", ({ button }) => {
  if (button !== 0) return;
  const pressed = new AbortController();
  for (const type of ["pointerup", "pointercancel", "blur"]) {
    addEventListener(type, () => pressed.abort(), { signal: pressed.signal });
  }
  // The click follows the release, in the same task.
  unpressed = new Promise((resolve) => {
    pressed.signal.onabort = () => setTimeout(resolve);
  });
});

/**
 * Draw what `load` gives, then again whenever it differs, until `signal` aborts.
 * @template T
 * @param {AbortSignal} signal
 * @param {() => Promise<T>} load
 * @param {(data: T) => void} draw
 * @param {(error: Error) => void} fail
 */
export async function watch(signal, load, draw, fail) {
  let drawn = "";
  while (!signal.aborted) {
    const started = performance.now();
    try {
      const data = await load();
      const text = JSON.stringify(data);
      await unpressed;
      if (text !== drawn && !signal.aborted) draw(data);
      drawn = text;
    } catch (error) {
      if (signal.aborted) return;
      const status = error instanceof ApiError ? error.status : undefined;
      if (status === 401) updates.dispatchEvent(new Event("unauthorized"));
      else if (drawn !== String(error)) fail(/** @type {Error} */ (error));
      drawn = String(error);
    }
    // A hub that is slow to answer is busy with rollouts, so it is asked less often.
    await pause(Math.min(10_000, INTERVAL_MS + 3 * (performance.now() - started)));
    while (document.hidden && !signal.aborted) await pause(INTERVAL_MS);
  }
}

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
function pause(ms) {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    updates.addEventListener("refresh", wake);
    function wake() {
      clearTimeout(timer);
      updates.removeEventListener("refresh", wake);
      resolve();
    }
  });
}
