// Stepped time: the page's clock stands still, and its timers run only when the engine moves it.

import { replaceClock } from "./clock.js";

/** @typedef {{due: number, order: number, depth: number, run: () => void, every?: number}} Timer */

const ANIMATION_FRAME = 1000 / 60;
/** As browsers do, so that a chain of timers cannot stop time. */
const DEEPEST_UNDELAYED = 5;
const SHORTEST_NESTED_DELAY = 4;
/** A loop that waits on the clock would never end, so this many readings take a millisecond. */
const READINGS_A_MILLISECOND = 100_000;

/**
 * What the engine leaves for each page before it loads. Undefined in real time.
 * @type {{now: number, seed: string} | undefined}
 */
export const stepping = Reflect.get(globalThis, "cuaStepping");

const loadedAt = stepping?.now ?? 0;
/** Milliseconds since the page loaded. */
let pageTime = 0;
let readings = 0;
/** @type {Map<number, Timer>} */
const steppedTimers = new Map();
let timersMade = 0;
let timerDepth = 0;

function readPageTime() {
  return pageTime + Math.floor(++readings / READINGS_A_MILLISECOND);
}

/** @param {number} time */
function movePageTime(time) {
  pageTime = Math.max(readPageTime(), time);
  readings = 0;
}

/**
 * @param {() => void} run
 * @param {number} delay
 * @param {{repeats?: boolean, id?: number}} [how]
 */
function addTimer(run, delay, { repeats = false, id } = {}) {
  const order = ++timersMade;
  const wait = timerDepth > DEEPEST_UNDELAYED ? Math.max(delay, SHORTEST_NESTED_DELAY) : delay;
  const timer = { due: pageTime + wait, order, depth: timerDepth + 1, run };
  steppedTimers.set(id ?? order, repeats ? { ...timer, every: delay } : timer);
  return id ?? order;
}

/**
 * Run the first timer that is due by `until`. With none, move the clock there and return false.
 * @param {number} until As `Date.now()` gives it.
 */
export function runNextTimer(until) {
  // Whatever the last timer led to, such as a promise's callback, counted as nested in it.
  timerDepth = 0;
  /** @type {[number, Timer] | undefined} */
  let first;
  for (const entry of steppedTimers) {
    const lead = first ? first[1].due - entry[1].due || first[1].order - entry[1].order : 1;
    if (lead > 0) first = entry;
  }
  if (!first || first[1].due > until - loadedAt) {
    movePageTime(until - loadedAt);
    return false;
  }
  const [id, { due, depth, run, every }] = first;
  movePageTime(due);
  timerDepth = depth;
  if (every === undefined) steppedTimers.delete(id);
  else addTimer(run, Math.max(every, 1), { repeats: true, id });
  try {
    run();
  } catch (error) {
    reportError(error);
  }
  return true;
}

/** @param {number} id */
export function dueTime(id) {
  return Math.ceil(loadedAt + (steppedTimers.get(id)?.due ?? Infinity));
}

/** @param {boolean} repeats */
function timerSetter(repeats) {
  /** @param {Function | string} handler @param {unknown} delay @param {unknown[]} args */
  return (handler, delay, ...args) => {
    const callback = typeof handler === "function" ? handler : new Function(handler);
    return addTimer(() => callback.apply(globalThis, args), Math.max(Number(delay) | 0, 0), {
      repeats,
    });
  };
}

export function stopTime() {
  replaceClock(() => Math.floor(loadedAt + readPageTime()), loadedAt);
  performance.now = readPageTime;
  /** @type {WeakMap<Event, number>} */
  const stamps = new WeakMap();
  Object.defineProperty(Event.prototype, "timeStamp", {
    get() {
      if (!stamps.has(this)) stamps.set(this, pageTime);
      return stamps.get(this);
    },
  });

  /** @param {unknown} id */
  const clear = (id) => void steppedTimers.delete(Number(id));
  const untilFrame = () =>
    (Math.floor(pageTime / ANIMATION_FRAME + 1e-6) + 1) * ANIMATION_FRAME - pageTime;
  Object.assign(globalThis, {
    setTimeout: timerSetter(false),
    setInterval: timerSetter(true),
    /** @param {FrameRequestCallback} callback */
    requestAnimationFrame: (callback) => addTimer(() => callback(pageTime), untilFrame()),
    /** @param {IdleRequestCallback} callback */
    requestIdleCallback: (callback) =>
      addTimer(() => callback({ didTimeout: false, timeRemaining: () => 50 }), 1),
    clearTimeout: clear,
    clearInterval: clear,
    cancelAnimationFrame: clear,
    cancelIdleCallback: clear,
  });
  AbortSignal.timeout = (delay) => {
    const control = new AbortController();
    addTimer(() => control.abort(new DOMException("signal timed out", "TimeoutError")), delay);
    return control.signal;
  };
}
