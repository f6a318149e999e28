/** Audit events, newest first. */

/** @import {AuditEvent} from "./types.js" */
import { call } from "./api.js";
import { element, fill } from "./dom.js";
import { watch } from "./live.js";
import { linkTo } from "./place.js";
import {
  badge,
  card,
  counted,
  failure,
  heading,
  moment,
  nothing,
  sidName,
  table,
} from "./widgets.js";

/**
 * @param {AuditEvent[]} events
 * @param {{episode?: string, oneSession?: boolean}} [scope]
 */
export function auditCard(events, { episode, oneSession = false } = {}) {
  const columns = ["Time", "Event", ...(oneSession ? [] : ["Session"]), "Detail"];
  const rows = table("events", columns, events.toReversed(), (event) => {
    const { app, sid } = event;
    const link = element("a", { href: linkTo({ episode, app, sid }) }, `${app} / ${sidName(sid)}`);
    const kind = badge(event.kind, event.offence ? "bad" : "warn");
    return [moment(event.time), kind, ...(oneSession ? [] : [link]), event.detail];
  });
  const offences = events.filter((event) => event.offence).length;
  const note = `${counted(events.length, "event")}, ${counted(offences, "offence")}`;
  return card("Audit", note, events.length ? rows : nothing("Nothing was refused or flagged."));
}

/**
 * @param {HTMLElement} pane
 * @param {AbortSignal} signal
 */
export function showAudit(pane, signal) {
  const title = heading(["Audit"], ["Sessions outside episodes. Each episode has its own events."]);
  watch(
    signal,
    async () => (await call("audit", { signal })).body.events,
    (events) => fill(pane, title, auditCard(events)),
    (error) => fill(pane, title, failure(error)),
  );
}
