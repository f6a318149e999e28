// Delivering the page's saves: in order, numbered, and again until the hub has them.

import { holdQuiet, isWorking } from "./activity.js";
import { changeBetween, isObject, likelyStart, mergedWith } from "./changes.js";
import { mayPass, standing, startAgain, tellHub, tellHubNow } from "./link.js";
import { nativeTimeout } from "./native.js";
import { keepInOutbox } from "./outbox.js";

/**
 * @typedef {import("./link.js").Answer} Answer
 * @typedef {object} Closing
 * @property {number} closing The page's last turn of input; 0 if the hub is not waiting for it.
 * @property {boolean} successor That input leads to another page of the app.
 * @typedef {object} Reading A state that the app fetched, which may have another tab's work in it.
 * @property {Record<string, any>} state
 * @property {number} inputs How many the page had had by then.
 * @typedef {object} Save
 * @property {number} number
 * @property {boolean} touched
 * @property {object} state
 * @property {boolean} unprompted No input or load led to it.
 * @property {Reading | null} reading What the app had read since the save before.
 * @property {boolean} mayUndo It is a whole state, and there has been input since that reading.
 * @property {object | null} [change] Worked out when it is first sent, and fixed from then on.
 * @property {((answer: Answer) => void)[]} waiters
 */

/** Browsers refuse a request that outlives its page if it is over 64 KiB. */
const LAST_REQUEST_BYTES = 60_000;
/** A hub that has just started waits twice as long for pages. */
const LONGEST_RETRY_PAUSE = 500;

/** @type {Answer} */
export const ACCEPTED = { status: 200, body: { success: true } };

/** The state that the hub last had from this page, or gave it. */
let agreed = {};
/** @type {Save[]} */
const unsaved = [];
let saveCount = 0;
/** @type {Reading | null} */
let lastReading = null;
let hasOutbox = false;
let delivering = Promise.resolve();
/** @type {Closing | null} */
let closingAs = null;

/** @param {object | null} state */
export function startFrom(state) {
  agreed = state ?? {};
}

/** The app's request for its state goes out. Give the returned function the state that it got. */
export function expectReading() {
  const count = unsaved.length ? null : saveCount;
  /** @param {unknown} state */
  return (state) => {
    // One that crossed a save may be older than the app's own state.
    if (count === saveCount && isObject(state)) lastReading = { state, inputs: standing.inputs };
  };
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
    const unprompted = !isWorking();
    if (last && last.change === undefined && last.touched === touched) {
      last.state = next;
      last.unprompted &&= unprompted;
      last.waiters.push(resolve);
    } else {
      const [number, reading] = [++saveCount, lastReading];
      const mayUndo = !merge && reading !== null && standing.inputs > reading.inputs;
      const facts = { number, touched, unprompted, reading, mayUndo };
      unsaved.push({ ...facts, state: next, waiters: [resolve] });
      lastReading = null;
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
    if (each.change === undefined) each.change = ownChange(saves[at - 1]?.state ?? agreed, each);
    const { number, touched, unprompted, change } = each;
    return change ? [{ number, touched, unprompted, change }] : [];
  });
}

/**
 * What the app changed, which leaves out what it only took over from a state that it read.
 * @param {object} before
 * @param {Save} save
 */
function ownChange(before, { state, reading, mayUndo }) {
  const change = changeBetween(before, state);
  if (!reading) return change;
  // Input has led back to the page's old state: the agent has undone the other tab's work.
  const isUndone = !change && mayUndo;
  return changeBetween(likelyStart(before, reading.state, state, isUndone), state);
}

/** The page may be gone before the hub has these. */
function keepUnsaved() {
  const steps = stepsOf(unsaved);
  hasOutbox = steps.length > 0;
  keepInOutbox(steps);
  return steps;
}

/**
 * @param {object[]} saves
 * @param {{lost?: number} & Partial<Closing>} [more]
 */
const bodyOf = (saves, more) => JSON.stringify({ action: "changes", saves, ...more });

async function deliver() {
  let pause = 50;
  for (let first = unsaved[0]; first && !closingAs; first = unsaved[0]) {
    const steps = stepsOf([first]);
    const answer = steps.length ? await tellHub("/post", bodyOf(steps)) : ACCEPTED;
    if (mayPass(answer)) {
      keepUnsaved();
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
  if (hasOutbox) keepUnsaved();
}

/**
 * One request with all that may not have arrived. The hub skips the saves that did.
 * @param {Closing} how
 */
export function saveOnClosing(how) {
  closingAs = how;
  const steps = keepUnsaved();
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
