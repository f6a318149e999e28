/** Shows the view that the URL names, and asks for the admin token when one is needed. */

import { closeQuestions } from "./actions.js";
import { call, hasToken, keepToken } from "./api.js";
import { showApps } from "./apps.js";
import { showAudit } from "./audit.js";
import { byId, element, fill } from "./dom.js";
import { showEpisode } from "./episode.js";
import { markSelection, showList } from "./lists.js";
import { updates, watch } from "./live.js";
import { currentPlace } from "./place.js";
import { startReading } from "./reading.js";
import { showSession } from "./session.js";
import { badge, failure, nothing } from "./widgets.js";

const [list, detail] = [byId("list"), byId("detail")];
let listed = "";
let listView = new AbortController();
let detailView = new AbortController();

function show() {
  const place = currentPlace();
  const { section, episode, app, sid } = place;
  for (const link of byId("top").querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#${section}` ? "page" : null;
  }
  // The list outlives a change of selection, with its search, page and scroll position.
  if (section !== listed) {
    closeList();
    listed = section;
    if (section === "sessions" || section === "episodes") {
      list.hidden = false;
      showList(list, section, listView.signal);
    }
  }
  markSelection(list);

  detailView.abort();
  detailView = new AbortController();
  const { signal } = detailView;
  startReading(JSON.stringify([section, episode, app, sid]));
  // The last view's buttons must not be there to click while the URL names another.
  closeQuestions();
  fill(detail, nothing("Loading…"));
  if (section === "audit") showAudit(detail, signal);
  else if (list.hidden) showApps(detail, signal);
  else if (app) showSession(detail, { ...place, app }, signal);
  else if (episode) showEpisode(detail, episode, signal);
  else fill(detail, nothing(`Choose one of the ${section} to see what changed in it.`));
}

function closeList() {
  listView.abort();
  listView = new AbortController();
  listed = "";
  list.hidden = true;
}

function askForToken() {
  closeList();
  closeQuestions();
  detailView.abort();
  const field = element("input", { type: "password", required: true, autocomplete: "off" });
  const form = element(
    "form",
    "card sign-in",
    element("h1", "", "Sign in"),
    element(
      "p",
      "muted",
      "The token is in the link that cua-hub serve printed. Unless CUA_GYM_ADMIN_TOKEN sets it, " +
        "it is also in the state folder's admin-token file.",
    ),
    element("label", "", "Admin token", field),
    hasToken() && failure(new Error("The hub refused that token.")),
    element("button", "primary", "Sign in"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    keepToken(field.value);
    show();
  });
  fill(detail, form);
  field.focus();
}

const token = new URLSearchParams(location.search).get("token");
if (token) {
  keepToken(token);
  // Out of the address bar, so that links and screenshots do not carry it.
  history.replaceState(null, "", location.pathname + location.hash);
}
updates.addEventListener("unauthorized", askForToken);
addEventListener("hashchange", show);
show();
watch(
  new AbortController().signal,
  async () => (await call("health")).body.version,
  (version) => fill(byId("health"), `v${version}`, badge("Healthy", "good")),
  (error) => fill(byId("health"), badge(error.message, "bad")),
);
