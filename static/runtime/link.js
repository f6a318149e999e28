// This page's line to the hub: who it is, what it last knew, and how it calls.

import { nativeFetch, nativeOpenRequest, nativeSendRequest } from "./native.js";
import { base, sid } from "./place.js";

/** @typedef {{status: number, body: any}} Answer Its status is 0 if the hub did not answer. */

export const standing = {
  // Drawn before chance is seeded, or two rollouts would be one page.
  page: Array.from(crypto.getRandomValues(new Uint32Array(2)), (n) => n.toString(36)).join("-"),
  epoch: "-",
  rev: 0,
  /** The page has had input, so what it saves is the agent's work. */
  touched: false,
  /** How many inputs it has had. */
  inputs: 0,
  /** The session is hardened, so none of its state may be left in the browser's profile. */
  private: false,
  /** The page is about to be replaced, and nothing more that it does counts. */
  abandoned: false,
};

export const MARK_HEADER = "X-Hub-Page";

export function pageMark() {
  return `${standing.page} ${standing.epoch} ${standing.rev}`;
}

/** @param {string} path */
const hubUrl = (path) => `${location.origin}${base}${path}?sid=${encodeURIComponent(sid)}`;

/**
 * @param {number} status
 * @param {string} text
 * @returns {Answer}
 */
function answerOf(status, text) {
  try {
    return { status, body: JSON.parse(text) };
  } catch {
    return { status: status < 400 ? 0 : status, body: { error: "The hub does not answer." } };
  }
}

/**
 * @param {string} path
 * @param {string} body
 * @param {boolean} [keepalive] The request outlives the page.
 */
export async function tellHub(path, body, keepalive = false) {
  try {
    const headers = { [MARK_HEADER]: pageMark(), "Content-Type": "application/json" };
    const reply = await nativeFetch(hubUrl(path), { method: "POST", headers, body, keepalive });
    return answerOf(reply.status, await reply.text());
  } catch {
    return answerOf(0, "");
  }
}

/**
 * Blocks the page, for what the hub must know before the app or the agent goes on.
 * @param {string} path
 * @param {string} body
 * @param {string} [mark] Another page's, to speak for it. With none, it is not the app's.
 */
export function tellHubNow(path, body, mark = pageMark()) {
  try {
    const request = new XMLHttpRequest();
    nativeOpenRequest.call(request, "POST", hubUrl(path), false);
    if (mark) request.setRequestHeader(MARK_HEADER, mark);
    request.setRequestHeader("Content-Type", "application/json");
    nativeSendRequest.call(request, body);
    return answerOf(request.status, request.responseText);
  } catch {
    return answerOf(0, "");
  }
}

/** @param {Answer} answer Whether it is a failure that the same request may not meet again. */
export function mayPass({ status }) {
  return status === 0 || status === 408 || status === 429 || status >= 500;
}

export function startAgain() {
  if (standing.abandoned) return;
  standing.abandoned = true;
  // The app may not ask whether to leave: if the answer were no, the page would take no more input.
  window.onbeforeunload = null;
  Object.defineProperties(BeforeUnloadEvent.prototype, {
    preventDefault: { value() {} },
    returnValue: { set() {} },
  });
  location.reload();
}
