// Saves that the hub may not have yet, kept in the browser so that the next load can send them.

import { mayPass, pageMark, standing, tellHubNow } from "./link.js";
import { nativeLocal } from "./native.js";
import { base, sid } from "./place.js";
import { storeItem } from "./storage.js";

const OUTBOX_START = "cua-hub-outbox ";
const OUTBOX_VERSION = 1;
/** By then the hub has let an unused session expire. */
const OUTBOX_LIFE = 7 * 24 * 3600 * 1000;
const sessionOutboxes = `${OUTBOX_START}${base} ${encodeURIComponent(sid)} `;
const realDate = Date.now;

/** @typedef {{number: number, touched: boolean, change: object | null}} SentSave */

/**
 * The hub flags the session if it never had the save of this number.
 * @param {SentSave[]} saves
 */
const numberOnly = (saves) =>
  saves
    .filter((save) => save.touched)
    .slice(-1)
    .map(({ number }) => ({ number, touched: true, change: null }));

/** @param {SentSave[]} saves All that this page has not seen arrive. */
export function keepInOutbox(saves) {
  const storage = nativeLocal;
  if (!storage) return;
  const key = sessionOutboxes + standing.page;
  /** @param {SentSave[]} kept */
  const keep = (kept) => {
    const entry = { version: OUTBOX_VERSION, mark: pageMark(), time: realDate(), saves: kept };
    return storeItem(storage, key, JSON.stringify(entry));
  };
  // What an app does on loading, it does again.
  if (!saves.some((save) => save.touched)) storage.removeItem(key);
  else if (standing.private || !keep(saves)) keep(numberOnly(saves));
}

/**
 * @param {Storage} storage
 * @param {string} key
 * @returns {{mark: string, time: number, saves: SentSave[]} | null}
 */
function outboxAt(storage, key) {
  try {
    const entry = JSON.parse(storage.getItem(key) ?? "");
    return entry.version === OUTBOX_VERSION && realDate() - entry.time < OUTBOX_LIFE ? entry : null;
  } catch {
    return null;
  }
}

/**
 * Deliver what earlier pages of this session left. Returns the hub's answer if it cannot yet.
 * @returns {import("./link.js").Answer | null}
 */
export function resendSaves() {
  const storage = nativeLocal;
  if (!storage) return null;
  const outboxes = Object.keys(storage)
    .filter((key) => key.startsWith(OUTBOX_START))
    .map((key) => ({ key, entry: outboxAt(storage, key) }))
    .sort((one, other) => (one.entry?.time ?? 0) - (other.entry?.time ?? 0));
  for (const { key, entry } of outboxes) {
    if (entry) {
      if (!key.startsWith(sessionOutboxes)) continue;
      /** @param {SentSave[]} kept */
      const send = (kept) => {
        const saves = kept.map((save) => ({ ...save, resent: true }));
        return tellHubNow("/post", JSON.stringify({ action: "changes", saves }), entry.mark);
      };
      let answer = send(entry.saves);
      const isRejected = answer.status !== 200 && !mayPass(answer) && !answer.body.refused;
      if (isRejected) answer = send(numberOnly(entry.saves));
      if (mayPass(answer)) return answer;
    }
    storage.removeItem(key);
  }
  return null;
}
