/** A session's revisions, newest first, and what one of them wrote. */

/** @import {Place} from "./place.js" */
/** @import {Revision} from "./types.js" */
import { asText, valueBox } from "./diff.js";
import { element, fill } from "./dom.js";
import { linkTo } from "./place.js";
import { recall, remember } from "./reading.js";
import { card, counted, inBatches, moment, nothing, table } from "./widgets.js";

/** More than any screen shows of the timeline. */
const ROWS_IN_VIEW = 40;

/** @param {Revision} revision */
function summary({ patch }) {
  if (!patch[0]) return "no change";
  return (patch[0].path || "the whole state") + (patch[1] ? ` and ${patch.length - 1} more` : "");
}

/**
 * @param {Revision} revision
 * @param {Place} place
 * @param {boolean} isSelected
 */
function entry(revision, place, isSelected) {
  const { rev, source, action, time } = revision;
  const title = element("span", "", element("strong", "", `${rev}`), ` ${source} · ${action}`);
  const link = element(
    "a",
    { href: linkTo({ ...place, rev: `${rev}` }), ariaCurrent: isSelected ? "true" : null },
    element("span", "line", title, moment(time)),
    element("code", "muted", summary(revision)),
  );
  link.dataset.rev = `${rev}`;
  return element("li", source === "page" ? "by-page" : "", link);
}

/**
 * The card, and a function that draws the revisions in it. It scrolls by itself, and the rows in
 * view stay where they are when newer ones arrive, or when another revision is chosen.
 * @param {Place} place
 * @param {AbortSignal} signal
 */
export function timeline(place, signal) {
  const count = element("span", "");
  const scroller = element("div", "scroller");
  const links = () => [...scroller.querySelectorAll("a")];
  /** @param {HTMLElement} link */
  const depthOf = (link) =>
    Math.round(link.getBoundingClientRect().top - scroller.getBoundingClientRect().top);

  function notePosition() {
    if (!scroller.isConnected || !scroller.firstChild) return;
    // At the top of a live view, it follows the newest.
    const link = (scroller.scrollTop || place.rev) && links().find((each) => depthOf(each) >= 0);
    remember("timeline", link ? [Number(link.dataset.rev), depthOf(link)] : undefined);
  }
  signal.addEventListener("abort", notePosition);

  /** @param {Revision[]} revisions */
  function draw(revisions) {
    const isFirst = !scroller.firstChild;
    notePosition();
    const selected = place.rev ? Number(place.rev) : revisions.at(-1)?.rev;
    const [anchor, depth] = recall("timeline", /** @type {[number, number]} */ ([Infinity, 0]));
    const oldest = Math.min(anchor, selected ?? Infinity);
    const needed = revisions.filter(({ rev }) => rev >= oldest).length + ROWS_IN_VIEW;
    const list = element("ol", "timeline");
    /** @param {Revision} revision */
    const row = (revision) => entry(revision, place, revision.rev === selected);
    fill(count, `${revisions.length} kept`);
    fill(scroller, list, inBatches("timeline", list, revisions.toReversed(), row, needed));

    const kept = links().find((link) => link.dataset.rev === `${anchor}`);
    if (kept) scroller.scrollTop += depthOf(kept) - depth;
    const current = isFirst && links().find((link) => link.ariaCurrent);
    if (
      current &&
      !(depthOf(current) > -current.offsetHeight && depthOf(current) < scroller.clientHeight)
    ) {
      scroller.scrollTop += depthOf(current) - scroller.clientHeight / 2;
    }
  }

  return { node: card("Revisions", count, scroller), draw };
}

/** @param {Revision} revision */
export function patchCard({ rev, patch }) {
  const rows = table("patch", ["Path", "Operation", "Value"], patch, (operation) => [
    element("code", "", operation.path),
    operation.op,
    "value" in operation && valueBox(operation.path, asText(operation.value), "new"),
  ]);
  const contents = patch.length ? rows : nothing("It left the current state as it was.");
  return card(`Written by revision ${rev}`, counted(patch.length, "operation"), contents);
}
