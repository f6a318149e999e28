/** The side pane: sessions or episodes, searched and paged by the hub. */

/** @import {ListedEpisode, ListedSession} from "./types.js" */
import { call, withQuery } from "./api.js";
import { element, fill } from "./dom.js";
import { watch } from "./live.js";
import { currentPlace, linkTo } from "./place.js";
import { badge, counted, failure, moment, nothing, searchBox, sidName } from "./widgets.js";

const PAGE_SIZE = 50;
const TYPING_MS = 150;

/** What was last searched for in each list, so that Back returns to it. */
const searches = { sessions: "", episodes: "" };

/** @param {ListedSession} session */
function sessionRow({ episode, app, sid, rev, flags, used }) {
  return element(
    "a",
    { href: linkTo({ episode: episode ?? undefined, app, sid }) },
    element("span", "line", element("code", "", sidName(sid)), moment(used)),
    element("span", "facts", `${app} · rev ${rev}`, ...flags.map((flag) => badge(flag, "warn"))),
    episode && element("span", "facts", `in episode ${episode}`),
  );
}

/** @param {ListedEpisode} episode */
function episodeRow({ id, parent, sealed, created, apps, offences }) {
  const trouble = offences === null ? "damaged audit" : offences && counted(offences, "offence");
  return element(
    "a",
    { href: linkTo({ episode: id }) },
    element("span", "line", element("code", "", id), moment(created)),
    element(
      "span",
      "facts",
      apps.join(", ") || "no sessions",
      sealed && badge("sealed"),
      trouble ? badge(trouble, "bad") : null,
    ),
    parent && element("span", "facts", `fork of ${parent}`),
  );
}

/** @param {HTMLElement} pane */
export function markSelection(pane) {
  const { section, episode, app, sid } = currentPlace();
  const selected = linkTo(section === "episodes" ? { episode } : { episode, app, sid });
  for (const link of pane.querySelectorAll("a")) {
    link.ariaCurrent = link.getAttribute("href") === selected ? "true" : null;
  }
}

/**
 * The fresh rows, but with each that is shown in its place, and the new ones last.
 * @param {HTMLAnchorElement[]} shown
 * @param {HTMLAnchorElement[]} fresh
 */
function inPlace(shown, fresh) {
  const byAddress = new Map([...shown, ...fresh].map((link) => [link.href, link]));
  return [...byAddress.values()].slice(0, PAGE_SIZE);
}

/**
 * @param {HTMLElement} pane
 * @param {"sessions" | "episodes"} kind
 * @param {AbortSignal} signal
 */
export function showList(pane, kind, signal) {
  let q = searches[kind];
  let offset = 0;
  let typing = 0;
  let page = new AbortController();
  /** @type {HTMLAnchorElement[]} This page's rows as they last came, in their true order. */
  let latest = [];
  const rows = element("ul", { ariaLabel: kind });
  rows.addEventListener("mouseleave", () => latest.length > 0 && showRows(latest));
  const range = element("span", "muted");
  const newer = element("button", { onclick: () => turnTo(offset - PAGE_SIZE) }, "Newer");
  const older = element("button", { onclick: () => turnTo(offset + PAGE_SIZE) }, "Older");
  const search = searchBox(`Search ${kind}`, (text) => {
    q = text;
    searches[kind] = text;
    page.abort();
    clearTimeout(typing);
    typing = setTimeout(() => turnTo(0), TYPING_MS);
  });

  /** @param {number} first */
  function turnTo(first) {
    offset = Math.max(0, first);
    page.abort();
    page = new AbortController();
    rows.scrollTop = 0;
    latest = [];
    const wanted = AbortSignal.any([signal, page.signal]);
    // Whoever has a sid may not know its episode, so a search for sessions looks inside them all.
    const scope = kind === "episodes" ? { contents: 1 } : { episode: q && "*" };
    const url = withQuery(kind, { q, offset, limit: PAGE_SIZE, ...scope });
    const load = async () => (await call(url, { signal: wanted })).body;
    watch(wanted, load, draw, (error) => {
      latest = [];
      showRows([failure(error)]);
    });
  }

  /** @param {HTMLElement[]} items */
  function showRows(items) {
    fill(rows, ...items.map((item) => element("li", "", item)));
    markSelection(pane);
  }

  /** @param {{total: number, sessions?: ListedSession[], episodes?: ListedEpisode[]}} reply */
  function draw({ total, sessions = [], episodes = [] }) {
    const links = [...sessions.map(sessionRow), ...episodes.map(episodeRow)];
    if (!links.length && offset) return turnTo(Math.floor((total - 1) / PAGE_SIZE) * PAGE_SIZE);
    // Rows do not move from under the pointer.
    const isAimedAt = latest.length > 0 && rows.matches(":hover");
    const items = isAimedAt ? inPlace([...rows.querySelectorAll("a")], links) : links;
    latest = links;
    showRows(links.length ? items : [nothing(q ? "Nothing matches." : `No ${kind} yet.`)]);
    const [first, last, all] = [offset + 1, offset + links.length, total].map((count) =>
      count.toLocaleString("en"),
    );
    fill(range, total > 0 && `${first}–${last} of ${all}`);
    newer.disabled = offset === 0;
    older.disabled = offset + PAGE_SIZE >= total;
  }

  search.value = q;
  fill(pane, element("header", "", search), rows, element("footer", "", range, newer, older));
  turnTo(0);
}
