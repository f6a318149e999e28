// The pickers of date, time and colour fields. Dates are kept in UTC, which has no skipped hours.
{
  const { make } = pane;
  const DAY = 86_400_000;
  const two = (number) => `${number}`.padStart(2, "0");
  const count = (length) => [...Array(length).keys()];
  const dayText = (date) => date.toISOString().slice(0, 10);
  const plusDays = (date, days) => new Date(date.getTime() + days * DAY);
  const named = (date, how) => date.toLocaleDateString("en-US", { ...how, timeZone: "UTC" });

  function plusMonths(date, months) {
    const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + months];
    const last = new Date(new Date(0).setUTCFullYear(year, month + 1, 0));
    return plusDays(last, Math.min(0, date.getUTCDate() - last.getUTCDate()));
  }

  function weekText(date) {
    const thursday = plusDays(date, 3 - ((date.getUTCDay() + 6) % 7));
    const year = dayText(thursday).slice(0, 4);
    return `${year}-W${two(Math.floor((thursday - new Date(year)) / DAY / 7) + 1)}`;
  }

  function dateIn(text) {
    const [year, week] = text.split("-W");
    const date = week
      ? plusDays(new Date(`${year}-01-04`), (week - 1) * 7)
      : new Date(text.slice(0, 10));
    return Number.isNaN(date.getTime()) ? null : date;
  }

  /** `pick` is given the text of a day, week or month, and whether that choice is the last. */
  function calendar({ kind, value, min, max, required, today }, pick) {
    const textOf = { week: weekText, month: (date) => dayText(date).slice(0, 7) }[kind] ?? dayText;
    const isAllowed = (date) => {
      const text = textOf(date);
      return (
        !(min && text < min.slice(0, text.length)) && !(max && text > max.slice(0, text.length))
      );
    };
    let chosen =
      dateIn(value) ??
      [today, min, max].map(dateIn).find((d) => d && isAllowed(d)) ??
      dateIn(today);
    let shown = chosen;
    let showsMonths = kind === "month";
    const box = make("div");

    const choose = (date, isLast) => {
      if (!isAllowed(date)) return;
      chosen = shown = date;
      pick(textOf(date), isLast);
      draw();
    };
    const show = (date, months) => {
      [shown, showsMonths] = [date, months || kind === "month"];
      draw();
    };
    const cell = (label, classes, onclick) =>
      make(["div", ...classes].join("."), { onclick }, label);
    const standing = (date) => [
      textOf(date) === textOf(chosen) ? "marked" : "",
      isAllowed(date) ? "" : "disabled",
    ];

    function days() {
      const first = plusDays(shown, 1 - shown.getUTCDate());
      const start = plusDays(first, -((first.getUTCDay() + (kind === "week" ? 6 : 0)) % 7));
      const dates = count(42).map((step) => plusDays(start, step));
      const heads = dates
        .slice(0, 7)
        .map((date) => make("div", {}, named(date, { weekday: "short" }).slice(0, 2)));
      const cells = dates.map((date) => {
        const isOther = date.getUTCMonth() !== shown.getUTCMonth();
        const classes = [
          ...standing(date),
          isOther ? "other" : "",
          today.startsWith(dayText(date)) ? "today" : "",
        ];
        return cell(date.getUTCDate(), classes, () => choose(date, true));
      });
      return make("div.grid", {}, ...heads, ...cells);
    }
    function months() {
      const cells = count(12).map((month) => {
        const date = plusMonths(shown, month - shown.getUTCMonth());
        const label = named(date, { month: "short" });
        if (kind === "month") return cell(label, standing(date), () => choose(date, true));
        return cell(label, [], () => show(date, false));
      });
      return make("div.grid.months", {}, ...cells);
    }
    function draw() {
      const button = (selector, label, onclick) => make(selector, { onclick, tabIndex: -1 }, label);
      const title = named(
        shown,
        showsMonths ? { year: "numeric" } : { month: "long", year: "numeric" },
      );
      const turn = (way) => () =>
        show(plusMonths(shown, way * (showsMonths ? 12 : 1)), showsMonths);
      const gap = () => make("span.grow");
      const head = [
        button("button", `${title} ▾`, () => show(shown, !showsMonths)),
        gap(),
        button("button", "↑", turn(-1)),
        button("button", "↓", turn(1)),
      ];
      const present = { week: "This week", month: "This month" }[kind] ?? "Today";
      const foot = [
        required ? "" : button("button.link", "Clear", () => pane.close("")),
        gap(),
        button("button.link", present, () => choose(dateIn(today), true)),
      ];
      box.replaceChildren(
        make("div.row", {}, ...head),
        showsMonths ? months() : days(),
        make("div.row", {}, ...foot),
      );
    }
    draw();

    const onKey = ({ key }) => {
      const across = { ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0;
      const down = { ArrowUp: -1, ArrowDown: 1 }[key] ?? 0;
      const pages = { PageUp: -1, PageDown: 1 }[key] ?? 0;
      if (!across && !down && !pages) return false;
      if (kind === "month") choose(plusMonths(chosen, across + 4 * down + 12 * pages), false);
      else
        choose(
          plusDays(plusMonths(chosen, pages), across * (kind === "week" ? 7 : 1) + 7 * down),
          false,
        );
      return true;
    };
    return { box, onKey, text: () => textOf(chosen) };
  }

  /** Columns of hours, minutes and AM or PM. */
  function clockFace(time, step, pick) {
    const [hours, minutes] = time.split(":").map(Number);
    const every = step >= 60 && 3600 % step === 0 ? step / 60 : 1;
    const columns = [
      { labels: count(12).map((hour) => two(hour || 12)), at: hours % 12 },
      { labels: count(60 / every).map((n) => two(n * every)), at: Math.floor(minutes / every) },
      { labels: ["AM", "PM"], at: Number(hours >= 12) },
    ];
    let active = 0;
    const text = () => `${two(columns[0].at + 12 * columns[2].at)}:${two(columns[1].at * every)}`;
    const set = (column, at) => {
      active = column;
      lists[column].querySelector(".marked").classList.remove("marked");
      columns[column].at = at;
      lists[column].children[at].classList.add("marked");
      pane.reveal();
      pick();
    };
    const lists = columns.map(({ labels, at }, column) => {
      const item = (label, row) =>
        make(`div.item.${row === at ? "marked" : ""}`, { onclick: () => set(column, row) }, label);
      return make("div.list", {}, ...labels.map(item));
    });
    const onKey = ({ key }) => {
      const { labels, at } = columns[active];
      const down = { ArrowUp: -1, ArrowDown: 1 }[key];
      if (down) set(active, (at + down + labels.length) % labels.length);
      else
        active = Math.max(
          0,
          Math.min(2, active + ({ ArrowLeft: -1, ArrowRight: 1, Tab: 1 }[key] ?? 0)),
        );
      return true;
    };
    return { lists, onKey, text };
  }

  /** As in Chromium, the field follows each choice, and Escape first takes them back. */
  function picker(what, parts, text, onKey) {
    pane.cancelValue = what.value;
    pane.onKey = (event) => (event.key === "Enter" ? pane.close(text()) : onKey(event));
    return make("div.picker", {}, ...parts);
  }

  pane.kinds.date = (what) => {
    const dates = calendar(what, (text, isLast) => (isLast ? pane.close(text) : pane.choose(text)));
    return picker(what, [dates.box], dates.text, dates.onKey);
  };
  pane.kinds.week = pane.kinds.date;
  pane.kinds.month = pane.kinds.date;

  pane.kinds.time = (what) => {
    const face = clockFace(what.value || what.today.slice(11), what.step, () =>
      pane.choose(face.text()),
    );
    return picker(what, face.lists, face.text, face.onKey);
  };

  pane.kinds["datetime-local"] = (what) => {
    const text = () => `${dates.text()}T${face.text()}`;
    const choose = () => pane.choose(text());
    const dates = calendar(what, choose);
    const face = clockFace((what.value || what.today).slice(11), what.step, choose);
    return picker(what, [dates.box, ...face.lists], text, dates.onKey);
  };

  pane.kinds.color = (what) => {
    const text = () =>
      /^#?[0-9a-f]{6}$/i.test(field.value) ? field.value.replace(/^#?/, "#") : undefined;
    const field = make("input", {
      value: what.value,
      autofocus: true,
      oninput: () => pane.choose(text()),
    });
    const canvas = make("canvas").getContext("2d");
    const swatches = count(12 * 8).map((at) => {
      const [column, row] = [at % 12, Math.floor(at / 12)];
      const grey = `hsl(0 0% ${(100 * column) / 11}%)`;
      canvas.fillStyle = row ? `hsl(${30 * column} 100% ${10 + 10 * row}%)` : grey;
      const colour = canvas.fillStyle;
      const onclick = () => pane.choose(Object.assign(field, { value: colour }).value);
      return make("div", { style: `background: ${colour}`, onclick });
    });
    const parts = [make("div", {}, make("div.swatches", {}, ...swatches), field)];
    return picker(what, parts, text, () => false);
  };
}
