// The page's dialogs, the file chooser, printing, and the find bar.
{
  const { make } = pane;

  /** `accept` is for the main button and for Enter. With no `cancel`, there is only that button. */
  function dialog({ title, body, main, cancel = "Cancel", accept, top = "0" }) {
    const hasField = body.some((part) => part.matches("input"));
    const buttons = [make("button.main", { onclick: accept, autofocus: !hasField }, main)];
    if (cancel) buttons.unshift(make("button", { onclick: () => pane.close() }, cancel));
    pane.onKey = ({ key, target }) => {
      if (key === "Enter" && !target.matches("button")) accept();
      return false;
    };
    const style = `top: ${top}; left: max(0px, 50vw - 224px)`;
    return make(
      "div.dialog",
      { style },
      make("h1", {}, title),
      ...body,
      make("div.row.end", {}, ...buttons),
    );
  }

  pane.kinds.dialog = ({ type, message, defaultPrompt = "" }) => {
    const field = make("input", { value: defaultPrompt, autofocus: true });
    const isLeaving = type === "beforeunload";
    const text = make("p", {}, isLeaving ? "Changes you made may not be saved." : message);
    return dialog({
      title: isLeaving ? "Leave site?" : "This page says",
      body: type === "prompt" ? [text, field] : [text],
      main: isLeaving ? "Leave" : "OK",
      cancel: type === "alert" ? "" : "Cancel",
      accept: () => pane.close(field.value),
    });
  };

  pane.kinds.print = () =>
    dialog({
      title: "Print",
      body: [make("p", {}, "Destination: Save as PDF, in Downloads")],
      main: "Save",
      accept: () => pane.close(true),
    });

  /** `entries` are the paths in the home folder; a folder's ends with a slash. */
  pane.kinds.files = ({ entries, multiple, home }) => {
    let [folder, inside, marked, anchor] = ["", [], [], 0];
    const where = make("b.grow");
    const list = make("div.list");
    const field = make("input", { placeholder: "File name or path", autofocus: true });

    const mark = (paths) => {
      marked = paths;
      inside.forEach((path, row) => {
        list.children[row].classList.toggle("marked", marked.includes(path));
      });
    };
    const pick = (row, { ctrlKey, shiftKey }) => {
      const path = inside[row];
      field.value = "";
      field.focus();
      if (multiple && shiftKey) {
        return mark(inside.slice(Math.min(anchor, row), Math.max(anchor, row) + 1));
      }
      anchor = row;
      if (!multiple || !ctrlKey) return mark([path]);
      mark(marked.includes(path) ? marked.filter((each) => each !== path) : [...marked, path]);
    };
    const enter = (path) => {
      [folder, marked, anchor, field.value] = [path, [], -1, ""];
      inside = entries.filter(
        (each) => each.startsWith(folder) && /^[^/]+\/?$/.test(each.slice(folder.length)),
      );
      where.textContent = `${home}/${folder}`;
      const rows = inside.map((each, row) =>
        make(
          "div.item",
          { onclick: (event) => pick(row, event), ondblclick: accept },
          each.slice(folder.length),
        ),
      );
      list.replaceChildren(...(rows.length ? rows : [make("div.item.other", {}, "No files")]));
    };
    function accept() {
      const typed = field.value.trim();
      const rooted = typed.replace(new RegExp(`^(~|${home})(/|$)`), "");
      const path = rooted === typed ? folder + typed : rooted;
      const wanted = typed
        ? ["", ...entries].filter((each) => each === path || each === `${path}/`)
        : marked;
      const files = wanted.filter((each) => each && !each.endsWith("/"));
      if (files.length) pane.close(files);
      else if (wanted.length) enter(wanted[0]);
      else if (typed) where.textContent = `There is no ${typed}`;
    }
    enter("");

    const up = make("button", { onclick: () => enter(folder.replace(/[^/]*\/$/, "")) }, "↑ Up");
    const title = multiple ? "Open files" : "Open file";
    const body = [make("div.row", {}, up, where), list, field];
    const panel = dialog({ title, body, main: "Open", accept, top: "6vh" });
    const onEnter = pane.onKey;
    pane.onKey = (event) => {
      const row = anchor + { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!inside[row]) return onEnter(event);
      pick(row, {});
      pane.reveal();
      return true;
    };
    return panel;
  };

  pane.kinds.find = () => {
    const search = (backwards, again) => pane.choose({ text: field.value, backwards, again });
    const field = make("input", {
      placeholder: "Find",
      autofocus: true,
      oninput: () => search(false, false),
    });
    pane.onKey = ({ key, shiftKey }) => key === "Enter" && search(shiftKey, true);
    const buttons = [
      make("button", { onclick: () => search(true, true) }, "↑"),
      make("button", { onclick: () => search(false, true) }, "↓"),
      make("button", { onclick: () => pane.close() }, "×"),
    ];
    return make("div.find.row", { style: "top: 0; right: 24px" }, field, ...buttons);
  };
}
