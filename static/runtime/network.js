// Sending the app's requests to its prefix and its session.

import { awaited, holdQuiet } from "./activity.js";
import { expectReply, postFromApp, startRead } from "./api.js";
import { refuseIfForged } from "./caller.js";
import { MARK_HEADER, pageMark } from "./link.js";
import { nativeFetch, wrapMethod } from "./native.js";
import { pinSid } from "./place.js";
import { whenSaved } from "./saver.js";
import { innerPath, requestUrl } from "./urls.js";

/** @typedef {"save" | "read" | "files" | "other"} Purpose */

/**
 * @param {string} method
 * @param {unknown} written
 * @returns {{url: string, purpose: Purpose}}
 */
function routed(method, written) {
  const url = requestUrl(`${written}`);
  if (!url) return { url: `${written}`, purpose: "other" };
  const path = innerPath(url)?.replace(/^\/+|\/+$/g, "");
  /** @type {Purpose} */
  let purpose = "other";
  if (path === "post" && method.toUpperCase() === "POST") purpose = "save";
  else if (path === "state" || path === "go") purpose = "read";
  else if (path === "upload" || path === "files") purpose = "files";
  return { url: (purpose === "other" ? url : pinSid(url)).href, purpose };
}

/**
 * A body that is text is taken at once: whether a save is work depends on when it was made.
 * @param {any} body
 */
function postBody(body) {
  if (typeof body === "string") return postFromApp(body);
  return awaited(new Response(body).text()).then(postFromApp);
}

/**
 * The app gets the content in the same task as the reply, so no old save can come between them.
 * @param {string} url
 * @param {RequestInit} init
 */
async function readState(url, init) {
  const endRead = startRead();
  try {
    await whenSaved();
    const noteReply = expectReply();
    const reply = await nativeFetch(url, init);
    const text = await reply.clone().text();
    if (reply.ok) noteReply(text);
    return Object.assign(reply, { text: async () => text, json: async () => JSON.parse(text) });
  } finally {
    endRead();
  }
}

/** @param {XMLHttpRequest} request */
function textOf({ status, response, responseType }) {
  if (status !== 200) return "";
  if (responseType === "json") return JSON.stringify(response);
  return typeof response === "string" ? response : "";
}

/**
 * @param {RequestInfo | URL} input
 * @param {RequestInit} [init]
 * @returns {Promise<Response>}
 */
async function fetchForApp(input, init) {
  if (input instanceof Request) {
    const request = new Request(input, init);
    const { method, headers, signal, credentials, cache, redirect, keepalive } = request;
    const body = method === "GET" || method === "HEAD" ? null : await request.blob();
    const options = { method, headers, signal, credentials, cache, redirect, keepalive, body };
    return fetchForApp(request.url, options);
  }
  const { url, purpose } = routed(init?.method ?? "GET", input);
  if (purpose === "other") return nativeFetch(url, init);
  if (purpose === "save") {
    const { status, body } = await postBody(init?.body);
    return Response.json(body, { status });
  }
  const headers = new Headers(init?.headers);
  headers.set(MARK_HEADER, pageMark());
  /** @type {RequestInit} */
  const marked = { ...init, headers, credentials: "same-origin" };
  return purpose === "read" ? readState(url, marked) : nativeFetch(url, marked);
}

export function routeRequests() {
  wrapMethod(globalThis, "fetch", (_, __, [input, init]) => {
    const request = input instanceof Request ? input : { method: "GET", url: input };
    const isSave = routed(init?.method ?? request.method, request.url).purpose === "save";
    if (isSave && refuseIfForged()) return Promise.resolve(new Response(null, { status: 403 }));
    return awaited(fetchForApp(input, init));
  });

  /** @type {WeakMap<XMLHttpRequest, Purpose>} */
  const purposes = new WeakMap();
  wrapMethod(XMLHttpRequest.prototype, "open", (original, request, [method, written, ...rest]) => {
    const { url, purpose } = routed(`${method}`, written);
    purposes.set(request, purpose);
    // The saver delivers the body, and the request itself only has to end well.
    const target = purpose === "save" ? 'data:application/json,{"success":true}' : url;
    original.call(request, method, target, ...rest);
    if (purpose === "read" || purpose === "files")
      request.setRequestHeader(MARK_HEADER, pageMark());
  });
  wrapMethod(XMLHttpRequest.prototype, "send", (original, request, [body]) => {
    const purpose = purposes.get(request);
    if (purpose === "save" && !refuseIfForged()) void postBody(body);
    original.call(request, purpose === "save" ? null : body);
    if (request.readyState === XMLHttpRequest.DONE) return;
    request.addEventListener("loadend", holdQuiet(), { once: true });
    if (purpose !== "read") return;
    const endRead = startRead();
    const noteReply = expectReply();
    const listening = new AbortController();
    const whenDone = () => {
      if (request.readyState !== XMLHttpRequest.DONE) return;
      listening.abort();
      endRead();
      noteReply(textOf(request));
    };
    // Capturing, to come before the app's own handler.
    const options = { capture: true, signal: listening.signal };
    request.addEventListener("readystatechange", whenDone, options);
  });

  wrapMethod(Navigator.prototype, "sendBeacon", (original, self, [written, body]) => {
    const { url, purpose } = routed("POST", written);
    if (purpose === "other") return original.call(self, url, body);
    if (purpose === "save" && refuseIfForged()) return false;
    fetchForApp(written, { method: "POST", body, keepalive: true }).catch(() => {});
    return true;
  });
}
