// The engine's side of every page. It runs first, so what it keeps is the browser's own.
{
  const nativeFrame = requestAnimationFrame.bind(globalThis);
  const NativeObserver = MutationObserver;
  const tellEngine = globalThis.cuaTell;
  const desk = {
    /** Others add to this what the browser would now have to draw, or do. */
    report: () => ({}),
    tell: (kind, value) => tellEngine(JSON.stringify({ kind, value })),
    isHidden: false,
    isMuted: false,
  };
  Object.defineProperty(globalThis, "cuaDesk", { value: desk });

  let hasChanged = true;
  const changes = new NativeObserver(() => {
    hasChanged = true;
    changes.disconnect();
  });
  /** Whether the document has changed since this was last asked. */
  const takeChange = () => {
    const answer = hasChanged;
    hasChanged = false;
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    changes.observe(document, all);
    return answer;
  };

  /** Returns whether any were under way. One that never ends stays at its start. */
  const finishAnimations = () => {
    const running = document.getAnimations().filter((each) => each.playState === "running");
    const finite = running.filter((each) =>
      Number.isFinite(each.effect?.getComputedTiming().endTime),
    );
    for (const animation of finite) if (animation.playbackRate) animation.finish();
    return finite.length > 0;
  };

  desk.frame = () => new Promise((resolve) => nativeFrame(() => resolve(null)));

  const turns = new MessageChannel();
  const postTurn = turns.port2.postMessage.bind(turns.port2);
  /** A frame's callbacks run before its layout, and so before what its observers are told. */
  const wholeFrame = async () => {
    await desk.frame();
    await new Promise((resolve) => {
      turns.port1.addEventListener("message", resolve, { once: true });
      turns.port1.start();
      postTurn(null);
    });
  };

  /** Let the page work until the stepped clock is at `until`; in real time, until it is quiet. */
  desk.rest = async (until, { waits = true, pauses = false, draws = false } = {}) => {
    if (draws) await wholeFrame();
    const runtime = globalThis.cuaHub;
    let changed = false;
    let arrived = true;
    let ranTimer = false;
    if (runtime?.advance) {
      changed = takeChange();
      arrived = await runtime.advance(until, () => {
        ranTimer = true;
        return pauses && hasChanged;
      });
    } else if (waits) await runtime?.quiet();
    const animated = finishAnimations();
    changed = takeChange() || changed || animated;
    const shortTimer = runtime?.nextShortTimer?.();
    return { arrived, changed, ranTimer, shortTimer, title: document.title, ...desk.report() };
  };

  /** The text that is inside the viewport and not hidden. */
  desk.text = () => {
    const isInside = (box) =>
      box.width &&
      box.bottom > 0 &&
      box.right > 0 &&
      box.top < innerHeight &&
      box.left < innerWidth;
    const isSeen = (element, boxes) =>
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      [...boxes].some(isInside);
    const parts = [];
    const range = document.createRange();
    const walker = document.createTreeWalker(
      document,
      NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT,
    );
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node instanceof Text) {
        range.selectNode(node);
        if (isSeen(node.parentElement, range.getClientRects())) parts.push(node.data);
      } else if (node.matches("input:not([type=password]), textarea, select")) {
        const value = node.selectedOptions?.[0]?.label ?? node.value;
        if (isSeen(node, node.getClientRects())) parts.push(` ${value} `);
      } else if (node.matches("br") || getComputedStyle(node).display !== "inline") parts.push(" ");
    }
    return parts.join("").replace(/\s+/g, " ").trim();
  };

  /** The start of the page's text, and whether it shows anything to work with. */
  desk.look = () => {
    // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
    const text = (document.body?.innerText ?? "").replace(/\s+/g, " ").trim();
    const some = (selector, test) => [...document.querySelectorAll(selector)].some(test);
    const showsApp =
      text.length >= 20 ||
      some("button, input, textarea, select", (each) => each.checkVisibility()) ||
      some("canvas, img, svg, video", (each) => each.getBoundingClientRect().width > 100);
    return [text.slice(0, 500), showsApp];
  };

  // The window fills the screen, whatever the size of the one that nobody sees.
  Object.assign(globalThis, { outerWidth: screen.width, outerHeight: screen.height });

  // A headless tab is always visible, and always has the focus.
  Object.defineProperties(Document.prototype, {
    hidden: { get: () => desk.isHidden },
    visibilityState: { get: () => (desk.isHidden ? "hidden" : "visible") },
    hasFocus: { value: () => !desk.isHidden },
  });
  desk.setHidden = (isHidden) => {
    if (isHidden === desk.isHidden) return;
    const focused = document.activeElement === document.body ? null : document.activeElement;
    const [own, bubbling] = isHidden ? ["blur", "focusout"] : ["focus", "focusin"];
    desk.isHidden = isHidden;
    focused?.dispatchEvent(new FocusEvent(own));
    focused?.dispatchEvent(new FocusEvent(bubbling, { bubbles: true }));
    dispatchEvent(new FocusEvent(own));
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  };

  // Chromium announces a download a moment after the page has gone quiet.
  globalThis.navigation?.addEventListener("navigate", (event) => {
    if (event.downloadRequest !== null) desk.tell("download", null);
  });

  const sheet = new CSSStyleSheet();
  sheet.replaceSync(":root { caret-animation: manual }");
  document.adoptedStyleSheets.push(sheet);
}
