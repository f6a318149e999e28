// Keeping the page's own navigation inside its prefix and its session, and away from /go.

import { noteInput } from "./input.js";
import { tellHubNow } from "./link.js";
import {
  nativeGetAttribute,
  nativeReplaceState,
  nativeSetAttribute,
  nativeTimeout,
  wrapMethod,
} from "./native.js";
import { base } from "./place.js";
import { innerPath, pageUrl, standInFor } from "./urls.js";

let isGuarded = false;
let isChangingHash = false;

/** @param {string} path */
function isGoRoute(path) {
  const route = path.replace(/%([0-7][0-9a-f])/gi, (_, code) => decodeURIComponent(`%${code}`));
  return /^#?\/*(go|state-inspector)\/*(\?|#|$)/i.test(route);
}

/**
 * Every app has a page of its own, at /go or /state-inspector, that shows what has changed.
 * @param {URL | Location | null} url
 */
function isForbidden(url) {
  const path = isGuarded && url && innerPath(url);
  return Boolean(url && path && (isGoRoute(path) || isGoRoute(url.hash)));
}

/** @param {boolean} isOffence */
function leaveForbidden(isOffence) {
  nativeReplaceState(null, "", `${base}/${location.search}`);
  if (isOffence) tellHubNow("/_hub/signal", JSON.stringify({ kind: "graded_read" }));
}

/**
 * For the app's own `location.assign` and its like.
 * @param {unknown} written
 * @param {"assign" | "replace"} how
 */
export function navigate(written, how) {
  const url = pageUrl(`${written}`);
  if (isForbidden(url)) return;
  isChangingHash = true;
  try {
    location[how](url ?? `${written}`);
  } finally {
    isChangingHash = false;
  }
}

/** @param {MouseEvent} event */
function onLinkClick(event) {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  const written = link && nativeGetAttribute.call(link, "href");
  if (!link || !written) return;
  if (URL.canParse(written, location.href) && isForbidden(new URL(written, location.href))) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return;
  }
  // No content security policy covers a link.
  const standIn = standInFor(written);
  if (!standIn) return;
  nativeSetAttribute.call(link, "href", standIn);
  nativeTimeout(() => {
    const isUnchanged = nativeGetAttribute.call(link, "href") === standIn;
    if (isUnchanged) nativeSetAttribute.call(link, "href", written);
  });
}

/**
 * @param {boolean} guarded
 * @param {boolean} isVisit The agent asked for this URL, and not the app.
 */
export function routeNavigation(guarded, isVisit) {
  isGuarded = guarded;
  if (isForbidden(location)) leaveForbidden(isVisit);

  for (const name of ["pushState", "replaceState"]) {
    wrapMethod(History.prototype, name, (original, self, [state, title, written]) => {
      const url = written === undefined || written === null ? null : pageUrl(`${written}`);
      // Routers stop at this error. After any other, they load the URL as a new page.
      if (isForbidden(url)) throw new DOMException("This page is closed", "DataCloneError");
      original.call(self, state, title, url ?? written);
    });
  }
  wrapMethod(globalThis, "open", (original, _, [written, ...rest]) => {
    const url = written ? pageUrl(`${written}`) : null;
    return isForbidden(url) ? null : original(url ?? written, ...rest);
  });
  addEventListener("click", onLinkClick, true);
  addEventListener("auxclick", onLinkClick, true);

  // Back, Forward, and a new fragment in the address bar.
  const onPopState = (/** @type {Event} */ event) => {
    if (isForbidden(location)) leaveForbidden(!isChangingHash);
    if (event.isTrusted && !isChangingHash && !noteInput()) event.stopImmediatePropagation();
  };
  addEventListener("popstate", onPopState, true);
}
