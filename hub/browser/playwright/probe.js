// Runs in each page before the app, and tells the checker what the page shows and stores.
(() => {
  const LONGEST_SAVE_DELAY = 1000;
  const PATIENCE = 3000;
  const later = globalThis.setTimeout.bind(globalThis);
  const now = performance.now.bind(performance);
  const pause = (ms) => new Promise((resolve) => later(resolve, ms));
  const nextFrame = requestAnimationFrame.bind(globalThis);
  const painted = () => new Promise((resolve) => nextFrame(() => later(resolve)));

  const timers = new Set();
  let requests = 0;

  /** Without the hub's runtime, nothing else knows whether a save is still to come. */
  function watchWork() {
    const { clearTimeout, fetch } = globalThis;
    globalThis.setTimeout = (handler, delay, ...rest) => {
      const id = later(handler, delay, ...rest);
      if (!(delay > LONGEST_SAVE_DELAY)) {
        timers.add(id);
        later(() => timers.delete(id), delay);
      }
      return id;
    };
    globalThis.clearTimeout = (id) => {
      timers.delete(id);
      clearTimeout(id);
    };
    globalThis.fetch = async (...given) => {
      const reply = fetch(...given);
      requests += 1;
      reply
        .then((response) => response.clone().arrayBuffer())
        .catch(() => {})
        .finally(() => {
          requests -= 1;
        });
      return reply;
    };
    const { send } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.send = function (body) {
      send.call(this, body);
      if (this.readyState === XMLHttpRequest.DONE) return;
      requests += 1;
      this.addEventListener("loadend", () => {
        requests -= 1;
      });
    };
  }

  async function settle() {
    await painted();
    if (globalThis.cuaHub) {
      // In stepped time, a save's delay passes only when the clock is moved.
      await globalThis.cuaHub.advance?.(Date.now() + 2 * LONGEST_SAVE_DELAY, () => false);
      await globalThis.cuaHub.quiet();
      return painted();
    }
    // A page that always has a timer pending is as quiet as it will get.
    const deadline = now() + PATIENCE;
    for (let calm = 0; calm < 3; ) {
      await pause(25);
      const busy = requests > 0 || (timers.size > 0 && now() < deadline);
      calm = busy ? 0 : calm + 1;
    }
    return painted();
  }

  /** The texts drawn on each canvas since it was last wiped. */
  const lettering = new WeakMap();
  const pen = CanvasRenderingContext2D.prototype;
  const { clearRect, fillText } = pen;
  pen.fillText = function (...given) {
    lettering.set(this.canvas, (lettering.get(this.canvas) ?? new Set()).add(`${given[0]}`));
    return fillText.apply(this, given);
  };
  pen.clearRect = function (...given) {
    lettering.delete(this.canvas);
    return clearRect.apply(this, given);
  };

  function look() {
    const fields = [...document.querySelectorAll("input, textarea")];
    const values = fields.filter((field) => field.checkVisibility()).map((field) => field.value);
    const drawn = [...document.querySelectorAll("canvas, img, svg, video")];
    const visible = drawn.filter((element) => element.checkVisibility());
    const lettered = visible.flatMap((element) => [...(lettering.get(element) ?? [])]);
    return {
      // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
      text: [document.body?.innerText ?? "", ...values, ...lettered].join("\n"),
      drawn: drawn.some((element) => element.getBoundingClientRect().width > 100),
    };
  }

  function stored() {
    const entries = {};
    for (let index = 0; index < localStorage.length; index += 1) {
      const key = localStorage.key(index);
      entries[key] = localStorage.getItem(key);
    }
    return entries;
  }

  globalThis.cuaCheck = { watchWork, settle, look, stored };
})();
