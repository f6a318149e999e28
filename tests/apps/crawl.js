// The crawler's eyes in the page: it lists controls, aims at one, and describes the screen.
(() => {
  const ROLES =
    "button link tab option checkbox radio switch menuitem menuitemradio menuitemcheckbox";
  const FIELD = 'input:not([type="checkbox"], [type="radio"]), textarea, [contenteditable="true"]';
  const CONTROL = `button, a[href], input, select, summary, ${FIELD}, [tabindex="0"],
    ${ROLES.split(" ").map((role) => `[role="${role}"]`)}`;
  const OVERLAY = '[role="menu"], [role="dialog"]';
  const SKIPPED = `:disabled, [aria-disabled="true"], [readonly], [data-radix-focus-guard], ${OVERLAY},
    [role="tabpanel"], [href^="mailto:"], [href^="tel:"], [inert] *`;
  const CHOSEN = `[aria-current]:not([aria-current="false"]), [aria-selected="true"],
    [aria-pressed="true"], [aria-checked="true"], [type="radio"]:checked`;
  const INCIDENTAL =
    /\s(id|for|tabindex|aria-(controls|labelledby|describedby|hidden)|data-[\w-]+)="[^"]*"/g;

  let requests = 0;
  let saved = "";
  let sideEffects = 0;
  let found = [];
  const send = window.fetch;
  window.fetch = (resource, init) => {
    if (typeof init?.body === "string") saved = init.body;
    requests += 1;
    return send(resource, init).finally(() => {
      requests -= 1;
    });
  };
  window.print = () => {
    sideEffects += 1;
  };

  const hash = (text) => {
    let sum = 0;
    for (let at = 0; at < text.length; at += 1) sum = (sum * 31 + text.charCodeAt(at)) | 0;
    return sum;
  };
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });

  function nameOf(element) {
    const label =
      document.getElementById(element.getAttribute("aria-labelledby")) ?? element.labels?.[0];
    const content = element.matches(`${FIELD}, select`) ? "" : element.textContent;
    const names = [
      element.ariaLabel,
      label?.firstChild?.textContent,
      label?.textContent,
      content,
      element.title,
      element.placeholder,
    ];
    return (
      names
        .find((name) => name?.trim())
        ?.trim()
        .slice(0, 60) ?? ""
    );
  }

  /** What makes two controls the same one: their place in a repeated row, else their name. */
  function keyOf(element) {
    const role = element.role ?? element.localName;
    const row = element.closest("[data-row]");
    if (row) return `${row.dataset.row} row > ${role} ${all(CONTROL, row).indexOf(element) + 1}`;
    const area = element.closest(`${OVERLAY}, nav, header, aside`);
    const title = area?.role === "dialog" ? ` ${nameOf(area)}` : "";
    const name = nameOf(element).replace(/\d[\d.,]*/g, "#");
    return `${area?.role ?? area?.localName ?? "page"}${title} > ${role} "${name}"`;
  }

  function kindOf(element) {
    if (element.matches("select")) return "select";
    if (element.matches(FIELD)) return element.getAttribute("type") ?? "text";
    return element.ariaRoleDescription ? "draggable" : "click";
  }

  function find() {
    const top = all(OVERLAY).filter(shown).at(-1) ?? document;
    // A row may show its controls only under the pointer.
    const usable = (element) =>
      !element.matches(SKIPPED) && shown(element.closest("[data-row]") ?? element);
    return [
      ...all(CONTROL, top)
        .filter(usable)
        .map((element) => ({ element, key: keyOf(element), kind: kindOf(element) })),
      ...all("[data-context-menu]", top)
        .filter(usable)
        .map((element) => ({
          element,
          key: `right-click on ${element.dataset.row ?? element.className}`,
          kind: "context",
        })),
    ];
  }

  /** A point where a click reaches `element` itself, and no other control inside it. */
  function pointIn(element, kind) {
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const box = element.getBoundingClientRect();
    const reaches = ([x, y]) => {
      const hit = document.elementFromPoint(x, y);
      const owner = hit?.closest(kind === "context" ? "[data-context-menu]" : CONTROL);
      return element.contains(hit) && (owner === element || !element.contains(owner));
    };
    const steps = [0.5, 0.25, 0.75, 0.04, 0.96];
    return steps
      .flatMap((down) =>
        steps.map((across) => [box.x + box.width * across, box.y + box.height * down]),
      )
      .find(reaches);
  }

  function describe() {
    const sid = new URLSearchParams(location.search).get("sid");
    const markup = all("body > div").map((part) => part.innerHTML.replace(INCIDENTAL, ""));
    const values = all("input, select, textarea").map((field) => [field.value, field.checked]);
    const scrolled = all("body div, main, section, ul").reduce(
      (sum, { scrollTop, scrollLeft }) => sum + scrollTop + scrollLeft,
      0,
    );
    const focused = document.activeElement;
    return {
      screen: hash([location.href, markup, values].join().replaceAll(sid, "")),
      state: hash(saved),
      incidental: [sideEffects, scrolled, focused.matches(FIELD) && nameOf(focused)],
    };
  }

  window.crawl = {
    async look() {
      do {
        await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
      } while (requests > 0);
      found = find();
      const controls = found.map(({ element, key, kind }) => ({
        key,
        kind,
        name: nameOf(element),
        chosen: element.matches(CHOSEN),
        in_overlay: element.closest(OVERLAY) !== null,
      }));
      return { ...describe(), controls };
    },

    aim(key) {
      const { element, kind } = found.find((control) => control.key === key) ?? {};
      if (!element?.isConnected) return null;
      window.crawl.target = element;
      const row = element.closest("[data-row]");
      const point = [element, ...(element.labels ?? [])]
        .map((part) => pointIn(part, kind))
        .find(Boolean);
      return { point, hover: !point && row && pointIn(row, "click"), ...describe() };
    },
  };
})();
