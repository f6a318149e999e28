// What changed between two states, in the form that hub/state/changes.py applies.

/** @typedef {Record<string, any>} Change */

const LONGEST_WITNESS = 2000;

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Null if nothing changed.
 * @param {any} old
 * @param {any} now
 * @returns {Change | null}
 */
export function changeBetween(old, now) {
  if (old === now) return null;
  if (isObject(old) && isObject(now)) return objectChange(old, now);
  if (!Array.isArray(old) || !Array.isArray(now)) return { to: now };
  const [before, after] = [byId(old), byId(now)];
  return before && after ? itemsChange(before, after) : listChange(old, now);
}

/**
 * @param {unknown[]} one
 * @param {unknown[]} other
 */
const sameOrder = (one, other) => one.every((value, at) => value === other[at]);

/**
 * Keys travel in pairs, since one may be `__proto__`.
 * @param {Record<string, any>} old
 * @param {Record<string, any>} now
 */
function objectChange(old, now) {
  const [kept, added] = /** @type {[string[], string[]]} */ ([[], []]);
  const keys = [];
  for (const key of Object.keys(old)) {
    if (Object.hasOwn(now, key)) kept.push(key);
    else keys.push([key, null]);
  }
  const order = Object.keys(now);
  for (const key of order) {
    const isNew = !Object.hasOwn(old, key);
    if (isNew) added.push(key);
    const change = isNew ? { to: now[key] } : changeBetween(old[key], now[key]);
    if (change) keys.push([key, change]);
  }
  if (!sameOrder(order, [...kept, ...added])) return { keys, order };
  return keys.length ? { keys } : null;
}

/**
 * Null unless each element has an id of its own.
 * @param {unknown[]} items
 */
function byId(items) {
  /** @type {Map<string | number, unknown>} */
  const found = new Map();
  for (const item of items) {
    const id = isObject(item) ? item.id : undefined;
    if ((typeof id !== "string" && !Number.isSafeInteger(id)) || found.has(id)) return null;
    found.set(id, item);
  }
  return found;
}

/**
 * @param {Map<string | number, unknown>} old
 * @param {Map<string | number, unknown>} now
 */
function itemsChange(old, now) {
  const items = [];
  for (const id of old.keys()) if (!now.has(id)) items.push([id, null]);
  const order = [];
  const inserted = [];
  let run = [];
  for (const [id, item] of now) {
    if (!old.has(id)) {
      run.push(item);
      continue;
    }
    if (run.length) inserted.push([order.at(-1) ?? null, run]);
    run = [];
    order.push(id);
    const change = changeBetween(old.get(id), item);
    if (change) items.push([id, change]);
  }
  const kept = [...old.keys()].filter((id) => now.has(id));
  const moved = !sameOrder(order, kept);
  if (!items.length && !inserted.length && !run.length && !moved) return null;
  return { items, inserted, appended: run, order: moved ? order : undefined };
}

/**
 * @param {unknown[]} old
 * @param {unknown[]} now
 */
function listChange(old, now) {
  if (old.length === now.length) {
    const at = now.flatMap((item, index) => {
      const change = changeBetween(old[index], item);
      if (!change) return [];
      // By this the hub finds the element if another tab has moved it.
      const isSmall = JSON.stringify(old[index]).length <= LONGEST_WITNESS;
      return [isSmall ? { index, change, was: old[index] } : { index, change }];
    });
    return at.length ? { at, length: old.length } : null;
  }
  const shortest = Math.min(old.length, now.length);
  let start = 0;
  while (start < shortest && !changeBetween(old[start], now[start])) start++;
  let tail = 0;
  while (start + tail < shortest && !changeBetween(old.at(-1 - tail), now.at(-1 - tail))) tail++;
  const [removed, inserted] = [old, now].map((list) => list.slice(start, list.length - tail));
  return { start, removed, inserted, length: old.length };
}

/**
 * The state from which an app made `now`. It may have built on any member of the state that it
 * last read, or ignored it. The wrong start would repeat another tab's work or undo it, and
 * either makes the change longer.
 * @param {Record<string, any>} saved
 * @param {Record<string, any>} read
 * @param {Record<string, any>} now
 * @param {boolean} tookAll
 */
export function likelyStart(saved, read, now, tookAll) {
  const members = Object.entries(saved).map(([key, own]) => {
    if (!Object.hasOwn(read, key) || !Object.hasOwn(now, key)) return [key, own];
    /** @param {unknown} start */
    const lengthFrom = (start) => JSON.stringify(changeBetween(start, now[key])).length;
    return [key, tookAll || lengthFrom(read[key]) < lengthFrom(own) ? read[key] : own];
  });
  return Object.fromEntries(members);
}

/**
 * As the state API's `merge`: objects recursively, and all else replaces.
 * @param {any} state
 * @param {any} update
 * @returns {any}
 */
export function mergedWith(state, update) {
  if (!isObject(state) || !isObject(update)) return update;
  const entries = Object.entries(update).map(([key, value]) => [
    key,
    Object.hasOwn(state, key) ? mergedWith(state[key], value) : value,
  ]);
  return { ...state, ...Object.fromEntries(entries) };
}
