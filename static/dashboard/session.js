/** One session: its diff, live or at a revision, with its timeline, flags and events. */

/** @import {Place} from "./place.js" */
/** @import {AuditEvent, Diff, Episode, Revision} from "./types.js" */
import { actionButton, asking, openLink } from "./actions.js";
import { ApiError, appPath, call, episodePath, withQuery } from "./api.js";
import { auditCard } from "./audit.js";
import { diffTable } from "./diff.js";
import { element, fill } from "./dom.js";
import { forkButton } from "./episode.js";
import { watch } from "./live.js";
import { linkTo } from "./place.js";
import { patchCard, timeline } from "./timeline.js";
import {
  badge,
  card,
  counted,
  FLAG_MEANINGS,
  failure,
  heading,
  nothing,
  sidName,
} from "./widgets.js";

const RESET_RESTORES = "The session will return to its baseline.";
const RESET_DELETES =
  "This removes the seed too: in legacy mode, a reset of this app deletes both states. " +
  "To keep the seed, restore its revision instead.";
const OPEN_PAGES = "A page that is open shows the change only once it is used or reloaded.";
const NO_STATE =
  "The session has no seed and no state. To get one back, restore an earlier revision.";

/**
 * @typedef {Place & {app: string}} SessionPlace
 *
 * @typedef {object} View
 * @property {Pick<Episode, "id" | "sealed" | "page_url"> | undefined} episode
 * @property {string} api
 * @property {Diff | null} diff null if a reset has removed both states
 * @property {boolean} resetDeletes
 * @property {string[]} flags
 * @property {Revision[]} revisions
 * @property {AuditEvent[]} events
 */

/**
 * @param {SessionPlace} place
 * @param {AbortSignal} signal
 * @returns {() => Promise<View>}
 */
function loader({ episode: id, app, sid = "", rev }, signal) {
  /** @type {Revision[]} */
  let revisions = [];
  let seen = "";
  let resetDeletes = false;
  /** @type {ApiError | undefined} */
  let gone;
  /**
   * @param {string} path
   * @param {Record<string, string | number | undefined>} params
   */
  const get = (path, params) => call(withQuery(path, params), { signal });

  /** @param {ApiError} error */
  const noteGone = (error) => {
    if (rev && (error.status === 400 || error.status === 404)) gone = error;
    throw error;
  };

  return async () => {
    // Looking for a revision that is gone replays the whole history, so it is not done again.
    if (gone) throw gone;
    // `wait=0` only looks: it does not wait for pages, leaves no flag, and is no use of the session.
    const { body: owner } = await (id
      ? get(episodePath(id), { diff: "none", wait: 0 })
      : get("audit", {}));
    const api = appPath(app, owner.harness_url);
    const reading = get(`${api}go`, { sid, rev, diff: "items", wait: 0 });
    const { body, headers } = await reading.catch(noteGone);
    const hasState = headers.get("X-Hub-Session") !== "unknown";
    // A history is costly to decode, and only a write adds to it.
    const latest =
      rev || !hasState ? "" : headers.get("X-Hub-Rev") + JSON.stringify(body.state_diff);
    if (!latest || latest !== seen) {
      const after = latest ? undefined : revisions.at(-1)?.rev;
      const history = await get(`${api}history`, { sid, after, wait: 0 });
      const isRemoved = history.headers.get("X-Hub-Session") === "unknown";
      const earlier = after === undefined || isRemoved ? [] : revisions;
      revisions = [...earlier, ...history.body.revisions];
      resetDeletes = history.headers.get("X-Hub-Reset") === "deletes";
      seen = latest;
    }
    if (!hasState && !revisions.length) {
      throw new ApiError(`${app} has no session ${sidName(sid)}: never set, or removed.`, 404);
    }
    /** @type {AuditEvent[]} */
    const events = owner.events;
    return {
      episode: id ? { id, sealed: owner.sealed, page_url: owner.page_url } : undefined,
      api,
      diff: hasState ? body.state_diff : null,
      resetDeletes,
      flags: headers.get("X-Hub-Flags")?.match(/\w+/g) ?? [],
      revisions,
      events: events.filter((event) => event.app === app && event.sid === sid),
    };
  };
}

/**
 * @param {SessionPlace} place
 * @param {View} view
 */
function sessionHeading(place, { episode, api, resetDeletes }) {
  const { app, sid, rev } = place;
  const live = linkTo({ ...place, rev: undefined });
  /**
   * @param {object} body
   * @param {string} next
   */
  const post = (body, next) => async () => {
    await call(withQuery(`${api}post`, { sid }), { method: "POST", body });
    location.hash = next;
  };
  const facts = [
    episode && element("a", { href: linkTo({ episode: episode.id }) }, `Episode ${episode.id}`),
    episode?.sealed && badge("sealed", "accent"),
    rev ? badge(`revision ${rev}`, "accent") : badge("live", "good"),
    rev && element("a", { href: live }, "Back to live"),
  ];
  const restore = actionButton(
    "Restore",
    asking(
      `The session will return to revision ${rev}. The later ones stay in its history. ${OPEN_PAGES}`,
    ),
    post({ action: "restore", rev: Number(rev) }, live),
  );
  const reset = actionButton(
    "Reset",
    asking(`${resetDeletes ? RESET_DELETES : RESET_RESTORES} ${OPEN_PAGES}`),
    post({ action: "reset" }, live),
  );
  const remove = actionButton(
    "Delete",
    asking(`Session ${sidName(sid)} of ${app}, its history and its uploads will be gone.`),
    post({ action: "delete" }, linkTo({ episode: episode?.id })),
  );
  const open = openLink(app, sid, episode?.page_url);
  const title = [app, element("span", "muted", " / "), element("code", "", sidName(sid))];
  const fork = episode && forkButton(episode.id);
  return heading(title, facts, [open, rev ? restore : reset, fork, remove]);
}

/** @param {string} flag */
function flagNotice(flag) {
  return element("p", "notice warn", element("strong", "", flag), ` ${FLAG_MEANINGS[flag] ?? ""}`);
}

/**
 * @param {HTMLElement} pane
 * @param {SessionPlace} place
 * @param {AbortSignal} signal
 */
export function showSession(pane, place, signal) {
  // The frame stays through each write, and so keeps its scroll positions.
  const [top, cards] = [element("div", ""), element("div", "")];
  const history = timeline(place, signal);
  const columns = element("div", "columns", cards, history.node);

  /** @param {View} view */
  function draw(view) {
    const { diff, revisions, events } = view;
    const chosen = revisions.find(({ rev }) => `${rev}` === place.rev);
    const changes = diff && `${counted(Object.keys(diff).length, "change")} from the baseline`;
    if (!columns.isConnected) fill(pane, top, columns);
    fill(top, sessionHeading(place, view), ...view.flags.map(flagNotice));
    fill(
      cards,
      card("Diff", changes, diff ? diffTable(diff) : nothing(NO_STATE)),
      chosen && patchCard(chosen),
      auditCard(events, { oneSession: true }),
    );
    history.draw(revisions);
  }
  watch(signal, loader(place, signal), draw, (error) => fill(pane, failure(error)));
}
