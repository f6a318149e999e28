import { isObject, type Raw } from "./data";

export const sid = new URLSearchParams(window.location.search).get("sid");

export interface UploadedFile {
  url: string;
  original_name: string;
  size: number;
  content_type: string;
}

/** The server understood the request and turned it down, so sending it again will not help. */
export class RefusedError extends Error {}

async function request(path: string, init?: RequestInit): Promise<Raw> {
  const response = await fetch(sid ? `${path}?sid=${encodeURIComponent(sid)}` : path, init);
  const reply: unknown = await response.json().catch(() => null);
  if (response.ok && isObject(reply)) return reply;
  const cause = isObject(reply) ? String(reply.error) : `${path} did not answer with JSON`;
  throw response.status < 500 ? new RefusedError(cause) : new Error(cause);
}

/** The session's state, or null if it has none yet. */
export async function loadState(): Promise<Raw | null> {
  const reply = await request("/state", { cache: "no-store" });
  return reply.has_custom_state && isObject(reply.stored_state) ? reply.stored_state : null;
}

// Browsers reject a keepalive request, which outlives its page, above 64 KiB.
const KEEPALIVE_BYTES = 60_000;

export async function saveState(state: object): Promise<void> {
  const body = JSON.stringify({ action: "set_current", state });
  await request("/post", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
    keepalive: new Blob([body]).size < KEEPALIVE_BYTES,
  });
}

export async function uploadFile(file: File): Promise<UploadedFile> {
  const body = new FormData();
  body.append("file", file);
  const reply = await request("/upload", { method: "POST", body });
  const [uploaded] = reply.files as UploadedFile[];
  if (!uploaded) throw new Error(`the server did not store ${file.name}`);
  return uploaded;
}
