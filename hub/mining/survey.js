// Describes every control of the page well enough to name it to a person, and to find it again.
{
  const desk = globalThis.cuaDesk;
  const { all, roleOf, labelOf, takesValue, elementAt, pointOf, tidy } = desk.targets;
  const ROWS = "tr, li, article, [role=row], [role=listitem]";
  const FIELDS = "input:not([type=hidden]), select, textarea, [contenteditable=true]";
  const DEEDS =
    /\b(like|heart|star|bookmark|favou?rite|delete|trash|edit|more|share|retweet|repost|pin|send)\b/;
  const TALLEST_ROW = 320;
  const MOST_TEXTS = 24;

  /** Each element's own text, in the page's order, with that element. */
  function* pieces(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const element = node.parentElement;
      let text = node.data;
      while (node.nextSibling?.nodeType === Node.TEXT_NODE) {
        node = walker.nextNode();
        text += node.data;
      }
      text = tidy(text).toWellFormed();
      const isValue = !element || element.closest("select, textarea");
      if (text && !isValue && element.checkVisibility()) yield [text, element];
    }
  }

  /** What one survey has worked out, by element. */
  let known;
  const once = (name, work) => (element) => {
    if (!known[name].has(element)) known[name].set(element, work(element));
    return known[name].get(element);
  };
  const textsOf = once("texts", (root) =>
    Array.from(pieces(root).take(MOST_TEXTS), ([text]) => text),
  );
  const pathOf = once("paths", (element) => {
    const add = (sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0;
    const above = element.parentElement ? pathOf(element.parentElement) : 0;
    return [...`/${element.localName}`].reduce(add, above);
  });
  /** What scrolls it, or null for the page. */
  const holderOf = once("holders", ({ parentElement: outer }) => {
    if (!outer || outer === document.body) return null;
    const overflows = outer.scrollHeight > outer.clientHeight + 1;
    return overflows && /auto|scroll/.test(getComputedStyle(outer).overflowY)
      ? outer
      : holderOf(outer);
  });

  function kindOf(element) {
    if (element.matches("select")) return "choose";
    if (element.matches("[type=checkbox], [type=radio]") || !takesValue(element)) return "click";
    return element.readOnly ? "click" : "type";
  }

  /** Most forms only put a text before a field, and do not tie the two together. */
  function captionOf(field, value) {
    const hint = ["placeholder", "data-placeholder", "aria-label", "title"]
      .map((name) => tidy(field.getAttribute(name)))
      .find(Boolean);
    let around = field.parentElement;
    for (let up = 0; up < 3 && around?.querySelectorAll(FIELDS).length === 1; up++) {
      const comesFirst = ([text, from]) =>
        /\p{L}/u.test(text) &&
        !field.contains(from) &&
        !from.closest("button") &&
        (from.contains(field) ||
          from.compareDocumentPosition(field) & Node.DOCUMENT_POSITION_FOLLOWING);
      const before = [...pieces(around).take(6).filter(comesFirst)];
      if (before.length) {
        const [text, from] = before.find(([, each]) => each.closest("label")) ?? before[0];
        const gap = field.getBoundingClientRect().top - from.getBoundingClientRect().bottom;
        const isNear = before.length <= 2 && gap < 30 && !from.closest("h1, h2, h3");
        const isCaption = isNear && text.length <= 40 && (value || !hint);
        return from.closest("label") || isCaption ? text : (hint ?? "");
      }
      around = around.parentElement;
    }
    return hint ?? "";
  }

  function iconOf(element, classes) {
    const drawn = [element, ...element.querySelectorAll("svg, i")].slice(0, 3);
    const names = drawn.map((each) => each.getAttribute("class")).join(" ");
    const known = /\b(?:lucide|fa|bi|anticon)-(?!solid|regular)([a-z]+(?:-[a-z]+)*)/.exec(names);
    return known?.[1] ?? DEEDS.exec(`${classes} ${names.replace(/[-_]/g, " ")}`)?.[1] ?? "";
  }

  /** Where to turn the wheel, and how far, to bring it into view. Null if that would not. */
  function scrollTo(element) {
    const box = element.getBoundingClientRect();
    const [x, y] = [box.left + box.width / 2, box.top + Math.min(box.height / 2, 100)];
    if (x < 0 || x >= innerWidth || box.height < 2) return null;
    const holder = holderOf(element);
    const frame = holder?.getBoundingClientRect() ?? { top: 0, bottom: innerHeight };
    const [top, bottom] = [Math.max(frame.top, 0), Math.min(frame.bottom, innerHeight)];
    const middle = (top + bottom) / 2;
    if (bottom <= top || (y > top + 4 && y < bottom - 4)) return null;
    const place = `${Math.floor(x)} ${middle}`;
    known.hits[place] ??= document.elementFromPoint(x, middle);
    const hit = known.hits[place];
    if (!hit || (holder && !holder.contains(hit))) return null;
    for (let over = hit; over && !over.contains(element); over = over.parentElement) {
      if (getComputedStyle(over).position === "fixed") return null;
    }
    return [x, middle, y - middle].map(Math.floor);
  }

  /** A closed drawer may only be moved off the side of the screen. */
  function isStowed(element) {
    const { left, right } = element.getBoundingClientRect();
    return right <= 0 || left >= innerWidth;
  }

  /** Such as "top right", or nothing for the middle of the screen. */
  function regionOf([x, y]) {
    const third = (share, low, high) => (share < 0.3 ? low : share > 0.7 ? high : "");
    return tidy(
      `${third(y / innerHeight, "top", "bottom")} ${third(x / innerWidth, "left", "right")}`,
    );
  }

  function describe(element) {
    const kind = kindOf(element);
    const classes = `${element.getAttribute("class") ?? ""} ${element.dataset.testid ?? ""}`
      .replace(/[-_]/g, " ")
      .toLowerCase();
    const texts = takesValue(element) ? [] : textsOf(element);
    const shown = element.selectedOptions?.[0]?.label ?? element.value ?? element.textContent;
    const value = kind === "click" ? "" : tidy(shown);
    const told = ["aria-label", "title", "alt"].map((name) => element.getAttribute(name));
    const isSwitch = !texts.length && /\b(toggle|switch|checkbox)\b/.test(classes);
    const isBox = element.matches("[type=checkbox], [type=radio]");
    const point = pointOf(element);
    const label = labelOf(element) || (element.readOnly ? captionOf(element, "") : "");
    const options = [...(element.options ?? [])].filter((each) => !each.disabled && each.value);
    return {
      kind,
      role: isSwitch && !element.matches("input") ? "switch" : roleOf(element),
      path: pathOf(element),
      texts,
      caption: label || (kind === "click" ? tidy(told.find(Boolean)) : captionOf(element, value)),
      is_tooltip:
        kind === "click" && !label && !isBox && !texts.some((text) => /\p{L}/u.test(text)),
      icon: kind === "click" ? iconOf(element, classes) : "",
      type: element.type ?? "",
      value,
      options: options.slice(0, 12).map((each) => [tidy(each.label), each.value]),
      is_on: isBox ? element.checked : ({ true: true, false: false }[element.ariaChecked] ?? null),
      href: element.getAttribute("href") ?? "",
      left: Math.floor(element.getBoundingClientRect().left),
      point,
      region: point ? regionOf(point) : "",
      scroll: point ? null : scrollTo(element),
      row: [],
    };
  }

  /** The most that is around a control and has none of its twins in it. */
  function rowOf(element, twins) {
    const own = textsOf(element).filter((text) => /\p{L}/u.test(text)).length;
    let row = element;
    for (let outer = row.parentElement; outer; outer = outer.parentElement) {
      if (twins.some((twin) => twin !== element && outer.contains(twin))) break;
      const isEnough = twins.length === 1 || row.matches(ROWS) || outer.offsetHeight > TALLEST_ROW;
      const worded = textsOf(row).filter((text) => /\p{L}/u.test(text)).length;
      if (isEnough && worded > own + (twins.length === 1 ? 0 : 1)) break;
      row = outer;
    }
    return textsOf(row);
  }

  /** The texts that can be read whole, as they are drawn. */
  function* readable() {
    for (const [text, element] of pieces(document.body)) {
      const box = element.getBoundingClientRect();
      const hit = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
      const isCut = (each) => each.scrollWidth > each.clientWidth + 1 && each.clientWidth > 0;
      if (!hit || !(element.contains(hit) || hit.contains(element))) continue;
      if (box.right > innerWidth || isCut(element) || isCut(element.parentElement)) continue;
      yield getComputedStyle(element).textTransform === "none" ? text : text.toUpperCase();
    }
  }

  /** `hit` is the place among the spots of the one at `point`, or else of the one in focus. */
  desk.survey = ({ point, reads }) => {
    known = { texts: new Map(), paths: new Map(), holders: new Map(), hits: {} };
    const elements = all().filter(
      (each) => !each.disabled && !each.closest("svg g") && !isStowed(each),
    );
    const spots = elements.map((each) => describe(each));
    const nameOf = ({ path, texts, caption, icon }) =>
      `${path} ${caption} ${icon} ${texts.join("").replace(/[\d.,]+[KkM]?/g, "")}`;
    const families = Map.groupBy(spots.keys(), (at) => nameOf(spots[at]));
    for (const family of families.values()) {
      const twins = family.map((at) => elements[at]);
      for (const at of family.slice(0, 60)) {
        const isNameless = !spots[at].caption && !/\p{L}/u.test(spots[at].texts.join(""));
        if (twins.length > 1 || isNameless) spots[at].row = rowOf(elements[at], twins);
      }
    }
    const hit = elements.indexOf(point ? elementAt(...point) : document.activeElement);
    return { spots, hit: hit < 0 ? null : hit, texts: reads ? [...readable()] : [] };
  };
}
