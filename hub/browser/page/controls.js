// Notices what a desktop Chromium would now draw over the page, and carries out what is chosen there.
{
  const desk = globalThis.cuaDesk;
  const last = {};
  const targets = new WeakMap();
  let wantsPrint = false;
  /** The form control whose list or picker is shown. */
  let control = null;
  let suggestsFor = null;
  let notice = null;

  const note = (event) => {
    if (!event.isTrusted) return;
    if (desk.isMuted) event.stopImmediatePropagation();
    else {
      last[event.type] = event;
      // Once it is over, an event no longer says where in a shadow root it was.
      targets.set(event, event.composedPath()[0]);
    }
  };
  for (const type of ["keydown", "keyup", "contextmenu", "dragstart", "mousemove", "invalid"]) {
    addEventListener(type, note, true);
  }
  const noteSuggesting = (event) => {
    const asks = event.type !== "keydown" || event.key === "ArrowDown";
    const [field] = event.composedPath();
    if (event.isTrusted && asks && field.list) suggestsFor = field;
  };
  for (const type of ["click", "input", "keydown"]) addEventListener(type, noteSuggesting, true);
  globalThis.print = () => {
    wantsPrint = true;
  };

  /** The last event of that type, unless the page took it for itself. Asking forgets it. */
  const leftToBrowser = (type) => {
    const event = last[type];
    last[type] = null;
    return event && !event.defaultPrevented ? event : null;
  };

  const placeOf = (element) => {
    const { left, top, bottom, width } = element.getBoundingClientRect();
    return { left, top, bottom, width };
  };

  function listOf(select) {
    const items = [];
    for (const element of select.querySelectorAll("optgroup, option")) {
      if (element.hidden || getComputedStyle(element).display === "none") continue;
      const isGroup = element.matches("optgroup");
      items.push({
        label: element.label,
        value: element.index,
        heading: isGroup,
        indented: element.parentElement.matches("optgroup"),
        disabled: isGroup || element.matches(":disabled"),
        chosen: element.selected,
      });
    }
    return { kind: "list", items, place: placeOf(select) };
  }

  function suggestionsOf(input) {
    const typed = input.value.toLowerCase();
    const items = [...(input.list?.options ?? [])]
      .filter((option) => !option.disabled && option.value)
      .filter((option) => `${option.value}\n${option.label}`.toLowerCase().includes(typed))
      .map(({ value, label }) => ({
        value,
        label: label && label !== value ? `${value}  ${label}` : value,
      }));
    return items.length ? { kind: "suggestions", items, place: placeOf(input) } : null;
  }

  function menuOf(event) {
    const target = targets.get(event);
    const link = target.closest?.("a[href]")?.href;
    const isEditable = target.isContentEditable || target.matches?.(":read-write");
    const hasSelection = Boolean(`${getSelection()}`);
    let entries = { back: "Back", forward: "Forward", reload: "Reload", print: "Print…" };
    if (isEditable) {
      entries = {
        undo: "Undo",
        redo: "Redo",
        cut: "Cut",
        copy: "Copy",
        paste: "Paste",
        selectAll: "Select all",
      };
    } else if (typeof link === "string") {
      entries = { newTab: "Open link in new tab", copyLink: "Copy link address" };
    } else if (hasSelection) entries = { copy: "Copy", print: "Print…" };
    const items = Object.entries(entries).map(([value, label]) => {
      return { value, label, disabled: !hasSelection && (value === "cut" || value === "copy") };
    });
    const { clientX: left, clientY: top } = event;
    return { kind: "menu", items, link, place: { left, top, bottom: top, width: 200 } };
  }

  function wantedPane() {
    const menu = leftToBrowser("contextmenu");
    const suggesting = suggestsFor;
    suggestsFor = null;
    // A select that the page has styled draws its own list.
    const open = desk
      .all("select:open, input:open")
      .find((each) => getComputedStyle(each).appearance !== "base-select");
    if (open) {
      control = open;
      if (open.matches("select")) return { ...listOf(open), native: true };
      const { type, value, min, max, step, required } = open;
      const today = new Date().toLocaleString("sv").replace(" ", "T");
      return {
        kind: type,
        value,
        min,
        max,
        step,
        required,
        today,
        place: placeOf(open),
        native: true,
      };
    }
    if (suggesting && suggesting === suggesting.getRootNode().activeElement) {
      control = suggesting;
      return suggestionsOf(suggesting);
    }
    if (!wantsPrint) return menu && menuOf(menu);
    wantsPrint = false;
    return { kind: "print" };
  }

  desk.report = () => ({
    pane: wantedPane(),
    showsBubble: Boolean(leftToBrowser("invalid")),
    hasControl: Boolean(control?.isConnected),
    keyIsFree: Boolean(leftToBrowser("keydown")),
    dragging: Boolean(leftToBrowser("dragstart")),
  });

  /** Give the control a value as the browser does, past any setter that a framework has added. */
  desk.choose = (value) => {
    const name = control.matches("select") ? "selectedIndex" : "value";
    if (control[name] === value) return;
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(control), name).set.call(control, value);
    for (const type of ["input", "change"]) {
      control.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
    }
  };

  /** Something that takes no input, such as a tooltip. With no text, there is none. */
  desk.notify = (text, where) => {
    notice?.remove();
    notice = text ? document.createElement("cua-notice") : null;
    if (!notice) return;
    notice.attachShadow({ mode: "closed" }).append(text);
    notice.popover = "manual";
    notice.style.cssText = `all: initial; position: fixed; max-width: 400px; padding: 4px 8px;
      font: 12px sans-serif; color: #1f1f1f; background: #fff; border: 1px solid #888;
      box-shadow: 0 2px 6px #0004; white-space: pre-wrap; pointer-events: none; ${where}`;
    document.documentElement.append(notice);
    notice.showPopover();
  };

  desk.showTooltip = () => {
    const { clientX: x = -1, clientY: y = -1 } = last.mousemove ?? {};
    let text = null;
    for (let at = document.elementFromPoint(x, y); at && text === null; at = at.parentElement) {
      const drawn = at instanceof SVGElement ? at.querySelector(":scope > title") : null;
      text = drawn?.textContent ?? at.getAttribute("title");
    }
    const across = x < innerWidth - 200 ? `left: ${x + 10}px` : `right: ${innerWidth - x}px`;
    const down = y < innerHeight - 60 ? `top: ${y + 18}px` : `bottom: ${innerHeight - y + 4}px`;
    desk.notify(text?.trim(), `${across}; ${down}`);
  };
}
