// Stepped time: the page's clock stands still, and its timers run only when the engine moves it.

import { replaceClock } from "./clock.js";
import { replaceScheduler } from "./scheduler.js";

/**
 * @typedef {object} Timer
 * @property {() => void} run
 * @property {number} due
 * @property {number} rank Of those that are due together, the lowest runs first.
 * @property {number} order
 * @property {number} depth
 * @property {number | undefined} every
 * @property {string | undefined} loop If it may draw an animation's frame: what its next one will share.
 */

const ANIMATION_FRAME = 1000 / 60;
/** A timer that is this short may draw an animation, at 30 frames a second. */
const SLOWEST_FRAME = 34;
/** An animation that needs more time than this after its action is taken to be endless. */
const LONGEST_ANIMATION = 3500;
/** While an animation is run to its end nobody sees it, so it gets the frames of a slow machine. */
const UNSEEN_FRAME = 50;
/** One that is still going may be counting frames. In the time that is left, it gets them all. */
const CATCHING_UP_AFTER = 2800;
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
/** The time that has passed for animations alone. */
let heldTime = 0;
/** @type {Set<string | undefined>} */
const endlessLoops = new Set();
/** When `runAnimations` began, while it is at work. @type {number | null} */
let unseenSince = null;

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
 * @param {{repeats?: boolean, id?: number, rank?: number, loop?: string}} [how]
 */
function addTimer(run, delay, { repeats = false, id, rank = 0, loop } = {}) {
  const order = ++timersMade;
  const wait = timerDepth > DEEPEST_UNDELAYED ? Math.max(delay, SHORTEST_NESTED_DELAY) : delay;
  steppedTimers.set(id ?? order, {
    run,
    due: pageTime + wait,
    rank,
    order,
    depth: timerDepth + 1,
    every: repeats ? delay : undefined,
    loop: loop ?? (delay <= SLOWEST_FRAME ? `${delay} ms` : undefined),
  });
  return id ?? order;
}

/** @param {Iterable<[number, Timer]>} timers */
function firstDue(timers) {
  /** @type {[number, Timer] | undefined} */
  let first;
  for (const entry of timers) {
    const [one, other] = [(first ?? entry)[1], entry[1]];
    const lead = one.due - other.due || one.rank - other.rank || one.order - other.order;
    if (!first || lead > 0) first = entry;
  }
  return first;
}

/**
 * Run the first timer that is due by `until`. With none, move the clock there and return false.
 * @param {number} until As `Date.now()` gives it.
 */
export function runNextTimer(until) {
  // Whatever the last timer led to, such as a promise's callback, counted as nested in it.
  timerDepth = 0;
  const first = firstDue(steppedTimers);
  if (!first || first[1].due > until - loadedAt) {
    movePageTime(until - loadedAt);
    return false;
  }
  runTimer(...first);
  return true;
}

/** @param {number} id @param {Timer} timer */
function runTimer(id, { due, depth, run, every }) {
  movePageTime(due);
  timerDepth = depth;
  if (every === undefined) steppedTimers.delete(id);
  else addTimer(run, Math.max(every, 1), { repeats: true, id });
  try {
    run();
  } catch (error) {
    reportError(error);
  }
}

function frameTimers() {
  return [...steppedTimers].filter(([, { loop }]) => loop !== undefined);
}

/** Whether a script is drawing an animation that may have an end. */
export function isAnimating() {
  const loops = frameTimers().map(([, { loop }]) => loop);
  // A library draws all its animations with one loop, so one that has stopped gets a new chance.
  if (!loops.some((loop) => endlessLoops.has(loop))) endlessLoops.clear();
  return loops.some((loop) => !endlessLoops.has(loop));
}

/**
 * Move the clock on, and put off every timer but an animation's by as much.
 * @param {number} time
 */
function holdTimersUntil(time) {
  // In whole milliseconds, which add up exactly.
  const wait = Math.max(Math.ceil(time) - Math.ceil(pageTime), 0);
  for (const timer of steppedTimers.values()) if (timer.loop === undefined) timer.due += wait;
  heldTime += wait;
  movePageTime(time);
}

/** Run animations to their end, with a pause after each frame. Other timers lose no time to it. */
export function* runAnimations() {
  unseenSince = pageTime;
  // A lone frame takes no time. An observer may ask for one just before the clock has moved or
  // just after, as the machine's load has it, and the clock must end up the same.
  for (const [id, timer] of frameTimers()) {
    if (!steppedTimers.has(id) || endlessLoops.has(timer.loop)) continue;
    runTimer(id, { ...timer, due: pageTime });
    yield;
  }
  const limit = pageTime + LONGEST_ANIMATION;
  // An endless loop may take turns between callbacks.
  const lastLoops = new Set();
  for (let next = firstDue(frameTimers()); next && isAnimating(); next = firstDue(frameTimers())) {
    const { due, loop } = next[1];
    if (due > limit - 4 * SLOWEST_FRAME) lastLoops.add(loop);
    if (due > limit) {
      for (const [, timer] of frameTimers()) lastLoops.add(timer.loop);
      for (const each of lastLoops) endlessLoops.add(each);
      break;
    }
    holdTimersUntil(due);
    runTimer(...next);
    yield;
  }
  unseenSince = null;
  timerDepth = 0;
  holdTimersUntil(Math.ceil(pageTime));
}

/** The clock as `Date.now()` gives it, and as timers have felt it. */
export function readClocks() {
  return { now: loadedAt + pageTime, timerTime: pageTime - heldTime };
}

/** @param {number} id */
export function dueTime(id) {
  return Math.ceil(loadedAt + (steppedTimers.get(id)?.due ?? Infinity));
}

/** @param {FrameRequestCallback} callback */
function frameLength(callback) {
  // One that does not take the time is likely to be counting frames.
  if (unseenSince === null || !callback.length) return ANIMATION_FRAME;
  return pageTime - unseenSince < CATCHING_UP_AFTER ? UNSEEN_FRAME : SHORTEST_NESTED_DELAY;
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
  /** @param {FrameRequestCallback} callback */
  const untilFrame = (callback) => {
    const frame = frameLength(callback);
    return (Math.floor(pageTime / frame + 1e-6) + 1) * frame - pageTime;
  };
  Object.assign(globalThis, {
    setTimeout: timerSetter(false),
    setInterval: timerSetter(true),
    /** @param {FrameRequestCallback} callback */
    requestAnimationFrame: (callback) =>
      addTimer(() => callback(pageTime), untilFrame(callback), { loop: `${callback}` }),
    /** @param {IdleRequestCallback} callback */
    requestIdleCallback: (callback) =>
      addTimer(() => callback({ didTimeout: false, timeRemaining: () => 50 }), 1),
    clearTimeout: clear,
    clearInterval: clear,
    cancelAnimationFrame: clear,
    cancelIdleCallback: clear,
  });
  replaceScheduler(addTimer);
  AbortSignal.timeout = (delay) => {
    const control = new AbortController();
    addTimer(() => control.abort(new DOMException("signal timed out", "TimeoutError")), delay);
    return control.signal;
  };
}
