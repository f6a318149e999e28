// Made by scripts/build-runtime from static/runtime (44e98376b4f3bb72). Do not edit.
(function () {
  'use strict';

  // The browser's own functions, kept before the runtime and the app replace them.

  fetch.bind(globalThis);
  const nativeTimeout = setTimeout.bind(globalThis);
  clearTimeout.bind(globalThis);
  history.replaceState.bind(history);
  const elapsed = performance.now.bind(performance);

  /**
   * Null where the browser's settings forbid it.
   * @param {"localStorage" | "sessionStorage"} name
   */
  function storageNamed(name) {
    try {
      return globalThis[name];
    } catch {
      return null;
    }
  }

  storageNamed("localStorage");
  storageNamed("sessionStorage");

  /**
   * Replace a method, keeping its name, length and properties.
   * @param {any} owner
   * @param {string} name
   * @param {(original: Function, self: any, args: any[]) => unknown} apply
   */
  function wrapMethod(owner, name, apply) {
    if (typeof owner[name] === "function") owner[name] = new Proxy(owner[name], { apply });
  }

  // A fixed clock: the page's time starts at a chosen moment and runs on, as apps make ids from it.


  /**
   * @param {() => number} now Takes the place of `Date.now`, wherever the page reads the date.
   * @param {number} timeOrigin
   */
  function replaceClock(now, timeOrigin) {
    const RealDate = Date;
    RealDate.now = now;
    replaceDate({
      apply: () => new RealDate(now()).toString(),
      construct: (target, args, kind) =>
        Reflect.construct(target, args.length ? args : [now()], kind),
    });
    Object.defineProperty(performance, "timeOrigin", { value: timeOrigin });

    const formats = Intl.DateTimeFormat.prototype;
    const realFormat = Object.getOwnPropertyDescriptor(formats, "format")?.get;
    const realParts = formats.formatToParts;
    Object.defineProperty(formats, "format", {
      get() {
        const format = realFormat?.call(this);
        return (date = now()) => format(date);
      },
    });
    formats.formatToParts = function (date = now()) {
      return realParts.call(this, date);
    };

    globalThis.File = new Proxy(File, {
      construct: (target, [bits, name, options], kind) => {
        const dated = { ...options, lastModified: options?.lastModified ?? now() };
        return Reflect.construct(target, [bits, name, dated], kind);
      },
    });
    fixTemporalClock(now);
  }

  /**
   * Wrap the constructor, so that `instanceof`, subclasses and the statics work as before.
   * @param {ProxyHandler<DateConstructor>} traps
   */
  function replaceDate(traps) {
    globalThis.Date = new Proxy(Date, traps);
    Date.prototype.constructor = Date;
  }

  /** @param {() => number} now */
  function fixTemporalClock(now) {
    const temporal = Reflect.get(globalThis, "Temporal");
    if (!temporal) return;
    const instant = () => temporal.Instant.fromEpochMilliseconds(now());
    const zoned = (zone = temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
    Object.assign(temporal.Now, {
      instant,
      zonedDateTimeISO: zoned,
      plainDateTimeISO: (/** @type {string=} */ zone) => zoned(zone).toPlainDateTime(),
      plainDateISO: (/** @type {string=} */ zone) => zoned(zone).toPlainDate(),
      plainTimeISO: (/** @type {string=} */ zone) => zoned(zone).toPlainTime(),
    });
  }

  // `scheduler.postTask` and `scheduler.yield` in stepped time, where each task is a timer.

  const RANKS = { "user-blocking": -1, "user-visible": 0, background: 1 };

  /** @typedef {keyof typeof RANKS} Priority */
  /** @typedef {{delay?: number, priority?: Priority, signal?: AbortSignal & {priority?: Priority}}} How */

  /** @param {(run: () => void, delay: number, how: {rank: number}) => unknown} addTimer */
  function replaceScheduler(addTimer) {
    /** @param {() => unknown} task @param {How} [how] */
    const postTask = (task, { delay = 0, signal, priority = signal?.priority } = {}) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
        const run = () => {
          try {
            if (!signal?.aborted) resolve(task());
          } catch (error) {
            reject(error);
          }
        };
        addTimer(run, Math.max(Number(delay) || 0, 0), { rank: RANKS[priority ?? "user-visible"] });
      });
    const stepped = { postTask, yield: () => postTask(() => {}) };
    Object.assign(Reflect.get(globalThis, "Scheduler")?.prototype ?? {}, stepped);
  }

  // Stepped time: the page's clock stands still, and its timers run only when the engine moves it.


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
  const stepping = Reflect.get(globalThis, "cuaStepping");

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
  function runNextTimer(until) {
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
  function isAnimating() {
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
  function* runAnimations() {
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
  function readClocks() {
    return { now: loadedAt + pageTime, timerTime: pageTime - heldTime };
  }

  /** @param {number} id */
  function dueTime(id) {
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

  function stopTime() {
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

  // Whether the page still has work under way that could end in a save.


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
  let working = false;
  let pending = 0;
  let chainTime = 0;
  /** Counts every start and end of work. */
  let happenings = 0;

  /** Something has happened that the app may answer with a save. */
  function startWork() {
    chainTime = 0;
    happenings++;
    if (working) return;
    working = true;
    // In stepped time nothing happens but by an action, and the engine itself waits for the end of it.
    if (!stepping) void watchForQuiet();
  }

  /** @returns {Promise<void>} */
  function whenQuiet() {
    if (stepping) return inTurn(finishWork);
    return new Promise((resolve) => (working ? waiters.push(resolve) : resolve()));
  }

  /** @type {() => void} */
  let wake = () => {};

  /** The page is not quiet until the returned function is called. */
  function holdQuiet() {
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
  function awaited(work) {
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
  function offerControls(more) {
    const stepped = { advance, nextShortTimer, isAnimating, finishAnimations, readClocks };
    const controls = { quiet: whenQuiet, ...(stepping && stepped), ...more };
    Object.defineProperty(globalThis, "cuaHub", { value: Object.freeze(controls) });
  }

  /** @param {number} id */
  function forgetTimer(id) {
    if (shortTimers.get(id)?.awaited) releaseQuiet();
    shortTimers.delete(id);
  }

  function watchActivity() {
    clearTimeout.bind(globalThis);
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

  // Seeded chance: the same text gives the same Math.random() and the same crypto ids.

  /** @param {string} text The seed. Give each page load its own, or ids repeat after a reload. */
  function seedRandom(text) {
    const next = randomWords(text);
    Math.random = () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;

    // A stream of its own, so that an animation that draws on Math.random() does not shift the ids.
    const nextForCrypto = randomWords(`crypto ${text}`);
    Crypto.prototype.getRandomValues = new Proxy(Crypto.prototype.getRandomValues, {
      apply(target, self, args) {
        // The browser's own call refuses what it should, with its own errors.
        const array = Reflect.apply(target, self, args);
        const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
        bytes.set(bytes.map(nextForCrypto));
        return array;
      },
    });
    Crypto.prototype.randomUUID = uuidFromRandomValues;
  }

  /** @type {Crypto["randomUUID"]} */
  const uuidFromRandomValues = () => {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    bytes[6] = 0x40 | (Number(bytes[6]) & 0x0f);
    bytes[8] = 0x80 | (Number(bytes[8]) & 0x3f);
    const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
  };

  /**
   * The sfc32 generator of 32-bit words, with the text stirred into its state.
   * @param {string} text
   */
  function randomWords(text) {
    let [a, b, c, count] = [0x9e3779b9, 0x243f6a88, 0xb7e15162, 1];
    const next = () => {
      const word = (a + b + count) | 0;
      count = (count + 1) | 0;
      a = b ^ (b >>> 9);
      b = (c + (c << 3)) | 0;
      c = (((c << 21) | (c >>> 11)) + word) | 0;
      return word >>> 0;
    };
    for (let at = 0; at < text.length; at++) {
      a ^= text.charCodeAt(at);
      // Twelve rounds spread one changed bit over the whole state.
      for (let round = 0; round < 12; round++) next();
    }
    return next;
  }

  // The part of the runtime that the engine gives to a page which the hub does not serve.


  if (stepping) {
    stopTime();
    // Each load has its own stream, or ids would repeat after a reload.
    seedRandom(`${stepping.seed} ${stepping.now}`);
  }
  watchActivity();
  wrapMethod(globalThis, "fetch", (original, _, args) => awaited(original(...args)));
  wrapMethod(XMLHttpRequest.prototype, "send", (original, request, args) => {
    original.apply(request, args);
    if (request.readyState === XMLHttpRequest.DONE) return;
    request.addEventListener("loadend", holdQuiet(), { once: true });
  });
  for (const type of ["pointerdown", "pointerup", "keydown", "input", "wheel", "drop"]) {
    addEventListener(type, startWork, true);
  }
  startWork();
  // A slow module script may start its requests after the page has first gone quiet.
  addEventListener("load", startWork);
  offerControls();

})();
