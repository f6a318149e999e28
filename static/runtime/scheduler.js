// `scheduler.postTask` and `scheduler.yield` in stepped time, where each task is a timer.

const RANKS = { "user-blocking": -1, "user-visible": 0, background: 1 };

/** @typedef {keyof typeof RANKS} Priority */
/** @typedef {{delay?: number, priority?: Priority, signal?: AbortSignal & {priority?: Priority}}} How */

/** @param {(run: () => void, delay: number, how: {rank: number}) => unknown} addTimer */
export function replaceScheduler(addTimer) {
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
