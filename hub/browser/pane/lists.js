// A select's list, a field's suggestions, and the context menu.
{
  const { make } = pane;
  const PAGE = 18;

  pane.kinds.list = ({ kind, items, place }) => {
    const usable = items.filter((item) => !item.disabled);
    let at = usable.findIndex((item) => item.chosen);
    let typed = "";

    const mark = (index) => {
      at = index;
      items.forEach((item, row) => {
        rows[row].classList.toggle("marked", item === usable[at]);
      });
    };
    const rows = items.map((item) => {
      const classes = ["heading", "indented", "disabled"].filter((name) => item[name]);
      const input = {
        onmousemove: () => mark(usable.indexOf(item)),
        onclick: () => pane.close(item.value),
      };
      return make(["div.item", ...classes].join("."), item.disabled ? {} : input, item.label);
    });
    mark(at);

    const startingWith = (text, from) =>
      [...usable.keys()]
        .map((step) => (from + step) % usable.length)
        .find((index) => usable[index].label.trim().toLowerCase().startsWith(text));
    /** As Chromium does: letters spell a label, and a repeated one goes through its labels. */
    const spelt = (letter) => {
      const longer =
        typed && typed !== letter ? startingWith(typed + letter, Math.max(at, 0)) : undefined;
      typed = longer === undefined ? letter : typed + letter;
      return longer ?? startingWith(letter, at + 1);
    };

    pane.onKey = ({ key }) => {
      if (key === "Enter" || key === "Tab" || (key === " " && !typed)) {
        return pane.close(usable[at]?.value);
      }
      const moves = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + PAGE, PageUp: at - PAGE };
      const next =
        key.length === 1 ? spelt(key.toLowerCase()) : { ...moves, Home: 0, End: Infinity }[key];
      if (next === undefined || !usable.length) return false;
      mark(Math.max(0, Math.min(next, usable.length - 1)));
      pane.reveal();
      return true;
    };
    if (kind === "suggestions") {
      pane.takesKey = (key) =>
        ["ArrowDown", "ArrowUp", "Escape"].includes(key) || (key === "Enter" && at >= 0);
    }
    return make("div.list", { style: `min-width: ${place.width}px` }, ...rows);
  };
  pane.kinds.suggestions = pane.kinds.list;
  pane.kinds.menu = pane.kinds.list;
}
