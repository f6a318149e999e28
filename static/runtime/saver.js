// Delivering the page's saves: in order, numbered, and again until the hub has them.

import { holdQuiet } from "./activity.js";
import { changeBetween, isObject, mergedWith } from "./changes.js";
import { standing, startAgain, tellHub, tellHubNow } from "./link.js";
import { nativeTimeout } from "./native.js";

/**
 * @typedef {import("./link.js").Answer} Answer
 * @typedef {object} Closing
 * @property {number} closing The page's last turn of input; 0 if the hub is not waiting for it.
 * @property {boolean} successor That input leads to another page of the app.
 * @typedef {object} Save
 * @property {number} number
 * @property {boolean} touched
 * @property {object} state
 * @property {boolean} sent Its content is fixed from then on.
 * @property {((answer: Answer) => void)[]} waiters
 */

/** Browsers refuse a request that outlives its page if it is over 64 KiB. */
const LAST_REQUEST_BYTES = 60_000;
const LONGEST_RETRY_PAUSE = 1000;

/** @type {Answer} */
export const ACCEPTED = { status: 200, body: { success: true } };

/** The state that the hub last had from this page, or gave it. */
let agreed = {};
/** @type {Save[]} */
const unsaved = [];
let saveCount = 0;
let delivering = Promise.resolve();
/** @type {Closing | null} */
let closingAs = null;

/** @param {object | null} state */
export function startFrom(state) {
  agreed = state ?? {};
}

/**
 * @param {unknown} state
 * @param {boolean} merge
 * @returns {Promise<Answer>}
 */
export function save(state, merge) {
  if (!isObject(state)) {
    return Promise.resolve({ status: 400, body: { error: "the state must be a JSON object" } });
  }
  if (standing.abandoned) return Promise.resolve(ACCEPTED);
  const last = unsaved.at(-1);
  const next = merge ? mergedWith(last?.state ?? agreed, state) : state;
  return new Promise((resolve) => {
    const { touched } = standing;
    if (last && !last.sent && last.touched === touched) {
      last.state = next;
      last.waiters.push(resolve);
    } else {
      unsaved.push({ number: ++saveCount, touched, state: next, sent: false, waiters: [resolve] });
      const release = holdQuiet();
      delivering = delivering.then(deliver).finally(release);
    }
    if (closingAs) saveOnClosing(closingAs);
  });
}

export function whenSaved() {
  return delivering;
}

/**
 * Each save's changes from the one before it.
 * @param {Save[]} saves
 */
function stepsOf(saves) {
  return saves.flatMap((each, at) => {
    each.sent = true;
    const change = changeBetween(saves[at - 1]?.state ?? agreed, each.state);
    return change ? [{ number: each.number, touched: each.touched, change }] : [];
  });
}

/**
 * @param {object[]} saves
 * @param {{lost?: number} & Partial<Closing>} [more]
 */
const bodyOf = (saves, more) => JSON.stringify({ action: "changes", saves, ...more });

/** @param {Answer} answer */
const mayPass = ({ status }) => status === 0 || status === 408 || status === 429 || status >= 500;

async function deliver() {
  let pause = 50;
  for (let first = unsaved[0]; first && !closingAs; first = unsaved[0]) {
    const steps = stepsOf([first]);
    const answer = steps.length ? await tellHub("/post", bodyOf(steps)) : ACCEPTED;
    if (mayPass(answer)) {
      await new Promise((resolve) => nativeTimeout(resolve, pause));
      pause = Math.min(2 * pause, LONGEST_RETRY_PAUSE);
    } else if (unsaved[0] === first) {
      await finishSave(answer);
    }
  }
}

/** Deliver what is waiting before anything else happens in the page. */
export function saveNow() {
  for (let first = unsaved[0]; first; first = unsaved[0]) {
    const steps = stepsOf([first]);
    const answer = steps.length ? tellHubNow("/post", bodyOf(steps)) : ACCEPTED;
    if (mayPass(answer)) return;
    void finishSave(answer);
  }
}

/** @param {Answer} answer The hub's last word on the first waiting save. */
function finishSave(answer) {
  const done = /** @type {Save} */ (unsaved.shift());
  for (const resolve of done.waiters) resolve(answer);
  if (answer.status === 200) {
    agreed = done.state;
    if (answer.body.behind === false) standing.rev = answer.body.rev;
  } else if (answer.body.refused === "stale_write") {
    unsaved.length = 0;
    startAgain();
  } else if (!answer.body.refused) {
    return tellHub("/post", bodyOf([], { lost: done.number }), true);
  }
}

/**
 * One request with all that may not have arrived. The hub skips the saves that did.
 * @param {Closing} how
 */
export function saveOnClosing(how) {
  closingAs = how;
  const steps = stepsOf(unsaved);
  if (!steps.length && !how.closing) return;
  let body = bodyOf(steps, how);
  if (new Blob([body]).size > LAST_REQUEST_BYTES) {
    // An ordinary request may still get through. The hub flags the session if it has not.
    void tellHub("/post", body);
    const lost = steps.findLast((step) => step.touched)?.number;
    body = bodyOf([], { lost, ...how });
  }
  void tellHub("/post", body, true);
}
