/** A diff as a table: each path, with the old value beside the new. */

/** @import {Change, Diff} from "./types.js" */
import { element, fill } from "./dom.js";
import { recall, remember } from "./reading.js";
import { nothing, table } from "./widgets.js";

const PREVIEW_LENGTH = 600;
const CONTEXT_LENGTH = 120;

/** @param {unknown} value */
export function asText(value) {
  return JSON.stringify(value, null, 2) ?? "";
}

/**
 * How much of their start and of their end two texts share, in whole words.
 * @param {string} one
 * @param {string} other
 * @returns {[number, number]}
 */
function sharedEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && one[head] === other[head]) head++;
  while (head && !/[\s"]/.test(one.charAt(head - 1))) head--;
  while (tail < most - head && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  while (tail && !/[\s"]/.test(one.charAt(one.length - tail))) tail--;
  return [head, tail];
}

/**
 * A long text is cut down to the part that changed, with a button for the rest.
 * @param {string} path
 * @param {string} text
 * @param {string} side the class
 * @param {[number, number]} [shared] the lengths of its unchanged start and end
 */
export function valueBox(path, text, side, [head, tail] = [0, 0]) {
  const box = element("pre", side);
  const opened = `all of ${side} ${path}`;
  function showAll() {
    remember(opened, true);
    show(0, text.length);
  }
  /**
   * @param {number} start
   * @param {number} end
   */
  function show(start, end) {
    const changeEnd = Math.min(text.length - tail, end);
    const changed = text.slice(head, changeEnd);
    const all = element("button", { className: "more", onclick: showAll });
    all.textContent = `Show all ${text.length.toLocaleString("en")} characters`;
    fill(
      box,
      start > 0 && "…",
      text.slice(start, head),
      head + tail > 2 && changed ? element("mark", "", changed) : changed,
      text.slice(changeEnd, end),
      end < text.length && "…",
      (start > 0 || end < text.length) && all,
    );
  }
  const start = text.length > PREVIEW_LENGTH ? Math.max(0, head - CONTEXT_LENGTH) : 0;
  if (recall(opened, false)) showAll();
  else show(start, start + PREVIEW_LENGTH);
  return box;
}

/** @param {[string, Change]} entry */
function cells([path, change]) {
  const [old, now] = [asText(change.old), asText(change.new)];
  const shared = sharedEnds(old, now);
  const absent = () => element("span", "absent", "absent");
  return [
    element("code", "", path),
    "old" in change ? valueBox(path, old, "old", shared) : absent(),
    "new" in change ? valueBox(path, now, "new", shared) : absent(),
  ];
}

/** @param {Diff} diff */
export function diffTable(diff) {
  const entries = Object.entries(diff);
  if (!entries.length) return nothing("No changes from the baseline.");
  return table("diff", ["Path", "Old", "New"], entries, cells);
}
