// What every kind of pane shares. The scripts in this folder are joined, with this one first.

const backdrop = document.body.appendChild(new Image());
let panel = null;
let choices = [];

globalThis.pane = {
  /** By kind, a function that is given what to show, and returns its panel. */
  kinds: {},
  /** Given a key that goes down. It returns true if it has used it. */
  onKey: () => false,
  takesKey: () => true,
  /** The value that Escape goes back to. */
  cancelValue: undefined,

  show(what) {
    panel?.remove();
    choices = [];
    Object.assign(pane, { onKey: () => false, takesKey: () => true, cancelValue: undefined });
    panel = pane.kinds[what.kind](what);
    panel.classList.add("panel");
    document.body.append(panel);
    if (what.place) placeBeside(what.place);
    pane.reveal();
    const first = panel.querySelector("[autofocus]");
    first?.focus();
    first?.select?.();
  },
  covers: (x, y) => panel.contains(document.elementFromPoint(x, y)),
  takeChoices: () => choices.splice(0),
  setBackdrop: (url) => Object.assign(backdrop, { src: url }).decode(),

  choose: (value) => choices.push({ value }),
  close: (value) => choices.push({ value, closes: true }),

  /** Scroll each list to its marked item. */
  reveal() {
    for (const item of panel.querySelectorAll(".list .marked")) {
      item.scrollIntoView({ block: "nearest" });
    }
  },
  /** `make("div.list", {onclick}, ...children)`. Text stays text. */
  make(selector, properties, ...children) {
    const [tag, ...classes] = selector.split(".");
    const element = Object.assign(document.createElement(tag), properties);
    element.classList.add(...classes.filter(Boolean));
    element.append(...children);
    return element;
  },
};

/** Below its control, or above where there is more room. */
function placeBeside({ left, top, bottom }) {
  const isBelow = bottom + panel.offsetHeight <= innerHeight || innerHeight - bottom >= top;
  const room = isBelow ? innerHeight - bottom : top;
  if (panel.matches(".list")) panel.style.maxHeight = `${Math.min(400, Math.max(room, 46))}px`;
  const within = (start, size, whole) => `${Math.max(0, Math.min(start, whole - size))}px`;
  const { offsetWidth: width, offsetHeight: height } = panel;
  panel.style.left = within(left, width, innerWidth);
  panel.style.top = within(isBelow ? bottom : top - height, height, innerHeight);
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape") pane.close(pane.cancelValue);
  else if (pane.onKey(event)) event.preventDefault();
});
