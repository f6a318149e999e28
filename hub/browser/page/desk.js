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

  // What is asked of the document leaves out its shadow roots, so they are noted as they are made.
  const shadows = new Set();
  const noteShadow = (root) => {
    shadows.add(new WeakRef(root));
    shadowOf.set(root.host, root);
    // By then the page has given it its own styles.
    queueMicrotask(() => desk.onShadow?.(root));
    return root;
  };
  const shadowOf = new WeakMap();
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply: (original, host, args) => noteShadow(original.apply(host, args)),
  });
  const noteDeclared = (root) => {
    for (const host of root.querySelectorAll("*")) {
      if (host.shadowRoot && !shadowOf.has(host)) noteDeclared(noteShadow(host.shadowRoot));
    }
  };
  addEventListener("DOMContentLoaded", () => noteDeclared(document));
  /** The document, and the shadow roots that are in it. */
  desk.roots = () => {
    for (const each of shadows) if (!each.deref()) shadows.delete(each);
    return [document, ...[...shadows].map((each) => each.deref()).filter((r) => r?.isConnected)];
  };
  desk.all = (selector) => desk.roots().flatMap((root) => [...root.querySelectorAll(selector)]);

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
    for (const root of desk.roots()) changes.observe(root, all);
    return answer;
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

  /** In a sandboxed frame no callback may ever run, so nothing can be waited for. */
  const runsScripts = () => {
    const [probe, heard] = [new EventTarget(), []];
    probe.addEventListener("probe", () => heard.push(true));
    probe.dispatchEvent(new Event("probe"));
    return heard.length > 0;
  };

  /**
   * Let the page work until the stepped clock is at `until`; in real time, until it is quiet.
   * With `animates`, the clock then goes on to the end of the animations that scripts draw.
   */
  desk.rest = async (until, { waits, pauses, draws, animates }) => {
    if (draws) await wholeFrame();
    const runtime = globalThis === top || runsScripts() ? globalThis.cuaHub : undefined;
    let changed = false;
    let arrived = true;
    let ranTimer = false;
    if (runtime?.advance) {
      changed = takeChange();
      arrived = await runtime.advance(until, () => {
        ranTimer = true;
        return pauses && hasChanged;
      });
      if (animates) await runtime.finishAnimations();
    } else if (waits) await runtime?.quiet();
    const clocks = runtime?.readClocks?.();
    const animated = desk.playAnimations(clocks?.timerTime ?? until);
    return {
      arrived,
      changed: takeChange() || changed || animated,
      ranTimer,
      shortTimer: runtime?.nextShortTimer?.(),
      isAnimating: runtime?.isAnimating?.(),
      now: clocks?.now,
      title: document.title,
      ...desk.report(),
    };
  };

  desk.isOnScreen = (box) =>
    box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;

  /** Each piece of text that is not hidden and has a box that passes `test`, with its element. */
  desk.texts = function* (test, isWanted = () => true, root = document) {
    const isSeen = (element, boxes) =>
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      [...boxes].some((box) => box.width && test(box));
    const range = document.createRange();
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node.nodeType === Node.TEXT_NODE) {
        const element = node.parentElement ?? root.host;
        if (!isWanted(node.data)) continue;
        range.selectNode(node);
        if (isSeen(element, range.getClientRects())) yield [node.data, element];
      } else if (node.matches("input:not([type=password]), textarea, select")) {
        const value = node.selectedOptions?.[0]?.label ?? node.value;
        if (isSeen(node, node.getClientRects())) yield [` ${value} `, node];
      } else if (isWanted(" ")) {
        if (node.matches("br") || getComputedStyle(node).display !== "inline") yield [" ", node];
      }
      if (shadowOf.has(node)) yield* desk.texts(test, isWanted, shadowOf.get(node));
    }
  };

  const joined = (texts) =>
    Array.from(texts, ([text]) => text)
      .join("")
      .replace(/\s+/g, " ")
      .trim();
  /** The text that is inside the viewport and not hidden. */
  desk.text = () => joined(desk.texts(desk.isOnScreen));

  /** The start of the page's text, and whether it shows anything to work with. */
  desk.look = () => {
    // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
    const text = (document.body?.innerText ?? "").replace(/\s+/g, " ").trim() || desk.text();
    const isLarge = (each) => each.getBoundingClientRect().width > 100;
    const showsApp =
      text.length >= 20 ||
      desk.all("button, input, textarea, select").some((each) => each.checkVisibility()) ||
      desk.all("canvas, img, svg, video, iframe").some(isLarge);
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
