// What a person can click or type into, and what the screen calls it.
if (!globalThis.cuaDesk.targets) {
  const desk = globalThis.cuaDesk;
  const ROLES = (
    "button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio " +
    "searchbox slider spinbutton switch tab textbox treeitem"
  ).split(" ");
  const BY_TAG = { button: "button", summary: "button", select: "combobox", textarea: "textbox" };
  const BY_TYPE = {
    checkbox: "checkbox",
    radio: "radio",
    range: "slider",
    number: "spinbutton",
    search: "searchbox",
    ...Object.fromEntries(
      ["button", "submit", "reset", "image", "file", "color"].map((type) => [type, "button"]),
    ),
  };
  const LONGEST_NAME = 120;

  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const parentOf = (element) => element.parentElement ?? element.getRootNode().host;
  const points = (element) => Boolean(element) && getComputedStyle(element).cursor === "pointer";

  /** Null for an element that is no control. */
  function roleOf(element) {
    const { localName: tag } = element;
    if (ROLES.includes(element.getAttribute("role"))) return element.getAttribute("role");
    if (tag === "input") return BY_TYPE[element.type] ?? "textbox";
    if (tag === "a" && element.hasAttribute("href")) return "link";
    if (BY_TAG[tag]) return BY_TAG[tag];
    if (element.isContentEditable) return parentOf(element)?.isContentEditable ? null : "textbox";
    if (tag === "label" && element.control?.checkVisibility({ opacityProperty: true })) return null;
    // React gives `onclick` to each element that it handles clicks for, and to its own root.
    const isRoot = tag === "html" || tag === "body" || element.parentElement === document.body;
    if (element.onclick && !isRoot) return "generic";
    return points(element) && !points(parentOf(element)) ? "generic" : null;
  }

  const takesValue = (element) =>
    element.isContentEditable ||
    element.matches("select, textarea, input:not([type=button], [type=submit], [type=reset])");

  /** A label may hold its field, whose options or value are not part of it. */
  function labelOf(element) {
    const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const labels = [...ids.map((id) => document.getElementById(id)), ...(element.labels ?? [])];
    const always = () => true;
    const texts = labels.filter(Boolean).flatMap((label) => [...desk.texts(always, always, label)]);
    return tidy(texts.map(([text, from]) => (takesValue(from) ? " " : text)).join(""));
  }

  function nameOf(element) {
    const attribute = (name) => tidy(element.getAttribute(name));
    // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
    const own = () => (takesValue(element) ? "" : tidy(element.innerText || element.value));
    const picture = () => element.querySelector("[alt], [aria-label], [title]");
    const name =
      attribute("aria-label") ||
      labelOf(element) ||
      own() ||
      ["title", "placeholder", "data-placeholder", "alt"].map(attribute).find(Boolean) ||
      ["alt", "aria-label", "title"].map((each) => picture()?.getAttribute(each)).find(Boolean);
    return tidy(name).slice(0, LONGEST_NAME).toWellFormed();
  }

  /** The innermost control that a click at this point goes to. */
  function elementAt(x, y) {
    let element = document.elementFromPoint(x, y);
    while (element?.shadowRoot) {
      const inner = element.shadowRoot.elementFromPoint(x, y);
      if (!inner || inner === element) break;
      element = inner;
    }
    for (; element; element = parentOf(element)) {
      if (roleOf(element)) return element;
      if (element.localName === "label" && element.control) return element.control;
    }
    return null;
  }

  /** The part of it that is on the screen, as left, top, right and bottom. */
  function boxOf(element) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const across = (x) => Math.max(0, Math.min(x, innerWidth));
    const down = (y) => Math.max(0, Math.min(y, innerHeight));
    return [across(left), down(top), across(right), down(bottom)];
  }

  /** A point at which a click goes to it, and not to what covers it or lies inside it. */
  function pointOf(element) {
    const [left, top, right, bottom] = boxOf(element);
    if (right - left < 2 || bottom - top < 2) return null;
    for (const [across, down] of [
      [0.5, 0.5],
      [0.25, 0.5],
      [0.75, 0.5],
      [0.5, 0.15],
    ]) {
      const point = [left + (right - left) * across, top + (bottom - top) * down].map(Math.floor);
      if (elementAt(...point) === element) return point;
    }
    return null;
  }

  const all = () =>
    desk
      .all("*")
      .filter((each) => each.checkVisibility({ visibilityProperty: true }) && roleOf(each));
  const described = (each) => ({ role: roleOf(each), name: nameOf(each), box: boxOf(each) });

  desk.targets = { all, roleOf, nameOf, labelOf, takesValue, elementAt, pointOf, tidy };
  desk.targets.visible = () =>
    all()
      .filter((each) => each.checkVisibility({ opacityProperty: true }) && pointOf(each))
      .map(described);
  /** A list of none or one. */
  desk.targets.at = (x, y) => {
    const hit = elementAt(x, y);
    if (!hit) return [];
    const { role, name, box } = described(hit);
    const isNamesake = (each) => each !== hit && roleOf(each) === role && nameOf(each) === name;
    const others = desk.all(hit.localName).filter((each) => isNamesake(each) && pointOf(each));
    return [{ role, name, box, namesakes: others.length }];
  };
}
