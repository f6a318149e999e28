// What becomes of the app's own calls to the state API.

import { refuseIfForged } from "./caller.js";
import { isObject } from "./changes.js";
import { standing, startAgain } from "./link.js";
import { config } from "./place.js";
import { ACCEPTED, expectReading, save, saveNow } from "./saver.js";
import { asWritten } from "./urls.js";

let isSeeded = false;
let hasRead = false;
let readsUnderWay = 0;

/** @param {boolean} seeded Whether the session had a state when the page opened. */
export function expectState(seeded) {
  isSeeded = seeded;
}

/** Call the returned function once the app has the reply. */
export function startRead() {
  readsUnderWay++;
  return () => {
    readsUnderWay--;
    hasRead = true;
  };
}

/** Call this as a read goes out, and the returned function with the text of a good reply. */
export function expectReply() {
  const noteReading = expectReading();
  /** @param {string} text */
  return (text) => noteReading(stateIn(objectIn(text)));
}

/** @param {Record<string, any> | null} reply Of /go or /state, in any app's shape. */
function stateIn(reply) {
  if (!reply) return null;
  if ("has_custom_state" in reply && "stored_state" in reply) return reply.stored_state;
  if ("state_diff" in reply && "current_state" in reply) return reply.current_state;
  return Object.keys(reply).join() === "current,initial" ? reply.current : reply;
}

/**
 * @param {unknown} state
 * @param {boolean} merge
 */
function saveFromApp(state, merge) {
  // An app that has asked for its state, but does not have it yet, can only be saving demo data.
  const isEarly = isSeeded && readsUnderWay > 0 && !hasRead && !standing.touched;
  return isEarly ? Promise.resolve(ACCEPTED) : save(state, merge);
}

/** @param {string} text */
function objectIn(text) {
  try {
    const value = JSON.parse(asWritten(text));
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}

/** @param {string} text What the app keeps under its `mirror_key`. */
export function mirrorState(text) {
  const state = objectIn(text);
  if (state && !refuseIfForged()) void saveFromApp(state, false);
}

/**
 * @param {string} text The body that the app sent to /post.
 * @returns {Promise<import("./link.js").Answer>}
 */
export async function postFromApp(text) {
  const body = objectIn(text);
  if (!body) return { status: 400, body: { error: "the body must be a JSON object" } };
  switch (body.action ?? "set") {
    case "set":
      // A mirrored app's storage has its state, and what it sets on mounting may be demo data.
      return config.mirrorKey ? ACCEPTED : saveFromApp(body.state, body.merge === true);
    case "set_current":
      return saveFromApp(body.state, body.merge === true);
    case "set_initial":
      return ACCEPTED;
    case "reset":
      // An app that resets as it loads would never stop reloading.
      if (standing.touched) {
        saveNow();
        startAgain();
        localStorage.clear();
      }
      return ACCEPTED;
    default:
      return { status: 403, body: { error: "a page can only set its current state" } };
  }
}
