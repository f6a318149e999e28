/** Calls to the hub. URLs are relative to /_hub/, so any proxy path in front of it works. */

const TOKEN_KEY = "cua-hub-admin-token";

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the hub did not answer
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} token */
export function keepToken(token) {
  sessionStorage.setItem(TOKEN_KEY, token.trim());
}

export function hasToken() {
  return Boolean(sessionStorage.getItem(TOKEN_KEY));
}

/**
 * @param {string} path
 * @param {Record<string, string | number | undefined>} params
 */
export function withQuery(path, params) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value !== undefined && value !== "") query.set(name, String(value));
  }
  return query.size ? `${path}?${query}` : path;
}

/**
 * Where an app answers, in an episode or outside any.
 * @param {string} app
 * @param {string} [episodeUrl] its harness or page URL, whose host may not be the one in use here
 */
export function appPath(app, episodeUrl) {
  const base = episodeUrl ? `e/${episodeUrl.split("/").at(-1)}` : "..";
  return `${base}/${encodeURIComponent(app)}/`;
}

/** @param {string} id */
export function episodePath(id) {
  return `episodes/${encodeURIComponent(id)}`;
}

/**
 * @param {string} url
 * @param {{method?: string, body?: object, signal?: AbortSignal}} [options]
 * @returns {Promise<{body: any, headers: Headers}>}
 */
export async function call(url, { method = "GET", body, signal } = {}) {
  const token = (sessionStorage.getItem(TOKEN_KEY) ?? "").replace(/[^ -~]/g, "?");
  let response;
  let text;
  try {
    response = await fetch(url, {
      method,
      signal,
      cache: "no-store",
      credentials: "same-origin",
      headers: token ? { "X-CUA-Admin-Token": token } : {},
      body: body && JSON.stringify(body),
    });
    text = await response.text();
  } catch {
    throw new ApiError("The hub does not answer.", 0);
  }
  const reply = parse(text || "{}");
  if (response.ok && reply) return { body: reply, headers: response.headers };
  throw new ApiError(reply?.error ?? `The hub answered ${response.status}.`, response.status);
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text, /[:,[]\s*-?\d{16}/.test(text) ? keepLongIntegers : undefined);
  } catch {
    return null;
  }
}

/**
 * As doubles, two long ids that differ could be shown as the same number.
 * @param {string} _key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function keepLongIntegers(_key, value, context) {
  const rawJSON = Reflect.get(JSON, "rawJSON");
  return rawJSON && /^-?\d{16,}$/.test(context?.source ?? "") ? rawJSON(context?.source) : value;
}
