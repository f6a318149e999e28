/** What the reader has opened in the view on screen, which is drawn afresh after each write. */

/** @type {Map<string, unknown>} */
const kept = new Map();
let subject = "";

/**
 * Forget it all, unless the view is still of the same thing.
 * @param {string} name
 */
export function startReading(name) {
  if (name !== subject) kept.clear();
  subject = name;
}

/**
 * @template T
 * @param {string} key
 * @param {T} otherwise
 */
export function recall(key, otherwise) {
  return /** @type {T} */ (kept.get(key) ?? otherwise);
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  kept.set(key, value);
}
