// Made by scripts/build-runtime from static/runtime (44e98376b4f3bb72). Do not edit.
(function () {
  'use strict';

  // The browser's own functions, kept before the runtime and the app replace them.

  const nativeFetch = fetch.bind(globalThis);
  const nativeTimeout = setTimeout.bind(globalThis);
  clearTimeout.bind(globalThis);
  const nativeOpenRequest = XMLHttpRequest.prototype.open;
  const nativeSendRequest = XMLHttpRequest.prototype.send;
  const nativeReplaceState = history.replaceState.bind(history);
  const nativeGetAttribute = Element.prototype.getAttribute;
  const nativeSetAttribute = Element.prototype.setAttribute;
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

  const nativeLocal = storageNamed("localStorage");
  const nativeSession = storageNamed("sessionStorage");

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

  /** @param {number} nowMs What `Date.now()` is to be at this moment. */
  function fixClock(nowMs) {
    const realNow = Date.now;
    const shift = Math.round(nowMs) - realNow();
    replaceClock(() => realNow() + shift, performance.timeOrigin + shift);
  }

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
  /** The browser's own, or that of stepped time. */
  let cancelTimer = clearTimeout;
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

  function isWorking() {
    return working;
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

  /** Run the short timers now, so that a save that one of them would make is made. */
  function hurryTimers() {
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

  function watchActivity() {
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

  // Where this page is: the app's base path, and the session's sid.


  /**
   * @type {{root: string, prefix: string, blockOutside: boolean, domain: string | null,
   *   preseedKeys: string[], preseedWrapper: object | null, mirrorKey: string | null}}
   */
  const config = JSON.parse(document.currentScript?.dataset.hub ?? "null");

  /**
   * @param {string} path
   * @param {string} folder
   */
  function isUnder(path, folder) {
    return `${path}/`.startsWith(`${folder}/`);
  }

  // A hub that has a public path can also be reached without it.
  const root = isUnder(location.pathname, config.root) ? config.root : "";
  const depth = (root + config.prefix).split("/").length;

  /** With no closing slash, and spelt as in the page's own URL. */
  const base = location.pathname.replace(/\/+/g, "/").split("/").slice(0, depth).join("/");

  const SID_KEY_START = "cua-hub-sid ";
  const sidKey = SID_KEY_START + base;

  /** The URL's, else the tab's, else the one that this browser last used in this app. */
  const sid =
    new URLSearchParams(location.search).get("sid") ??
    new URLSearchParams(location.hash.split("?")[1]).get("sid") ??
    nativeSession?.getItem(sidKey) ??
    nativeLocal?.getItem(sidKey) ??
    "";

  /** @param {(storage: Storage, key: string, value: string) => unknown} store */
  function rememberSid(store) {
    for (const storage of [nativeSession, nativeLocal]) {
      if (storage && storage.getItem(sidKey) !== sid) store(storage, sidKey, sid);
    }
  }

  /**
   * Sets the sid, and leaves the other parameters as they were written.
   * @param {URL} url
   */
  function pinSid(url) {
    if ((url.searchParams.get("sid") ?? "") !== sid) {
      const pairs = url.search.slice(1).split("&");
      const others = pairs.filter((pair) => pair && !/^sid(=|$)/.test(pair));
      url.search = [...others, ...(sid ? [`sid=${encodeURIComponent(sid)}`] : [])].join("&");
    }
    return url;
  }

  function pinOwnUrl() {
    const url = new URL(location.href);
    // Scripts join URLs carelessly, and a router finds no route at "//".
    url.pathname = url.pathname.replace(/\/+/g, "/");
    nativeReplaceState(history.state, "", pinSid(url));
  }

  // This page's line to the hub: who it is, what it last knew, and how it calls.


  /** @typedef {{status: number, body: any}} Answer Its status is 0 if the hub did not answer. */

  const standing = {
    // Drawn before chance is seeded, or two rollouts would be one page.
    page: Array.from(crypto.getRandomValues(new Uint32Array(2)), (n) => n.toString(36)).join("-"),
    epoch: "-",
    rev: 0,
    /** The page has had input, so what it saves is the agent's work. */
    touched: false,
    /** How many inputs it has had. */
    inputs: 0,
    /** The session is hardened, so none of its state may be left in the browser's profile. */
    private: false,
    /** The page is about to be replaced, and nothing more that it does counts. */
    abandoned: false,
  };

  const MARK_HEADER = "X-Hub-Page";

  function pageMark() {
    return `${standing.page} ${standing.epoch} ${standing.rev}`;
  }

  /** @param {string} path */
  const hubUrl = (path) => `${location.origin}${base}${path}?sid=${encodeURIComponent(sid)}`;

  /**
   * @param {number} status
   * @param {string} text
   * @returns {Answer}
   */
  function answerOf(status, text) {
    try {
      return { status, body: JSON.parse(text) };
    } catch {
      return { status: status < 400 ? 0 : status, body: { error: "The hub does not answer." } };
    }
  }

  /**
   * @param {string} path
   * @param {string} body
   * @param {boolean} [keepalive] The request outlives the page.
   */
  async function tellHub(path, body, keepalive = false) {
    try {
      const headers = { [MARK_HEADER]: pageMark(), "Content-Type": "application/json" };
      const reply = await nativeFetch(hubUrl(path), { method: "POST", headers, body, keepalive });
      return answerOf(reply.status, await reply.text());
    } catch {
      return answerOf(0, "");
    }
  }

  /**
   * Blocks the page, for what the hub must know before the app or the agent goes on.
   * @param {string} path
   * @param {string} body
   * @param {string} [mark] Another page's, to speak for it. With none, it is not the app's.
   */
  function tellHubNow(path, body, mark = pageMark()) {
    try {
      const request = new XMLHttpRequest();
      nativeOpenRequest.call(request, "POST", hubUrl(path), false);
      if (mark) request.setRequestHeader(MARK_HEADER, mark);
      request.setRequestHeader("Content-Type", "application/json");
      nativeSendRequest.call(request, body);
      return answerOf(request.status, request.responseText);
    } catch {
      return answerOf(0, "");
    }
  }

  /** @param {Answer} answer Whether it is a failure that the same request may not meet again. */
  function mayPass({ status }) {
    return status === 0 || status === 408 || status === 429 || status >= 500;
  }

  function startAgain() {
    if (standing.abandoned) return;
    standing.abandoned = true;
    // The app may not ask whether to leave: if the answer were no, the page would take no more input.
    window.onbeforeunload = null;
    Object.defineProperties(BeforeUnloadEvent.prototype, {
      preventDefault: { value() {} },
      returnValue: { set() {} },
    });
    location.reload();
  }

  // Telling the app's saves from those that an agent's own script sends, as with `page.evaluate`.


  const FRAMES = 30;

  /** The file of each caller, nearest first. Code that was evaluated has none. */
  function callingFiles() {
    const hooks = /** @type {any} */ (Error);
    const { prepareStackTrace, stackTraceLimit } = hooks;
    try {
      hooks.stackTraceLimit = FRAMES;
      hooks.prepareStackTrace = (/** @type {Error} */ _, /** @type {any[]} */ frames) =>
        frames.map((frame) => frame.getFileName() ?? "");
      return /** @type {string[]} */ (/** @type {unknown} */ (new Error().stack));
    } finally {
      Object.assign(hooks, { prepareStackTrace, stackTraceLimit });
    }
  }

  /**
   * Call it as a save is handed over. The hub hears of a forged one as a write from outside the app.
   * The engine sets `cuaScripted` where an agent can run scripts.
   */
  function refuseIfForged() {
    if (!Reflect.get(globalThis, "cuaScripted")) return false;
    const files = callingFiles();
    if (/^https?:/.test(files.find((file) => file !== files[0]) ?? "")) return false;
    tellHubNow("/post", "{}", "");
    return true;
  }

  // What changed between two states, in the form that hub/state/changes.py applies.

  /** @typedef {Record<string, any>} Change */

  const LONGEST_WITNESS = 2000;

  /**
   * @param {unknown} value
   * @returns {value is Record<string, any>}
   */
  function isObject(value) {
    return typeof value === "object" && value !== null && !Array.isArray(value);
  }

  /**
   * Null if nothing changed.
   * @param {any} old
   * @param {any} now
   * @returns {Change | null}
   */
  function changeBetween(old, now) {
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
  function likelyStart(saved, read, now, tookAll) {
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
  function mergedWith(state, update) {
    if (!isObject(state) || !isObject(update)) return update;
    const entries = Object.entries(update).map(([key, value]) => [
      key,
      Object.hasOwn(state, key) ? mergedWith(state[key], value) : value,
    ]);
    return { ...state, ...Object.fromEntries(entries) };
  }

  // A session's own localStorage and sessionStorage, which never fail and never outlive its state.
  //
  // A page reads from memory. The browser's storage holds one page's copy, for the next load, and
  // a stamp that says which revision of the session that copy goes with.


  /** @typedef {{epoch: string, rev: number, writer: string, private: boolean}} Version */

  const STAMP_START = "cua-hub-stamp ";
  const ITEM_START = "cua-hub-item ";
  const STAMP_VERSION = 1;
  const ownSpace = `${base} ${encodeURIComponent(sid)} `;
  const ownStampKey = STAMP_START + ownSpace;
  const wallClock = Date.now;

  /**
   * @param {Storage} storage
   * @param {string} start
   */
  const keysFrom = (storage, start) => Object.keys(storage).filter((key) => key.startsWith(start));

  /**
   * @param {Storage} storage
   * @param {string} key
   */
  function stampAt(storage, key) {
    try {
      return JSON.parse(storage.getItem(key) ?? "{}");
    } catch {
      return {};
    }
  }

  /**
   * @param {Storage} storage
   * @param {string} space
   */
  function dropSpace(storage, space) {
    storage.removeItem(STAMP_START + space);
    for (const key of keysFrom(storage, ITEM_START + space)) storage.removeItem(key);
  }

  /**
   * Makes room by dropping other sessions, the longest unused first. They load from the hub again.
   * @param {Storage} storage
   * @param {string} key
   * @param {string} value
   */
  function storeItem(storage, key, value) {
    /** @type {string[] | undefined} */
    let others;
    for (;;) {
      try {
        storage.setItem(key, value);
        return true;
      } catch {
        others ??= keysFrom(storage, STAMP_START)
          .filter((other) => other !== ownStampKey)
          .sort((one, other) => stampAt(storage, other).used - stampAt(storage, one).used);
      }
      const oldest = others.pop();
      if (oldest) {
        dropSpace(storage, oldest.slice(STAMP_START.length));
        continue;
      }
      // A sid is worth more than any copy of a state, so only another sid takes its place.
      const sids = key.startsWith(SID_KEY_START) ? keysFrom(storage, SID_KEY_START) : [];
      if (!sids[0]) return false;
      storage.removeItem(sids[0]);
    }
  }

  /**
   * @param {Storage | null} disk
   * @param {Version} version
   * @param {(key: string, value: string) => void} [onSet]
   */
  function sessionStore(disk, version, onSet) {
    /** @type {Map<string, string>} */
    const items = new Map();
    const start = ITEM_START + ownSpace;

    /** @param {Storage} storage */
    const stamp = (storage) => {
      const { epoch, rev, page } = standing;
      const facts = { version: STAMP_VERSION, epoch, rev, page, used: wallClock() };
      return storeItem(storage, ownStampKey, JSON.stringify(facts));
    };

    /** @param {string[]} changed */
    const keep = (changed) => {
      const storage = disk;
      if (!storage) return;
      // Another tab has left its own copy here, or has made room.
      const isOwn = stampAt(storage, ownStampKey).page === standing.page;
      if (!isOwn) dropSpace(storage, ownSpace);
      const isKept =
        !standing.abandoned &&
        stamp(storage) &&
        (isOwn ? changed : [...items.keys()]).every((key) => {
          const value = items.get(key);
          if (value !== undefined) return storeItem(storage, start + key, value);
          storage.removeItem(start + key);
          return true;
        });
      if (isKept) return;
      // Half a copy is worse than none: an app may take it for a reload, and show its demo data.
      dropSpace(storage, ownSpace);
      disk = null;
    };

    if (disk) {
      const found = stampAt(disk, ownStampKey);
      const isCurrent = found.rev === version.rev || found.page === version.writer;
      if (found.version === STAMP_VERSION && found.epoch === version.epoch && isCurrent) {
        for (const key of keysFrom(disk, start)) {
          items.set(key.slice(start.length), disk.getItem(key) ?? "");
        }
        stamp(disk);
      } else {
        dropSpace(disk, ownSpace);
      }
    }

    return asStorage(items, keep, onSet);
  }

  /**
   * @param {Map<string, string>} items
   * @param {(changed: string[]) => void} keep
   * @param {(key: string, value: string) => void} [onSet]
   * @returns {Storage}
   */
  function asStorage(items, keep, onSet) {
    const methods = {
      /** @param {number} index */
      key: (index) => [...items.keys()][index] ?? null,
      /** @param {unknown} key */
      getItem: (key) => items.get(`${key}`) ?? null,
      /**
       * @param {unknown} key
       * @param {unknown} value
       */
      setItem(key, value) {
        items.set(`${key}`, `${value}`);
        keep([`${key}`]);
        onSet?.(`${key}`, `${value}`);
      },
      /** @param {unknown} key */
      removeItem(key) {
        if (items.delete(`${key}`)) keep([`${key}`]);
      },
      clear() {
        const keys = [...items.keys()];
        items.clear();
        keep(keys);
      },
      get length() {
        return items.size;
      },
    };
    Object.setPrototypeOf(methods, Storage.prototype);
    return new Proxy(Object.create(methods), {
      get: (_, key) => (key in methods ? Reflect.get(methods, key) : items.get(String(key))),
      set(_, key, value) {
        if (!(key in methods)) methods.setItem(String(key), value);
        return true;
      },
      deleteProperty(_, key) {
        methods.removeItem(String(key));
        return true;
      },
      has: (_, key) => key in methods || items.has(String(key)),
      ownKeys: () => [...items.keys()],
      getOwnPropertyDescriptor(_, key) {
        const value = items.get(String(key));
        const flags = { writable: true, enumerable: true, configurable: true };
        return value === undefined ? undefined : { value, ...flags };
      },
    });
  }

  /**
   * @param {Version} version
   * @param {(key: string, value: string) => void} onSet Told of each write to localStorage.
   */
  function replaceStorage(version, onSet) {
    // A hardened session leaves nothing in the browser's profile.
    const local = sessionStore(version.private ? null : nativeLocal, version, onSet);
    const session = sessionStore(version.private ? null : nativeSession, version);
    Object.defineProperty(globalThis, "localStorage", { get: () => local, configurable: true });
    Object.defineProperty(globalThis, "sessionStorage", { get: () => session, configurable: true });
    // The browser's own events are about other tabs' copies, under keys that the app never used.
    addEventListener("storage", (event) => event.isTrusted && event.stopImmediatePropagation(), true);
  }

  // Saves that the hub may not have yet, kept in the browser so that the next load can send them.


  const OUTBOX_START = "cua-hub-outbox ";
  const OUTBOX_VERSION = 1;
  /** By then the hub has let an unused session expire. */
  const OUTBOX_LIFE = 7 * 24 * 3600 * 1000;
  const sessionOutboxes = `${OUTBOX_START}${base} ${encodeURIComponent(sid)} `;
  const realDate = Date.now;

  /** @typedef {{number: number, touched: boolean, change: object | null}} SentSave */

  /**
   * The hub flags the session if it never had the save of this number.
   * @param {SentSave[]} saves
   */
  const numberOnly = (saves) =>
    saves
      .filter((save) => save.touched)
      .slice(-1)
      .map(({ number }) => ({ number, touched: true, change: null }));

  /** @param {SentSave[]} saves All that this page has not seen arrive. */
  function keepInOutbox(saves) {
    const storage = nativeLocal;
    if (!storage) return;
    const key = sessionOutboxes + standing.page;
    /** @param {SentSave[]} kept */
    const keep = (kept) => {
      const entry = { version: OUTBOX_VERSION, mark: pageMark(), time: realDate(), saves: kept };
      return storeItem(storage, key, JSON.stringify(entry));
    };
    // What an app does on loading, it does again.
    if (!saves.some((save) => save.touched)) storage.removeItem(key);
    else if (standing.private || !keep(saves)) keep(numberOnly(saves));
  }

  /**
   * @param {Storage} storage
   * @param {string} key
   * @returns {{mark: string, time: number, saves: SentSave[]} | null}
   */
  function outboxAt(storage, key) {
    try {
      const entry = JSON.parse(storage.getItem(key) ?? "");
      return entry.version === OUTBOX_VERSION && realDate() - entry.time < OUTBOX_LIFE ? entry : null;
    } catch {
      return null;
    }
  }

  /**
   * Deliver what earlier pages of this session left. Returns the hub's answer if it cannot yet.
   * @returns {import("./link.js").Answer | null}
   */
  function resendSaves() {
    const storage = nativeLocal;
    if (!storage) return null;
    const outboxes = Object.keys(storage)
      .filter((key) => key.startsWith(OUTBOX_START))
      .map((key) => ({ key, entry: outboxAt(storage, key) }))
      .sort((one, other) => (one.entry?.time ?? 0) - (other.entry?.time ?? 0));
    for (const { key, entry } of outboxes) {
      if (entry) {
        if (!key.startsWith(sessionOutboxes)) continue;
        /** @param {SentSave[]} kept */
        const send = (kept) => {
          const saves = kept.map((save) => ({ ...save, resent: true }));
          return tellHubNow("/post", JSON.stringify({ action: "changes", saves }), entry.mark);
        };
        let answer = send(entry.saves);
        const isRejected = answer.status !== 200 && !mayPass(answer) && !answer.body.refused;
        if (isRejected) answer = send(numberOnly(entry.saves));
        if (mayPass(answer)) return answer;
      }
      storage.removeItem(key);
    }
    return null;
  }

  // Delivering the page's saves: in order, numbered, and again until the hub has them.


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
  const ACCEPTED = { status: 200, body: { success: true } };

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
  function startFrom(state) {
    agreed = state ?? {};
  }

  /** The app's request for its state goes out. Give the returned function the state that it got. */
  function expectReading() {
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
  function save(state, merge) {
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

  function whenSaved() {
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
  function saveNow() {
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
  function saveOnClosing(how) {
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

  // Between the URLs that a bundle built for "/" writes, and those that reach the hub.


  // Rewritten URLs have no scheme, which tells them from any that the app made itself.
  const ownRoot = `//${location.host}${base}`;
  const standInRoot = `${ownRoot}/_hub/outside/`;
  const ownFiles = `/files/${encodeURIComponent(sid)}/`;

  /** @param {string} text */
  const isRootRelative = (text) => /^\/(?![/\\])/.test(text);

  /** @param {string} text */
  function parseUrl(text) {
    try {
      return new URL(text, document.baseURI);
    } catch {
      return null;
    }
  }

  /**
   * The path that the app would see at a root; null if the URL is not this app's.
   * @param {URL | Location} url
   */
  function innerPath(url) {
    const isOwn = url.protocol === location.protocol && url.host === location.host;
    return isOwn && isUnder(url.pathname, base) ? url.pathname.slice(base.length) || "/" : null;
  }

  /**
   * What to load in place of a URL on an outside host; null for any other.
   * @param {string} text
   */
  function standInFor(text) {
    const url = config.blockOutside && /^\s*(https?:)?\/\//i.test(text) ? parseUrl(text) : null;
    if (!url || url.hostname === location.hostname) return null;
    if (config.domain && `.${url.hostname}`.endsWith(`.${config.domain}`)) return null;
    // A setup script may know this hub by another name than the browser does.
    const at = sid ? url.pathname.indexOf(ownFiles) : -1;
    if (at >= 0) return ownRoot + url.pathname.slice(at);
    const scheme = url.protocol.slice(0, -1);
    return `${standInRoot}${scheme}/${url.host}${url.pathname}${url.search}`;
  }

  /**
   * For the attribute of a link or a form.
   * @param {string} text
   */
  function linkUrl(text) {
    return base && isRootRelative(text) ? ownRoot + text : text;
  }

  /**
   * For an attribute that loads something.
   * @param {string} text
   */
  function resourceUrl(text) {
    return standInFor(text) ?? linkUrl(text);
  }

  /**
   * For a request or a navigation that a script starts.
   * @param {string} text
   */
  function requestUrl(text) {
    const url = parseUrl(standInFor(text) ?? text);
    if (url?.protocol !== location.protocol || url.host !== location.host) return url;
    // `new URL("/x", location.origin)` loses the prefix. Another app's upload has its own.
    const escaped = innerPath(url) === null && !url.pathname.includes("/files/", 1);
    if (isRootRelative(text) || escaped) url.pathname = base + url.pathname;
    return url;
  }

  /**
   * Whether the app itself answers at this URL, and not the hub or a file.
   * @param {URL} url
   */
  function isPage(url) {
    const path = innerPath(url);
    return path !== null && !/^\/(go|state|_hub\/.*|files\/.+\/.+)$/.test(path);
  }

  /** @param {string} text */
  function pageUrl(text) {
    const url = requestUrl(text);
    return url && (isPage(url) || innerPath(url) === "/go") ? pinSid(url) : url;
  }

  /** @param {string} text */
  const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const standIns = new RegExp(`(?:https?:)?${literal(standInRoot)}(https?)/`, "g");
  const ownRoots = new RegExp(`(?<!:)${literal(ownRoot)}/`, "g");

  /**
   * Undoes the rewriting, also inside markup that an editor read back from the page.
   * @param {string} text
   */
  function asWritten(text) {
    return text.includes(ownRoot) ? text.replace(standIns, "$1://").replace(ownRoots, "/") : text;
  }

  // What becomes of the app's own calls to the state API.


  let isSeeded = false;
  let hasRead = false;
  let readsUnderWay = 0;

  /** @param {boolean} seeded Whether the session had a state when the page opened. */
  function expectState(seeded) {
    isSeeded = seeded;
  }

  /** Call the returned function once the app has the reply. */
  function startRead() {
    readsUnderWay++;
    return () => {
      readsUnderWay--;
      hasRead = true;
    };
  }

  /** Call this as a read goes out, and the returned function with the text of a good reply. */
  function expectReply() {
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
  function mirrorState(text) {
    const state = objectIn(text);
    if (state && !refuseIfForged()) void saveFromApp(state, false);
  }

  /**
   * @param {string} text The body that the app sent to /post.
   * @returns {Promise<import("./link.js").Answer>}
   */
  async function postFromApp(text) {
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

  // What browsers withhold from a page on plain http, and apps call without checking.


  function supplyClipboard() {
    Crypto.prototype.randomUUID ??= uuidFromRandomValues;
    if (navigator.clipboard) return;
    Reflect.set(globalThis, "ClipboardItem", globalThis.ClipboardItem ?? clipboardItemClass());
    Object.defineProperty(navigator, "clipboard", { value: pageClipboard(), configurable: true });
  }

  /** Writes reach the system's clipboard. Reads give what this page last copied or had pasted. */
  function pageClipboard() {
    /** @type {Record<string, string | Blob>} */
    let held = {};
    let writing = false;

    /** @param {Record<string, string | Blob>} content */
    const hold = (content) => {
      held = content;
      writing = true;
      try {
        document.execCommand("copy");
      } finally {
        writing = false;
      }
    };
    /** @param {ClipboardEvent} event */
    const fillOwnCopy = (event) => {
      if (!writing) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      for (const [type, value] of Object.entries(held)) {
        if (typeof value === "string") event.clipboardData?.setData(type, value);
      }
    };
    /** @param {ClipboardEvent} event */
    const noteText = (event) => {
      const selected = event.type === "paste" || event.defaultPrevented ? "" : `${getSelection()}`;
      const text = event.clipboardData?.getData("text/plain") || selected;
      if (text) held = { "text/plain": text };
    };
    addEventListener("copy", fillOwnCopy, true);
    addEventListener("copy", noteText);
    addEventListener("cut", noteText);
    addEventListener("paste", noteText, true);

    return Object.assign(new EventTarget(), {
      /** @param {unknown} text */
      writeText: async (text) => hold({ "text/plain": `${text}` }),
      readText: async () => held["text/plain"] ?? "",
      read: async () => (Object.keys(held).length ? [new ClipboardItem(held)] : []),
      /** @param {ClipboardItem[]} items */
      async write([item]) {
        if (!item) return;
        /** @type {typeof held} */
        const content = {};
        for (const type of item.types) {
          const blob = await item.getType(type);
          content[type] = type.startsWith("text/") ? await blob.text() : blob;
        }
        hold(content);
      },
    });
  }

  function clipboardItemClass() {
    return class {
      #content;

      /** @param {Record<string, string | Blob | PromiseLike<string | Blob>>} content */
      constructor(content) {
        this.#content = content;
        this.types = Object.keys(content);
      }

      /** @param {string} type */
      async getType(type) {
        const value = await this.#content[type];
        if (value === undefined) throw new DOMException(`No ${type} in this item`, "NotFoundError");
        return new Blob([value], { type });
      }
    };
  }

  // Rewriting the URLs that the app puts in its elements. It reads them back as it wrote them.


  const URL_ATTRIBUTES = ["href", "src", "srcset", "poster", "action", "xlink:href", "style"];
  const WITH_URLS = '[href],[src],[srcset],[poster],[action],[style*="url("]';
  const LINK_ELEMENTS = ["a", "area", "form"];
  const CSS_URL = /(url\(\s*)("[^"]*"|'[^']*'|[^"'\s()]+)/gi;

  /**
   * @param {Element} element
   * @param {string} name
   * @param {string} value
   */
  function rewritten(element, name, value) {
    // Nothing loads in a document that a sanitiser has made, and its markup may be saved.
    if (element.ownerDocument !== document) return value;
    if (name === "srcset") return value.replace(/(?<![^\s,])(https?:)?\/\S+/g, resourceUrl);
    if (name !== "style") {
      return LINK_ELEMENTS.includes(element.localName) ? linkUrl(value) : resourceUrl(value);
    }
    return value.replace(CSS_URL, (_, start, url) => {
      const quote = /^["']/.test(url) ? url[0] : "";
      return start + quote + resourceUrl(quote ? url.slice(1, -1) : url) + quote;
    });
  }

  /**
   * @param {Element} element
   * @param {string[]} names
   */
  function rewriteInPlace(element, names) {
    for (const name of names) {
      const value = nativeGetAttribute.call(element, name);
      const wanted = value && rewritten(element, name, value);
      if (wanted && wanted !== value) nativeSetAttribute.call(element, name, wanted);
    }
  }

  /**
   * @param {{prototype: Element}} kind
   * @param {string} name
   */
  function rewriteProperty({ prototype }, name) {
    const { get, set } = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
    Object.defineProperty(prototype, name, {
      get() {
        return asWritten(get?.call(this));
      },
      set(value) {
        set?.call(this, rewritten(this, name, `${value}`));
      },
    });
  }

  function rewriteElements() {
    // The name and the value come last, with or without a namespace before them.
    for (const method of ["setAttribute", "setAttributeNS"]) {
      wrapMethod(Element.prototype, method, (original, element, args) => {
        const name = `${args.at(-2)}`.toLowerCase();
        if (URL_ATTRIBUTES.includes(name)) args.push(rewritten(element, name, `${args.pop()}`));
        return original.apply(element, args);
      });
    }
    wrapMethod(Element.prototype, "getAttribute", (original, element, [name]) => {
      const value = original.call(element, name);
      return value && URL_ATTRIBUTES.includes(name) ? asWritten(value) : value;
    });

    const loaders = [HTMLImageElement, HTMLScriptElement, HTMLIFrameElement, HTMLEmbedElement];
    for (const kind of [...loaders, HTMLMediaElement, HTMLSourceElement])
      rewriteProperty(kind, "src");
    for (const kind of [HTMLAnchorElement, HTMLAreaElement, HTMLLinkElement]) {
      rewriteProperty(kind, "href");
    }
    rewriteProperty(HTMLImageElement, "srcset");
    rewriteProperty(HTMLVideoElement, "poster");
    rewriteProperty(HTMLFormElement, "action");

    // Markup set as text and single style properties cannot be caught on their way in.
    const observer = new MutationObserver((records) => {
      for (const { type, target, addedNodes } of records) {
        if (type === "attributes") rewriteInPlace(/** @type {Element} */ (target), ["style"]);
        for (const node of addedNodes) {
          if (!(node instanceof Element)) continue;
          for (const each of [node, ...node.querySelectorAll(WITH_URLS)]) {
            rewriteInPlace(each, URL_ATTRIBUTES);
          }
        }
      }
    });
    // Once the page itself is parsed: the hub has already rewritten that.
    const watched = { subtree: true, childList: true, attributeFilter: ["style"] };
    document.addEventListener("readystatechange", () => observer.observe(document, watched));
  }

  // Telling the hub of input, so that /go waits for the save that follows it.


  const INPUT_EVENTS = `pointerdown pointerup mousedown mouseup click dblclick auxclick contextmenu
  wheel touchstart touchend keydown keyup beforeinput input change submit compositionend cut paste
  dragstart drop dragend`.split(/\s+/);
  /** Well inside the hub's lease on a busy page. */
  const RENEWAL = 2000;
  const RETRY_PAUSE$1 = 500;
  const LONGEST_NAVIGATION = 5000;

  let inputTurn = 0;
  let isLeaving = false;
  /** @type {number | null} When the hub was last told that the page is busy; null if it is not. */
  let toldBusyAt = null;

  /** @param {string} kind */
  const signalOf = (kind) => JSON.stringify({ kind, turn: inputTurn });

  /** Returns false if the page is out of date, and the input must not reach the app. */
  function noteInput() {
    if (standing.abandoned) return false;
    standing.inputs++;
    if (!standing.touched) {
      // What the app did on loading has to be saved apart from what the agent is about to do.
      hurryTimers();
      saveNow();
      standing.touched = true;
    }
    return signalWork();
  }

  /** Returns false if the page is out of date. */
  function signalWork() {
    startWork();
    if (toldBusyAt !== null && elapsed() - toldBusyAt < 1.5 * RENEWAL) return true;
    // The engine waits for a stepped page itself, so the hub need only learn that settling is over.
    if (stepping && inputTurn) return true;

    // A link that is opened in a new tab finds its sid there.
    rememberSid(storeItem);
    inputTurn++;
    // Blocking, so that whoever sent the input cannot reach /go before the hub knows of it.
    if (tellHubNow("/_hub/signal", signalOf("input")).body.stale) startAgain();
    if (standing.abandoned) return false;
    if (stepping) {
      closeLast();
      void awaited(sayQuiet());
      return true;
    }
    if (toldBusyAt === null) void stayBusy();
    toldBusyAt = elapsed();
    return true;
  }

  function onClosing() {
    const isBusy = toldBusyAt !== null;
    saveOnClosing({ closing: isBusy ? inputTurn : 0, successor: isBusy && isLeaving });
  }

  /** @param {{destination: {url: string, sameDocument: boolean}, downloadRequest: unknown}} event */
  function onNavigate({ destination, downloadRequest }) {
    const url = new URL(destination.url);
    const isOwnSession = (url.searchParams.get("sid") ?? sid) === sid;
    if (destination.sameDocument || downloadRequest !== null || !isPage(url) || !isOwnSession) return;
    isLeaving = true;
    // The page stays busy until it is replaced, or until it seems that it will not be.
    const release = holdQuiet();
    nativeTimeout(() => {
      isLeaving = false;
      release();
    }, LONGEST_NAVIGATION);
  }

  /** After the app's own listeners, which may save too. */
  function closeLast() {
    removeEventListener("pagehide", onClosing);
    addEventListener("pagehide", onClosing);
  }

  async function stayBusy() {
    closeLast();
    const renewing = setInterval(() => {
      toldBusyAt = elapsed();
      void tellHub("/_hub/signal", signalOf("busy"));
    }, RENEWAL);
    while (isWorking()) await whenQuiet();
    clearInterval(renewing);
    toldBusyAt = null;
    void sayQuiet();
  }

  /** The hub counts the page as busy until it has this, so a failure is not the end of it. */
  async function sayQuiet(signal = signalOf("quiet")) {
    const answer = await tellHub("/_hub/signal", signal, true);
    if (mayPass(answer)) nativeTimeout(() => sayQuiet(signal), RETRY_PAUSE$1);
  }

  async function catchUp() {
    if (document.hidden || standing.abandoned) return;
    const turn = inputTurn;
    const { body } = await awaited(tellHub("/_hub/signal", signalOf("look")));
    // A reload would interrupt work that has begun meanwhile, and its saves merge anyway.
    const isIdle = turn === inputTurn && toldBusyAt === null;
    if (isIdle && (body.stale || body.behind)) startAgain();
  }

  function watchInput() {
    /** @param {Event} event */
    const onInput = (event) => {
      if (noteInput()) return;
      event.stopImmediatePropagation();
      if (event.type !== "wheel" && event.type !== "touchstart") event.preventDefault();
    };
    // The app's own handlers can hold the page until the hub's lease on it has lapsed.
    const afterInput = () => toldBusyAt !== null && signalWork();
    for (const type of INPUT_EVENTS) {
      addEventListener(type, onInput, true);
      addEventListener(type, afterInput, { passive: true });
    }

    // Answering a dialog is input that no event reports.
    for (const name of ["alert", "confirm", "prompt"]) {
      wrapMethod(globalThis, name, (original, _, args) => {
        // The dialog blocks the page for as long as the agent likes, and nobody should wait for that.
        saveNow();
        if (toldBusyAt !== null) {
          tellHubNow("/_hub/signal", signalOf("quiet"));
          toldBusyAt = -Infinity;
        }
        const answer = original(...args);
        noteInput();
        return answer;
      });
    }

    addEventListener("focus", catchUp);
    document.addEventListener("visibilitychange", () => {
      // A hidden tab's timers are held back, and with them its save.
      if (document.hidden) hurryTimers();
      else void catchUp();
    });
    addEventListener("pageshow", (event) => event.persisted && startAgain());

    Reflect.get(globalThis, "navigation")?.addEventListener("navigate", onNavigate);
    addEventListener("pagehide", hurryTimers);
    closeLast();
  }

  // For an app whose logic is on the server: its page sends input, and gets views.


  /**
   * @typedef {object} Question
   * @property {string | null} input A numbered input as JSON; null if only a view is wanted.
   * @property {(view: unknown) => void} resolve
   * @property {(error: Error) => void} reject
   */

  const INPUTS_AT_ONCE = 100;
  const LONGEST_INPUT = 8000;
  const LONGEST_ASKING_PAUSE = 1000;

  /** @type {Question[]} */
  const unanswered = [];
  let inputCount = 0;

  /**
   * By the `fetch` that the app sees, so that whatever waits for the app's requests waits for this.
   * @param {Question[]} questions
   * @param {boolean} [keepalive] The request outlives the page.
   * @returns {Promise<import("./link.js").Answer>}
   */
  async function askLogic(questions, keepalive = false) {
    const url = `${location.origin}${base}/_hub/act?sid=${encodeURIComponent(sid)}`;
    const headers = { [MARK_HEADER]: pageMark(), "Content-Type": "application/json" };
    const body = `{"inputs":[${questions.flatMap(({ input }) => input ?? [])}]}`;
    try {
      const reply = await fetch(url, { method: "POST", headers, body, keepalive });
      return { status: reply.status, body: await reply.json() };
    } catch {
      return { status: 0, body: {} };
    }
  }

  /** One request at a time keeps the order. The hub skips an input that it has had before. */
  async function askUntilAnswered() {
    const sendRest = () => void askLogic(unanswered.slice(0, INPUTS_AT_ONCE), true);
    addEventListener("pagehide", sendRest);
    for (let pause = 50; unanswered.length && !standing.abandoned; ) {
      const asked = unanswered.slice(0, INPUTS_AT_ONCE);
      const { status, body } = await askLogic(asked);
      if (body.refused === "stale_write") {
        startAgain();
      } else if (status === 0 || status === 408 || status === 429 || status > 500) {
        await new Promise((resolve) => nativeTimeout(resolve, pause));
        pause = Math.min(2 * pause, LONGEST_ASKING_PAUSE);
      } else {
        if (status === 200) standing.rev = body.rev;
        for (const { resolve, reject } of unanswered.splice(0, asked.length)) {
          if (status === 200) resolve(body.view);
          else reject(new Error(body.error));
        }
      }
    }
    removeEventListener("pagehide", sendRest);
  }

  /** @param {string | null} input */
  function viewAfter(input) {
    return new Promise((resolve, reject) => {
      const isFirst = unanswered.push({ input, resolve, reject }) === 1;
      if (isFirst) void askUntilAnswered().finally(holdQuiet());
    });
  }

  /** What `cuaHub` offers such a page. */
  const logicCalls = {
    view: () => viewAfter(null),
    /** @param {unknown} input */
    act(input) {
      const text = JSON.stringify(input ?? null);
      if (new Blob([text]).size > LONGEST_INPUT) {
        throw new RangeError(`an input may be at most ${LONGEST_INPUT} bytes of JSON`);
      }
      noteInput();
      return viewAfter(`{"number":${++inputCount},"input":${text}}`);
    },
  };

  // Keeping the page's own navigation inside its prefix and its session, and away from /go.


  let isGuarded = false;
  let isChangingHash = false;

  /** @param {string} path */
  function isGoRoute(path) {
    const route = path.replace(/%([0-7][0-9a-f])/gi, (_, code) => decodeURIComponent(`%${code}`));
    return /^#?\/*(go|state-inspector)\/*(\?|#|$)/i.test(route);
  }

  /**
   * Every app has a page of its own, at /go or /state-inspector, that shows what has changed.
   * @param {URL | Location | null} url
   */
  function isForbidden(url) {
    const path = isGuarded && url && innerPath(url);
    return Boolean(url && path && (isGoRoute(path) || isGoRoute(url.hash)));
  }

  /** @param {boolean} isOffence */
  function leaveForbidden(isOffence) {
    nativeReplaceState(null, "", `${base}/${location.search}`);
    if (isOffence) tellHubNow("/_hub/signal", JSON.stringify({ kind: "graded_read" }));
  }

  /**
   * For the app's own `location.assign` and its like.
   * @param {unknown} written
   * @param {"assign" | "replace"} how
   */
  function navigate(written, how) {
    const url = pageUrl(`${written}`);
    if (isForbidden(url)) return;
    isChangingHash = true;
    try {
      location[how](url ?? `${written}`);
    } finally {
      isChangingHash = false;
    }
  }

  /** @param {MouseEvent} event */
  function onLinkClick(event) {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    const written = link && nativeGetAttribute.call(link, "href");
    if (!link || !written) return;
    if (URL.canParse(written, location.href) && isForbidden(new URL(written, location.href))) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    // No content security policy covers a link.
    const standIn = standInFor(written);
    if (!standIn) return;
    nativeSetAttribute.call(link, "href", standIn);
    nativeTimeout(() => {
      const isUnchanged = nativeGetAttribute.call(link, "href") === standIn;
      if (isUnchanged) nativeSetAttribute.call(link, "href", written);
    });
  }

  /**
   * @param {boolean} guarded
   * @param {boolean} isVisit The agent asked for this URL, and not the app.
   */
  function routeNavigation(guarded, isVisit) {
    isGuarded = guarded;
    if (isForbidden(location)) leaveForbidden(isVisit);

    for (const name of ["pushState", "replaceState"]) {
      wrapMethod(History.prototype, name, (original, self, [state, title, written]) => {
        const url = written === undefined || written === null ? null : pageUrl(`${written}`);
        // Routers stop at this error. After any other, they load the URL as a new page.
        if (isForbidden(url)) throw new DOMException("This page is closed", "DataCloneError");
        original.call(self, state, title, url ?? written);
      });
    }
    wrapMethod(globalThis, "open", (original, _, [written, ...rest]) => {
      const url = written ? pageUrl(`${written}`) : null;
      return isForbidden(url) ? null : original(url ?? written, ...rest);
    });
    addEventListener("click", onLinkClick, true);
    addEventListener("auxclick", onLinkClick, true);

    // Back, Forward, and a new fragment in the address bar.
    const onPopState = (/** @type {Event} */ event) => {
      if (isForbidden(location)) leaveForbidden(!isChangingHash);
      if (event.isTrusted && !isChangingHash && !noteInput()) event.stopImmediatePropagation();
    };
    addEventListener("popstate", onPopState, true);
  }

  // Sending the app's requests to its prefix and its session.


  /** @typedef {"save" | "read" | "files" | "other"} Purpose */

  /**
   * @param {string} method
   * @param {unknown} written
   * @returns {{url: string, purpose: Purpose}}
   */
  function routed(method, written) {
    const url = requestUrl(`${written}`);
    if (!url) return { url: `${written}`, purpose: "other" };
    const path = innerPath(url)?.replace(/^\/+|\/+$/g, "");
    /** @type {Purpose} */
    let purpose = "other";
    if (path === "post" && method.toUpperCase() === "POST") purpose = "save";
    else if (path === "state" || path === "go") purpose = "read";
    else if (path === "upload" || path === "files") purpose = "files";
    return { url: (purpose === "other" ? url : pinSid(url)).href, purpose };
  }

  /**
   * A body that is text is taken at once: whether a save is work depends on when it was made.
   * @param {any} body
   */
  function postBody(body) {
    if (typeof body === "string") return postFromApp(body);
    return awaited(new Response(body).text()).then(postFromApp);
  }

  /**
   * The app gets the content in the same task as the reply, so no old save can come between them.
   * @param {string} url
   * @param {RequestInit} init
   */
  async function readState(url, init) {
    const endRead = startRead();
    try {
      await whenSaved();
      const noteReply = expectReply();
      const reply = await nativeFetch(url, init);
      const text = await reply.clone().text();
      if (reply.ok) noteReply(text);
      return Object.assign(reply, { text: async () => text, json: async () => JSON.parse(text) });
    } finally {
      endRead();
    }
  }

  /** @param {XMLHttpRequest} request */
  function textOf({ status, response, responseType }) {
    if (status !== 200) return "";
    if (responseType === "json") return JSON.stringify(response);
    return typeof response === "string" ? response : "";
  }

  /**
   * @param {RequestInfo | URL} input
   * @param {RequestInit} [init]
   * @returns {Promise<Response>}
   */
  async function fetchForApp(input, init) {
    if (input instanceof Request) {
      const request = new Request(input, init);
      const { method, headers, signal, credentials, cache, redirect, keepalive } = request;
      const body = method === "GET" || method === "HEAD" ? null : await request.blob();
      const options = { method, headers, signal, credentials, cache, redirect, keepalive, body };
      return fetchForApp(request.url, options);
    }
    const { url, purpose } = routed(init?.method ?? "GET", input);
    if (purpose === "other") return nativeFetch(url, init);
    if (purpose === "save") {
      const { status, body } = await postBody(init?.body);
      return Response.json(body, { status });
    }
    const headers = new Headers(init?.headers);
    headers.set(MARK_HEADER, pageMark());
    /** @type {RequestInit} */
    const marked = { ...init, headers, credentials: "same-origin" };
    return purpose === "read" ? readState(url, marked) : nativeFetch(url, marked);
  }

  function routeRequests() {
    wrapMethod(globalThis, "fetch", (_, __, [input, init]) => {
      const request = input instanceof Request ? input : { method: "GET", url: input };
      const isSave = routed(init?.method ?? request.method, request.url).purpose === "save";
      if (isSave && refuseIfForged()) return Promise.resolve(new Response(null, { status: 403 }));
      return awaited(fetchForApp(input, init));
    });

    /** @type {WeakMap<XMLHttpRequest, Purpose>} */
    const purposes = new WeakMap();
    wrapMethod(XMLHttpRequest.prototype, "open", (original, request, [method, written, ...rest]) => {
      const { url, purpose } = routed(`${method}`, written);
      purposes.set(request, purpose);
      // The saver delivers the body, and the request itself only has to end well.
      const target = purpose === "save" ? 'data:application/json,{"success":true}' : url;
      original.call(request, method, target, ...rest);
      if (purpose === "read" || purpose === "files")
        request.setRequestHeader(MARK_HEADER, pageMark());
    });
    wrapMethod(XMLHttpRequest.prototype, "send", (original, request, [body]) => {
      const purpose = purposes.get(request);
      if (purpose === "save" && !refuseIfForged()) void postBody(body);
      original.call(request, purpose === "save" ? null : body);
      if (request.readyState === XMLHttpRequest.DONE) return;
      request.addEventListener("loadend", holdQuiet(), { once: true });
      if (purpose !== "read") return;
      const endRead = startRead();
      const noteReply = expectReply();
      const listening = new AbortController();
      const whenDone = () => {
        if (request.readyState !== XMLHttpRequest.DONE) return;
        listening.abort();
        endRead();
        noteReply(textOf(request));
      };
      // Capturing, to come before the app's own handler.
      const options = { capture: true, signal: listening.signal };
      request.addEventListener("readystatechange", whenDone, options);
    });

    wrapMethod(Navigator.prototype, "sendBeacon", (original, self, [written, body]) => {
      const { url, purpose } = routed("POST", written);
      if (purpose === "other") return original.call(self, url, body);
      if (purpose === "save" && refuseIfForged()) return false;
      fetchForApp(written, { method: "POST", body, keepalive: true }).catch(() => {});
      return true;
    });
  }

  // For apps that take their state from their own storage, or keep it only there.


  let isPreseeding = false;

  /** @param {string} pattern With no sid, apps leave out the separator too. */
  const storageKey = (pattern) => pattern.replace(sid ? "{sid}" : /_?\{sid\}/, () => sid);

  /** @param {object} state */
  function preseed(state) {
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
  function onStored(key, value) {
    if (!isPreseeding && config.mirrorKey && key === storageKey(config.mirrorKey)) mirrorState(value);
  }

  // A fixed timezone, for a browser that the hub did not launch and so cannot configure.


  const ZONE_DAY_MS = 86_400_000;
  const ZONE_LAST_MS = 8.64e15;
  const ZONE_FIELDS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
  const ZONE_ISO_DATE = /^([+-]\d{6}|\d{4})(-\d\d(-\d\d)?)?$/;
  const ZONE_IN_TEXT = /\d(.*[^a-z])?(z|utc?|gmt|[ecmp][sd]t)(?![a-z])|:[\d.]+\s*([ap]m)?\s*[+-]\d/i;

  /**
   * A wall time is what the zone's clocks show, counted in milliseconds as though it were UTC.
   * @typedef {object} Zone
   * @property {(time: number) => number} offset
   * @property {(time: number) => number} toWall
   * @property {(wall: number) => number} fromWall
   */

  /** @param {string} name An IANA name, such as Asia/Shanghai. */
  function fixTimezone(name) {
    // The browser's own dates are faster. Unlike Intl, Temporal tells its zone at no cost.
    if (Reflect.get(globalThis, "Temporal")?.Now.timeZoneId() === name) return;
    const zone = zoneNamed(name);
    zoneDateFields(zone);
    zoneDateText(zone, name);
    zoneDateParsing(zone);
    zoneIntlDefaults(name);
  }

  /**
   * @param {string} timeZone
   * @returns {Zone}
   */
  function zoneNamed(timeZone) {
    const { format } = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    /** @param {number} time */
    const lookUp = (time) => {
      const text = format(Math.max(-ZONE_LAST_MS, Math.min(time, ZONE_LAST_MS)));
      const [, sign, hours, minutes, seconds] = /GMT([+-])(\d+):(\d+):?(\d*)/.exec(text) ?? [];
      if (!sign) return 0;
      const size = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000;
      return sign === "-" ? -size : size;
    };

    // Intl is slow and calendars read thousands of dates, so only a day of change asks it each time.
    /** @type {Map<number, number>} */
    const midnights = new Map();
    /** @param {number} day */
    const atMidnight = (day) => {
      const found = midnights.get(day) ?? lookUp(day * ZONE_DAY_MS);
      midnights.set(day, found);
      return found;
    };
    /** @param {number} time */
    const offset = (time) => {
      if (Number.isNaN(time)) return time;
      const day = Math.floor(time / ZONE_DAY_MS);
      return atMidnight(day) === atMidnight(day + 1) ? atMidnight(day) : lookUp(time);
    };

    return {
      offset,
      toWall: (time) => time + offset(time),
      // ECMAScript reads a wall time that is skipped or repeated with the offset before the change.
      fromWall(wall) {
        const [before, after] = [offset(wall - ZONE_DAY_MS), offset(wall + ZONE_DAY_MS)];
        const isAfter = offset(wall - before) !== before && offset(wall - after) === after;
        return wall - (isAfter ? after : before);
      },
    };
  }

  /**
   * Each local getter and setter becomes its UTC twin, applied to the wall time.
   * @param {Zone} zone
   */
  function zoneDateFields(zone) {
    /** @type {Record<string, any>} */
    const methods = Date.prototype;
    const { getTime, setTime } = Date.prototype;
    const RealDate = Date;
    /** @param {unknown} date */
    const wallOf = (date) => new RealDate(zone.toWall(getTime.call(date)));

    for (const field of [...ZONE_FIELDS, "Day"]) {
      const get = methods[`getUTC${field}`];
      methods[`get${field}`] = function () {
        return get.call(wallOf(this));
      };
    }
    for (const field of ZONE_FIELDS) {
      const set = methods[`setUTC${field}`];
      methods[`set${field}`] = function (/** @type {unknown[]} */ ...values) {
        return setTime.call(this, zone.fromWall(set.apply(wallOf(this), values)));
      };
    }
    methods.getYear = function () {
      return this.getFullYear() - 1900;
    };
    methods.setYear = function (/** @type {number} */ year) {
      return this.setFullYear(year >= 0 && year < 100 ? 1900 + Math.trunc(year) : year);
    };
    methods.getTimezoneOffset = function () {
      return (0 - zone.offset(getTime.call(this))) / 60_000; // A bare minus would give -0 in UTC.
    };
  }

  /**
   * @param {Zone} zone
   * @param {string} timeZone
   */
  function zoneDateText(zone, timeZone) {
    const names = new Intl.DateTimeFormat(undefined, { timeZone, timeZoneName: "long" });
    /** @param {number} time */
    const wallWords = (time) => new Date(zone.toWall(time)).toUTCString().split(/,? /);
    /** @param {number} time */
    const dateText = (time) => {
      const [weekday, day, month, year] = wallWords(time);
      return `${weekday} ${month} ${day} ${year}`;
    };
    /** @param {number} time */
    const timeText = (time) => {
      const offset = zone.offset(time);
      const digits = new Date(Math.abs(offset)).toISOString().slice(11, 16).replace(":", "");
      const name = names.formatToParts(time).find((part) => part.type === "timeZoneName")?.value;
      return `${wallWords(time)[4]} GMT${offset < 0 ? "-" : "+"}${digits} (${name})`;
    };
    /** @param {(time: number) => string} write */
    const method = (write) =>
      /** @this {Date} */
      function () {
        return Number.isNaN(this.getTime()) ? "Invalid Date" : write(this.getTime());
      };

    Date.prototype.toDateString = method(dateText);
    Date.prototype.toTimeString = method(timeText);
    Date.prototype.toString = method((time) => `${dateText(time)} ${timeText(time)}`);
  }

  /** @param {Zone} zone */
  function zoneDateParsing(zone) {
    const realParse = Date.parse;
    /** @param {unknown} value */
    const parse = (value) => {
      const text = `${value}`;
      const time = realParse(text);
      const bare = text.replace(/\([^)]*\)?/g, " ");
      if (Number.isNaN(time) || ZONE_ISO_DATE.test(text) || ZONE_IN_TEXT.test(bare)) return time;
      return zone.fromWall(realParse(/\dT\d/i.test(bare) ? `${bare}Z` : `${bare} UTC`));
    };
    /** @param {any[]} args */
    const inZone = (args) => {
      if (args.length > 1) return [zone.fromWall(Reflect.apply(Date.UTC, Date, args))];
      const isText = typeof args[0] === "string" || args[0] instanceof String;
      return isText || Array.isArray(args[0]) ? [parse(args[0])] : args;
    };

    Date.parse = parse;
    replaceDate({
      apply: () => new Date().toString(),
      construct: (target, args, kind) => Reflect.construct(target, inZone(args), kind),
    });
  }

  /** @param {string} timeZone */
  function zoneIntlDefaults(timeZone) {
    /** @param {any[]} args The locales and the options. */
    const inZone = ([locales, options]) => [
      locales,
      options?.timeZone === undefined ? { __proto__: options ?? null, timeZone } : options,
    ];
    /** @type {ProxyHandler<any>} */
    const traps = {
      apply: (target, self, args) => Reflect.apply(target, self, inZone(args)),
      construct: (target, args, kind) => Reflect.construct(target, inZone(args), kind),
    };
    Intl.DateTimeFormat = new Proxy(Intl.DateTimeFormat, traps);
    Intl.DateTimeFormat.prototype.constructor = Intl.DateTimeFormat;
    Date.prototype.toLocaleString = new Proxy(Date.prototype.toLocaleString, traps);
    Date.prototype.toLocaleDateString = new Proxy(Date.prototype.toLocaleDateString, traps);
    Date.prototype.toLocaleTimeString = new Proxy(Date.prototype.toLocaleTimeString, traps);

    const now = Reflect.get(globalThis, "Temporal")?.Now;
    if (!now) return;
    now.timeZoneId = () => timeZone;
    for (const name of ["zonedDateTimeISO", "plainDateTimeISO", "plainDateISO", "plainTimeISO"]) {
      const read = now[name];
      now[name] = (zone = timeZone) => read(zone);
    }
  }

  // The `window` that the app's scripts see: its location hides the prefix.


  function appLocation() {
    /** @param {"pathname" | "search" | "hash"} part @param {string} value */
    const changed = (part, value) =>
      navigate(Object.assign(new URL(location.href), { [part]: value }), "assign");
    const seen = {
      get origin() {
        return location.origin + base;
      },
      get pathname() {
        return innerPath(location) ?? location.pathname;
      },
      set pathname(value) {
        changed("pathname", `${base}/${`${value}`.replace(/^\//, "")}`);
      },
      get href() {
        return location.href;
      },
      set href(value) {
        navigate(value, "assign");
      },
      get search() {
        return location.search;
      },
      set search(value) {
        changed("search", value);
      },
      get hash() {
        return location.hash;
      },
      set hash(value) {
        // With no fragment at all, the URL would load as a new page.
        changed("hash", value || "#");
      },
      protocol: location.protocol,
      host: location.host,
      hostname: location.hostname,
      port: location.port,
      assign: (/** @type {unknown} */ url) => navigate(url, "assign"),
      replace: (/** @type {unknown} */ url) => navigate(url, "replace"),
      reload: () => location.reload(),
      toString: () => location.href,
    };
    return Object.setPrototypeOf(seen, Location.prototype);
  }

  function replaceWindow() {
    const real = /** @type {any} */ (globalThis);
    const seenLocation = appLocation();
    const unwrapped = (/** @type {unknown} */ value) => (value === seenWindow ? real : value);

    // The browser's own methods refuse a proxy as `this`.
    /** @type {WeakMap<Function, Function>} */
    const methods = new WeakMap();
    /** @param {Function} method */
    const callable = (method) => {
      if (!methods.has(method)) {
        const isNative = !method.prototype && /\[native code\]/.test(Function.toString.call(method));
        /** @type {ProxyHandler<Function>} */
        const traps = { apply: (target, self, args) => Reflect.apply(target, unwrapped(self), args) };
        methods.set(method, isNative ? new Proxy(method, traps) : method);
      }
      return methods.get(method);
    };

    /** @type {any} */
    const seenWindow = new Proxy(real, {
      get(_, name) {
        if (name === "location") return seenLocation;
        const value = real[name];
        if (value === real) return seenWindow;
        return typeof value === "function" ? callable(value) : value;
      },
      set(_, name, value) {
        if (name !== "location") return Reflect.set(real, name, value);
        navigate(value, "assign");
        return true;
      },
    });

    // Nor do they take one as an event's `view`.
    for (const name of ["UIEvent", "MouseEvent", "PointerEvent", "KeyboardEvent", "DragEvent"]) {
      real[name] = new Proxy(real[name], {
        construct(target, [type, init], kind) {
          const options = init?.view === seenWindow ? { ...init, view: real } : init;
          return Reflect.construct(target, [type, options], kind);
        },
      });
    }

    // React Router finds its window here.
    Object.defineProperty(document, "defaultView", { get: () => seenWindow });
    Object.defineProperty(real, "__hub", { value: Object.freeze({ window: seenWindow }) });
  }

  // The page runtime. scripts/build-runtime makes one script of it, which runs before the app's.


  const RETRY_PAUSE = 2000;

  /** The agent asked for this URL: it is no reload, and no redirect by the app. */
  function isVisit() {
    const [entry] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    return entry?.type !== "reload" && !document.referrer.startsWith(`${location.origin}${base}/`);
  }

  function placeInApp() {
    const query = new URLSearchParams(location.search);
    query.delete("sid");
    return `${innerPath(location)}?${query}${location.hash}`;
  }

  /**
   * An app that ran without its session would show demo data, and lose the agent's work.
   * @param {import("./link.js").Answer} answer
   */
  function showFailure({ status, body }) {
    stop();
    const shown = document.createElement("body");
    shown.textContent = `Something went wrong: ${body.error}`;
    document.documentElement.replaceChildren(shown);
    if (status === 0 || status >= 500) nativeTimeout(() => location.reload(), RETRY_PAUSE);
  }

  function boot() {
    const visit = isVisit();
    pinOwnUrl();
    const answer =
      resendSaves() ?? tellHubNow("/_hub/open", JSON.stringify({ url: placeInApp(), visit }));
    if (answer.status !== 200) return showFailure(answer);
    const opening = answer.body;
    Object.assign(standing, { epoch: opening.epoch, rev: opening.rev, private: opening.private });
    rememberSid(storeItem);

    if (stepping) stopTime();
    else if (opening.now !== null) fixClock(opening.now);
    if (opening.timezone) fixTimezone(opening.timezone);
    if (opening.seed !== null) seedRandom(opening.seed);
    supplyClipboard();

    startFrom(opening.state);
    expectState(opening.state !== null);
    replaceStorage(opening, onStored);
    if (opening.state) preseed({ ...opening.state, ...opening.missing });

    watchActivity();
    watchInput();
    routeRequests();
    routeNavigation(opening.guarded, visit);
    rewriteElements();
    replaceWindow();

    addEventListener("load", holdQuiet(), { once: true });
    startWork();
    // Opening a link can be work in itself, such as reading a message.
    if (!opening.settling) signalWork();
    offerControls(logicCalls);
  }

  boot();

})();
