/** A session's revisions, newest first, and what one of them wrote. */

/** @import {Place} from "./place.js" */
/** @import {Revision} from "./types.js" */
import { asText, valueBox } from "./diff.js";
import { element } from "./dom.js";
import { linkTo } from "./place.js";
import { card, counted, inBatches, moment, nothing, table } from "./widgets.js";

/** @param {Revision} revision */
function summary({ patch }) {
  if (!patch[0]) return "no change";
  return (patch[0].path || "the whole state") + (patch[1] ? ` and ${patch.length - 1} more` : "");
}

/**
 * @param {Revision[]} revisions
 * @param {Place} place
 */
export function timeline(revisions, place) {
  const newest = revisions.at(-1)?.rev;
  const selected = place.rev ? Number(place.rev) : newest;
  const list = element("ol", "timeline");
  const more = inBatches(list, revisions.toReversed(), (revision) => {
    const { rev, source, action, time } = revision;
    const title = element("span", "", element("strong", "", `${rev}`), ` ${source} · ${action}`);
    const link = element(
      "a",
      { href: linkTo({ ...place, rev: `${rev}` }), ariaCurrent: rev === selected ? "true" : null },
      element("span", "line", title, moment(time)),
      element("code", "muted", summary(revision)),
    );
    return element("li", source === "page" ? "by-page" : "", link);
  });
  return card("Revisions", `${revisions.length} kept`, list, more);
}

/** @param {Revision} revision */
export function patchCard({ rev, patch }) {
  const rows = table("patch", ["Path", "Operation", "Value"], patch, (operation) => [
    element("code", "", operation.path),
    operation.op,
    "value" in operation && valueBox(asText(operation.value), "new"),
  ]);
  const contents = patch.length ? rows : nothing("It left the current state as it was.");
  return card(`Written by revision ${rev}`, counted(patch.length, "operation"), contents);
}
