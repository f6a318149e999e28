// Telling the app's saves from those that an agent's own script sends, as with `page.evaluate`.

import { tellHubNow } from "./link.js";

const FRAMES = 30;

/** The file of each caller, nearest first. Code that was evaluated has none. */
function callingFiles() {
  const hooks = /** @type {any} */ (Error);
  const { prepareStackTrace, stackTraceLimit } = hooks;
  try {
    hooks.stackTraceLimit = FRAMES;
    hooks.prepareStackTrace = (/** @type {Error} */ _, /** @type {any[]} */ frames) =>
      frames.map((frame) => frame.getFileName() ?? "");
    return /** @type {string[]} */ (/** @type {unknown} */ (new Error().stack));
  } finally {
    Object.assign(hooks, { prepareStackTrace, stackTraceLimit });
  }
}

/**
 * Call it as a save is handed over. The hub hears of a forged one as a write from outside the app.
 * The engine sets `cuaScripted` where an agent can run scripts.
 */
export function refuseIfForged() {
  if (!Reflect.get(globalThis, "cuaScripted")) return false;
  const files = callingFiles();
  if (/^https?:/.test(files.find((file) => file !== files[0]) ?? "")) return false;
  tellHubNow("/post", "{}", "");
  return true;
}
