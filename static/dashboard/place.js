/** What is on screen is named by the URL's fragment, so it can be reloaded and shared. */

import { withQuery } from "./api.js";

/**
 * @typedef {object} Place
 * @property {string} section
 * @property {string} [episode]
 * @property {string} [app]
 * @property {string} [sid]
 * @property {string} [rev]
 */

/** @returns {Place} */
export function currentPlace() {
  const [section, query] = location.hash.slice(1).split("?");
  return { ...Object.fromEntries(new URLSearchParams(query)), section: section || "apps" };
}

/** @param {Omit<Place, "section">} place */
export function linkTo({ episode, app, sid, rev }) {
  // A session that a search found inside an episode opens beside that search.
  const isSession = !episode || (app && currentPlace().section === "sessions");
  return withQuery(isSession ? "#sessions" : "#episodes", { episode, app, sid, rev });
}
