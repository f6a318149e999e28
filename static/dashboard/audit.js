/** Audit events, newest first. */

/** @import {AuditEvent, Episode} from "./types.js" */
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
 * An event may name a session that its episode does not have, or none at all.
 * @param {AuditEvent} event
 * @param {Episode} [episode]
 */
function sessionOf({ app, sid }, episode) {
  const name = `${app} / ${sidName(sid)}`;
  if (episode && !episode.sessions.some((each) => each.app === app && each.sid === sid)) {
    return element("span", "muted", app ? `${name}: no such session` : "No app in the URL");
  }
  return element("a", { href: linkTo({ episode: episode?.id, app, sid }) }, name);
}

/**
 * @param {AuditEvent[]} events
 * @param {{episode?: Episode, oneSession?: boolean}} [scope]
 */
export function auditCard(events, { episode, oneSession = false } = {}) {
  const columns = ["Time", "Event", ...(oneSession ? [] : ["Session"]), "Detail"];
  const rows = table("events", columns, events.toReversed(), (event) => {
    const link = sessionOf(event, episode);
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
