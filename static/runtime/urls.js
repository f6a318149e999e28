// Between the URLs that a bundle built for "/" writes, and those that reach the hub.

import { base, config, isUnder, pinSid, sid } from "./place.js";

// Rewritten URLs have no scheme, which tells them from any that the app made itself.
const ownRoot = `//${location.host}${base}`;
const standInRoot = `${ownRoot}/_hub/outside/`;
const ownFiles = `/files/${encodeURIComponent(sid)}/`;

/** @param {string} text */
const isRootRelative = (text) => /^\/(?![/\\])/.test(text);

/** @param {string} text */
function parseUrl(text) {
  try {
    return new URL(text, document.baseURI);
  } catch {
    return null;
  }
}

/**
 * The path that the app would see at a root; null if the URL is not this app's.
 * @param {URL | Location} url
 */
export function innerPath(url) {
  const isOwn = url.protocol === location.protocol && url.host === location.host;
  return isOwn && isUnder(url.pathname, base) ? url.pathname.slice(base.length) || "/" : null;
}

/**
 * What to load in place of a URL on an outside host; null for any other.
 * @param {string} text
 */
export function standInFor(text) {
  const url = config.blockOutside && /^\s*(https?:)?\/\//i.test(text) ? parseUrl(text) : null;
  if (!url || url.hostname === location.hostname) return null;
  if (config.domain && `.${url.hostname}`.endsWith(`.${config.domain}`)) return null;
  // A setup script may know this hub by another name than the browser does.
  const at = sid ? url.pathname.indexOf(ownFiles) : -1;
  if (at >= 0) return ownRoot + url.pathname.slice(at);
  const scheme = url.protocol.slice(0, -1);
  return `${standInRoot}${scheme}/${url.host}${url.pathname}${url.search}`;
}

/**
 * For the attribute of a link or a form.
 * @param {string} text
 */
export function linkUrl(text) {
  return base && isRootRelative(text) ? ownRoot + text : text;
}

/**
 * For an attribute that loads something.
 * @param {string} text
 */
export function resourceUrl(text) {
  return standInFor(text) ?? linkUrl(text);
}

/**
 * For a request or a navigation that a script starts.
 * @param {string} text
 */
export function requestUrl(text) {
  const url = parseUrl(standInFor(text) ?? text);
  if (url?.protocol !== location.protocol || url.host !== location.host) return url;
  // `new URL("/x", location.origin)` loses the prefix. Another app's upload has its own.
  const escaped = innerPath(url) === null && !url.pathname.includes("/files/", 1);
  if (isRootRelative(text) || escaped) url.pathname = base + url.pathname;
  return url;
}

/**
 * Whether the app itself answers at this URL, and not the hub or a file.
 * @param {URL} url
 */
export function isPage(url) {
  const path = innerPath(url);
  return path !== null && !/^\/(go|state|_hub\/.*|files\/.+\/.+)$/.test(path);
}

/** @param {string} text */
export function pageUrl(text) {
  const url = requestUrl(text);
  return url && (isPage(url) || innerPath(url) === "/go") ? pinSid(url) : url;
}

/** @param {string} text */
const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const standIns = new RegExp(`(?:https?:)?${literal(standInRoot)}(https?)/`, "g");
const ownRoots = new RegExp(`(?<!:)${literal(ownRoot)}/`, "g");

/**
 * Undoes the rewriting, also inside markup that an editor read back from the page.
 * @param {string} text
 */
export function asWritten(text) {
  return text.includes(ownRoot) ? text.replace(standIns, "$1://").replace(ownRoots, "/") : text;
}
