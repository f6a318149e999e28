// Where this page is: the app's base path, and the session's sid.

import { nativeLocal, nativeReplaceState, nativeSession } from "./native.js";

/**
 * @type {{root: string, prefix: string, blockOutside: boolean, domain: string | null,
 *   preseedKeys: string[], preseedWrapper: object | null, mirrorKey: string | null}}
 */
export const config = JSON.parse(document.currentScript?.dataset.hub ?? "null");

/**
 * @param {string} path
 * @param {string} folder
 */
export function isUnder(path, folder) {
  return `${path}/`.startsWith(`${folder}/`);
}

// A hub that has a public path can also be reached without it.
const root = isUnder(location.pathname, config.root) ? config.root : "";
const depth = (root + config.prefix).split("/").length;

/** With no closing slash, and spelt as in the page's own URL. */
export const base = location.pathname.replace(/\/+/g, "/").split("/").slice(0, depth).join("/");

export const SID_KEY_START = "cua-hub-sid ";
const sidKey = SID_KEY_START + base;

/** The URL's, else the tab's, else the one that this browser last used in this app. */
export const sid =
  new URLSearchParams(location.search).get("sid") ??
  new URLSearchParams(location.hash.split("?")[1]).get("sid") ??
  nativeSession?.getItem(sidKey) ??
  nativeLocal?.getItem(sidKey) ??
  "";

/** @param {(storage: Storage, key: string, value: string) => unknown} store */
export function rememberSid(store) {
  for (const storage of [nativeSession, nativeLocal]) {
    if (storage && storage.getItem(sidKey) !== sid) store(storage, sidKey, sid);
  }
}

/**
 * Sets the sid, and leaves the other parameters as they were written.
 * @param {URL} url
 */
export function pinSid(url) {
  if ((url.searchParams.get("sid") ?? "") !== sid) {
    const pairs = url.search.slice(1).split("&");
    const others = pairs.filter((pair) => pair && !/^sid(=|$)/.test(pair));
    url.search = [...others, ...(sid ? [`sid=${encodeURIComponent(sid)}`] : [])].join("&");
  }
  return url;
}

export function pinOwnUrl() {
  const url = new URL(location.href);
  // Scripts join URLs carelessly, and a router finds no route at "//".
  url.pathname = url.pathname.replace(/\/+/g, "/");
  nativeReplaceState(history.state, "", pinSid(url));
}
