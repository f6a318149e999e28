// Whether the page still has work under way that could end in a save.

import { elapsed, nativeTimeout, wrapMethod } from "./native.js";
import {
  dueTime,
  isAnimating,
  readClocks,
  runAnimations,
  runNextTimer,
  stepping,
} from "./stepped.js";

/** A longer timer is no save's delay. */
const LONGEST_DELAY = 1000;
/** How far a chain of timers is followed, in their own delays: a slow machine must not cut it. */
const LONGEST_CHAIN = 1500;
const FRAME = 16;
/** A turn of the event loop that takes longer than this had other work in it. */
const IDLE_TURN = 4;
const IDLE_TURNS = 4;
const MOST_TURNS = 60;
/** In stepped time, an app that is still busy after this many turns is taken to be in a loop. */
const MOST_STEPPED_TURNS = 200;

/** @type {Map<number, {run: () => void, delay: number, awaited: boolean}>} */
const shortTimers = new Map();
/** @type {(() => void)[]} */
let waiters = [];
/** The browser's own, or that of stepped time. */
let cancelTimer = clearTimeout;
let working = false;
let pending = 0;
let chainTime = 0;
/** Counts every start and end of work. */
let happenings = 0;

/** Something has happened that the app may answer with a save. */
export function startWork() {
  chainTime = 0;
  happenings++;
  if (working) return;
  working = true;
  // In stepped time nothing happens but by an action, and the engine itself waits for the end of it.
  if (!stepping) void watchForQuiet();
}

export function isWorking() {
  return working;
}

/** @returns {Promise<void>} */
export function whenQuiet() {
  if (stepping) return inTurn(finishWork);
  return new Promise((resolve) => (working ? waiters.push(resolve) : resolve()));
}

/** @type {() => void} */
let wake = () => {};

/** The page is not quiet until the returned function is called. */
export function holdQuiet() {
  pending++;
  happenings++;
  return releaseQuiet;
}

function releaseQuiet() {
  pending--;
  happenings++;
  if (!pending) wake();
}

/**
 * @template T
 * @param {Promise<T>} work
 */
export function awaited(work) {
  return work.finally(holdQuiet());
}

const turns = new MessageChannel();
const postTurn = turns.port2.postMessage.bind(turns.port2);

/** One turn of the event loop, in the queue that React schedules its work on. */
function nextTurn() {
  return new Promise((resolve) => {
    turns.port1.onmessage = resolve;
    postTurn(null);
  });
}

async function watchForQuiet() {
  for (let seen = -1; pending || seen !== happenings; ) {
    if (pending) await new Promise((resolve) => (wake = () => resolve(null)));
    seen = happenings;
    // A hidden tab's timers are held for a second.
    if (!document.hidden) await new Promise((resolve) => nativeTimeout(resolve, 2 * FRAME));
    for (let idle = 0, turn = 0; idle < IDLE_TURNS && turn < MOST_TURNS; turn++) {
      const start = elapsed();
      await nextTurn();
      idle = elapsed() - start < IDLE_TURN ? idle + 1 : 0;
    }
  }
  working = false;
  const resolvers = waiters;
  waiters = [];
  for (const resolve of resolvers) resolve();
}

/** Stepped time's quiet: it depends on no real time, so not on how busy the machine is either. */
async function finishWork() {
  for (let seen = -1, turn = 0; seen !== happenings && turn < MOST_STEPPED_TURNS; turn++) {
    if (pending) await new Promise((resolve) => (wake = () => resolve(null)));
    seen = happenings;
    await nextTurn();
  }
}

/** @type {Promise<unknown>} */
let lastInTurn = Promise.resolve();

/**
 * A dialog can hold up one of the engine's calls until after its next.
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const result = lastInTurn.then(work);
  lastInTurn = result;
  return result;
}

/**
 * Run the timers that are due by `until`, each once the work of the one before it is done.
 * @param {number} until
 * @param {() => boolean} shouldPause Asked after each.
 * @returns {Promise<boolean>} Whether the clock has got there.
 */
function advance(until, shouldPause) {
  return inTurn(async () => {
    await finishWork();
    while (runNextTimer(until)) {
      await finishWork();
      if (shouldPause()) return false;
    }
    return true;
  });
}

function finishAnimations() {
  return inTurn(async () => {
    for (const _ of runAnimations()) await finishWork();
  });
}

/** When the next timer that may be a save's delay is due. */
function nextShortTimer() {
  return shortTimers.size ? Math.min(...[...shortTimers.keys()].map(dueTime)) : null;
}

/**
 * What a script that drives the page may call.
 * @param {object} [more] What the page's own scripts may.
 */
export function offerControls(more) {
  const stepped = { advance, nextShortTimer, isAnimating, finishAnimations, readClocks };
  const controls = { quiet: whenQuiet, ...(stepping && stepped), ...more };
  Object.defineProperty(globalThis, "cuaHub", { value: Object.freeze(controls) });
}

/** Run the short timers now, so that a save that one of them would make is made. */
export function hurryTimers() {
  const due = [...shortTimers].sort(([, one], [, other]) => one.delay - other.delay);
  for (const [id, timer] of due) {
    if (!shortTimers.has(id)) continue;
    cancelTimer(id);
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
  }
}

/** @param {number} id */
function forgetTimer(id) {
  if (shortTimers.get(id)?.awaited) releaseQuiet();
  shortTimers.delete(id);
}

export function watchActivity() {
  cancelTimer = clearTimeout.bind(globalThis);
  if (stepping) {
    // React, for one, puts work off by posting itself a message.
    wrapMethod(MessagePort.prototype, "postMessage", (original, self, args) => {
      happenings++;
      return original.apply(self, args);
    });
    // Wrapping the window's own method would make this window the source of a frame's messages.
    addEventListener("message", () => happenings++, true);
  }
  wrapMethod(globalThis, "setTimeout", (original, _, [handler, written, ...args]) => {
    const delay = Math.max(Number(written) || 0, 0);
    if (typeof handler !== "function" || delay > LONGEST_DELAY) {
      return original(handler, written, ...args);
    }
    const end = chainTime + Math.max(delay, FRAME);
    const isAwaited = !stepping && working && end <= LONGEST_CHAIN;
    const run = () => {
      if (isAwaited) chainTime = Math.max(chainTime, Math.min(end, chainTime + delay + FRAME));
      forgetTimer(id);
      handler.apply(globalThis, args);
    };
    const id = original(run, written);
    shortTimers.set(id, { run, delay, awaited: isAwaited });
    if (isAwaited) holdQuiet();
    return id;
  });
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrapMethod(globalThis, name, (original, _, [id]) => {
      forgetTimer(Number(id));
      original(id);
    });
  }

  for (const name of ["readAsDataURL", "readAsText", "readAsArrayBuffer", "readAsBinaryString"]) {
    wrapMethod(FileReader.prototype, name, (original, reader, args) => {
      original.apply(reader, args);
      reader.addEventListener("loadend", holdQuiet(), { once: true });
    });
  }
  for (const owner of [Blob.prototype, Response.prototype]) {
    for (const name of ["text", "json", "blob", "arrayBuffer"]) {
      wrapMethod(owner, name, (original, self, args) => awaited(original.apply(self, args)));
    }
  }
}
