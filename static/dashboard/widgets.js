/** Small parts that several views share. */

/** @import {Child} from "./dom.js" */
import { element } from "./dom.js";
import { recall, remember } from "./reading.js";

/** @type {Record<string, string>} */
export const FLAG_MEANINGS = {
  seed_destroyed: "The app tried to replace the seed as it loaded.",
  stale_write: "A save from an outdated page was refused.",
  sealed_write: "A page tried to save after the episode was sealed.",
  lost_write: "A page's save could not be stored.",
  not_quiet: "A page was still saving when the state was read.",
};

const ROWS_AT_ONCE = 100;

/**
 * @param {string} text
 * @param {"good" | "warn" | "bad" | "accent" | "plain"} [tone]
 */
export function badge(text, tone = "plain") {
  return element("span", { className: `badge ${tone}`, title: FLAG_MEANINGS[text] ?? "" }, text);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string | undefined} sid */
export function sidName(sid) {
  return sid || "(shared session)";
}

/** @param {number} seconds Unix time */
export function moment(seconds) {
  const date = new Date(seconds * 1000);
  const today = date.toDateString() === new Date().toDateString();
  const day = today ? "" : `${date.toLocaleDateString([], { month: "short", day: "numeric" })} `;
  const text = day + date.toLocaleTimeString([], { hourCycle: "h23" });
  return element("time", { dateTime: date.toISOString(), title: date.toString() }, text);
}

/** @param {string} text */
export function nothing(text) {
  return element("p", "nothing", text);
}

/** @param {Error} error */
export function failure(error) {
  return element("p", { className: "notice bad", role: "alert" }, error.message);
}

/**
 * @param {string} title
 * @param {Child} note
 * @param {...Child} contents
 */
export function card(title, note, ...contents) {
  const header = element("header", "", element("h2", "", title), element("span", "muted", note));
  return element("section", { className: "card", ariaLabel: title }, header, ...contents);
}

/**
 * @param {Child[]} title
 * @param {Child[]} facts
 * @param {Child[]} [actions]
 */
export function heading(title, facts, actions = []) {
  const text = element("div", "", element("h1", "", ...title), element("p", "facts", ...facts));
  return element("header", "heading", text, element("div", "actions", ...actions));
}

/**
 * @param {string} label
 * @param {(text: string) => void} search
 */
export function searchBox(label, search) {
  const box = element("input", { type: "search", placeholder: label, ariaLabel: label });
  box.addEventListener("input", () => search(box.value.trim()));
  return box;
}

/**
 * Append the first rows, and a button for more: a diff or a history can have thousands.
 * @template T
 * @param {string} name under which the number of rows shown is remembered
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => Node} row
 * @param {number} [least] how many rows must be shown
 */
export function inBatches(name, parent, items, row, least = 0) {
  const more = element("button", {
    className: "more",
    onclick: () => showUpTo(shown + ROWS_AT_ONCE),
  });
  let shown = 0;
  /** @param {number} wanted */
  function showUpTo(wanted) {
    // A few last rows are not worth a button.
    const end = items.length - wanted < ROWS_AT_ONCE / 2 ? items.length : wanted;
    for (const item of items.slice(shown, end)) parent.append(row(item));
    shown = end;
    remember(`rows of ${name}`, shown);
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    more.hidden = shown >= items.length;
  }
  showUpTo(Math.max(ROWS_AT_ONCE, least, recall(`rows of ${name}`, 0)));
  return more;
}

/**
 * @template T
 * @param {string} name the class
 * @param {string[]} columns
 * @param {T[]} items
 * @param {(item: T) => (Child | Child[])[]} cells
 */
export function table(name, columns, items, cells) {
  const titles = columns.map((column) => element("th", { scope: "col" }, column));
  const body = element("tbody", "");
  const more = inBatches(name, body, items, (item) =>
    element("tr", "", ...cells(item).map((cell) => element("td", "", ...[cell].flat()))),
  );
  const head = element("thead", "", element("tr", "", ...titles));
  return element("div", "", element("table", name, head, body), more);
}
