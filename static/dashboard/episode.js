/** One episode: its sessions with their diffs, and its audit events. */

/** @import {Episode} from "./types.js" */
import { actionButton, asking, openLink } from "./actions.js";
import { call, episodePath, withQuery } from "./api.js";
import { auditCard } from "./audit.js";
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

const MAX_FORKS = 1024;

/** @param {string} id */
export function forkButton(id) {
  const title = `Give a whole number from 1 to ${MAX_FORKS.toLocaleString("en")}. For more, fork again.`;
  const range = { min: "1", max: `${MAX_FORKS}`, required: true, title };
  const field = { type: "number", name: "count", value: "1", ...range };
  const question = () => [
    element("p", "", `Each fork gets its own copy of the sessions and uploads of episode ${id}.`),
    element("label", "", "Number of forks", element("input", field)),
  ];
  return actionButton("Fork", question, async (form) => {
    const body = { count: Number(form.get("count")) };
    const reply = await call(`${episodePath(id)}/fork`, { method: "POST", body });
    location.hash = linkTo({ episode: reply.body.episodes[0].id });
  });
}

/** @param {Episode} episode */
function episodeHeading(episode) {
  const { id, parent, sealed } = episode;
  const options = /** @type {const} */ (["compat", "clock", "timezone", "seed"])
    .filter((name) => episode[name] !== null)
    .map((name) => badge(`${name}: ${episode[name]}`));
  const facts = [
    element("span", "", "Created ", moment(episode.created)),
    parent && element("a", { href: linkTo({ episode: parent }) }, `fork of ${parent}`),
    ...options,
    sealed && badge("sealed", "accent"),
  ];
  const seal = actionButton("Seal", asking("Its pages will no longer be able to save."), () =>
    call(`${episodePath(id)}/seal`, { method: "POST" }),
  );
  const question = asking(`Episode ${id} and its sessions will be gone. Its forks will stay.`);
  const remove = actionButton("Delete", question, async () => {
    await call(episodePath(id), { method: "DELETE" });
    location.hash = "#episodes";
  });
  const title = ["Episode ", element("code", "", id)];
  return heading(title, facts, [forkButton(id), !sealed && seal, remove]);
}

/** @param {Episode} episode */
function sessionsCard({ id, sessions, page_url }) {
  const columns = ["App", "Session", "Revision", "Changed", "Flags", ""];
  const rows = table("members", columns, sessions, ({ app, sid, rev, flags, state_diff }) => [
    element("strong", "", app),
    element("a", { href: linkTo({ episode: id, app, sid }) }, element("code", "", sidName(sid))),
    `${rev}`,
    element("code", "clipped", Object.keys(state_diff ?? {}).join(", ") || "nothing"),
    flags.map((flag) => badge(flag, "warn")),
    openLink(app, sid, page_url),
  ]);
  const contents = sessions.length ? rows : nothing("No setup script has used this episode yet.");
  return card("Sessions", counted(sessions.length, "session"), contents);
}

/**
 * @param {HTMLElement} pane
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function showEpisode(pane, id, signal) {
  const url = withQuery(episodePath(id), { wait: 0 });
  watch(
    signal,
    async () => /** @type {Episode} */ ((await call(url, { signal })).body),
    (episode) => {
      const events = auditCard(episode.events, { episode });
      fill(pane, episodeHeading(episode), sessionsCard(episode), events);
    },
    (error) => fill(pane, failure(error)),
  );
}
