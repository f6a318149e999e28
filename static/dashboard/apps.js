/** Every app, and whether it is ready for a rollout. */

/** @import {App} from "./types.js" */
import { openLink } from "./actions.js";
import { call } from "./api.js";
import { element, fill } from "./dom.js";
import { watch } from "./live.js";
import { badge, card, counted, failure, heading, nothing, searchBox, table } from "./widgets.js";

/** @type {Record<string, {label: string, tone: "good" | "warn" | "bad" | "plain", advice: string}>} */
const HEALTH = {
  ready: { label: "Ready", tone: "good", advice: "" },
  noDefault: { label: "No default", tone: "warn", advice: "Run cua-hub defaults capture" },
  blank: { label: "Blank page", tone: "bad", advice: "Its bundle is known not to render" },
  missing: { label: "State API only", tone: "plain", advice: "Mount its bundle with --apps" },
};

/** @param {App} app */
function healthOf(app) {
  if (app.kind === "missing") return HEALTH.missing;
  if (app.kind === "mounted" && app.blank_on_load) return HEALTH.blank;
  return app.has_default ? HEALTH.ready : HEALTH.noDefault;
}

/** @param {string} text */
function wordsOf(text) {
  return text.toLowerCase().split(/[\s_.-]+/);
}

/**
 * "Google Drive" and "googledrive" both find google_drive.
 * @param {App} app
 * @param {string[]} words
 */
function isFound({ name, aliases, category }, words) {
  const text = [name, ...aliases, category].map((each) => wordsOf(each).join("")).join(" ");
  return words.every((word) => text.includes(word));
}

/** @param {App} app */
function cells(app) {
  const health = healthOf(app);
  const sources = {
    mounted: "Mounted",
    built_in: "Built in",
    stand_in: `Stand-in: ${app.built_in}`,
    missing: "None",
  };
  return [
    element("strong", "", app.name),
    app.category,
    sources[app.kind],
    health && [badge(health.label, health.tone), element("span", "muted", health.advice)],
    app.kind !== "missing" && openLink(app.name),
  ];
}

/**
 * @param {HTMLElement} pane
 * @param {AbortSignal} signal
 */
export function showApps(pane, signal) {
  /** @type {App[]} */
  let apps = [];
  /** @type {string[]} */
  let wanted = [];
  const summary = element("span", "facts");
  const results = element("div", "");
  const search = searchBox("Search apps", (text) => {
    wanted = wordsOf(text);
    draw(apps);
  });

  /** @param {App[]} all */
  function draw(all) {
    apps = all;
    const groups = Object.values(HEALTH)
      .map((health) => ({ health, members: apps.filter((app) => healthOf(app) === health) }))
      .filter(({ members }) => members.length);
    const totals = groups.map(({ health, members }) =>
      badge(`${health.label}: ${members.length}`, health.tone),
    );
    const found = groups.flatMap(({ members }) => members).filter((app) => isFound(app, wanted));
    const rows = found.length
      ? table("apps", ["App", "Category", "Bundle", "Health", ""], found, cells)
      : nothing("No app matches.");
    fill(summary, ...totals);
    fill(results, card("Catalog", counted(found.length, "app"), rows));
  }

  fill(pane, heading(["Apps"], [summary], [search]), results);
  const load = async () => (await call("apps", { signal })).body.apps;
  watch(signal, load, draw, (error) => fill(results, failure(error)));
}
