// For apps that take their state from their own storage, or keep it only there.

import { mirrorState } from "./api.js";
import { config, sid } from "./place.js";

let isPreseeding = false;

/** @param {string} pattern With no sid, apps leave out the separator too. */
const storageKey = (pattern) => pattern.replace(sid ? "{sid}" : /_?\{sid\}/, () => sid);

/** @param {object} state */
export function preseed(state) {
  const wrapped = JSON.stringify(config.preseedWrapper ?? "$state");
  isPreseeding = true;
  for (const key of config.preseedKeys.map(storageKey)) {
    if (localStorage.getItem(key) !== null) continue;
    const text = wrapped.replaceAll('"$state"', () => JSON.stringify(state));
    localStorage.setItem(key, text);
  }
  isPreseeding = false;
}

/**
 * @param {string} key
 * @param {string} value
 */
export function onStored(key, value) {
  if (!isPreseeding && config.mirrorKey && key === storageKey(config.mirrorKey)) mirrorState(value);
}
