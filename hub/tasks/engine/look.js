// Waits until the page has saved, then gives its text and whether it shows an app.
(async () => {
  // A wheel event, for one, reaches the page with the next frame. A hidden tab has no frames.
  if (!document.hidden) await new Promise((resolve) => requestAnimationFrame(resolve));
  await globalThis.cuaHub?.quiet();
  // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
  const text = (document.body?.innerText ?? "").replace(/\s+/g, " ").trim();
  const all = (selector) => [...document.querySelectorAll(selector)];
  const hasControl = all("button, input, textarea, select").some((each) => each.checkVisibility());
  const isDrawn = all("canvas, img, svg, video").some(
    (each) => each.getBoundingClientRect().width > 100,
  );
  return [text.slice(0, 500), text.length >= 20 || hasControl || isDrawn];
})();
