// A session's own localStorage and sessionStorage, which never fail and never outlive its state.
//
// A page reads from memory. The browser's storage holds one page's copy, for the next load, and
// a stamp that says which revision of the session that copy goes with.

import { standing } from "./link.js";
import { nativeLocal, nativeSession } from "./native.js";
import { base, SID_KEY_START, sid } from "./place.js";

/** @typedef {{epoch: string, rev: number, writer: string, private: boolean}} Version */

const STAMP_START = "cua-hub-stamp ";
const ITEM_START = "cua-hub-item ";
const STAMP_VERSION = 1;
const ownSpace = `${base} ${encodeURIComponent(sid)} `;
const ownStampKey = STAMP_START + ownSpace;
const wallClock = Date.now;

/**
 * @param {Storage} storage
 * @param {string} start
 */
const keysFrom = (storage, start) => Object.keys(storage).filter((key) => key.startsWith(start));

/**
 * @param {Storage} storage
 * @param {string} key
 */
function stampAt(storage, key) {
  try {
    return JSON.parse(storage.getItem(key) ?? "{}");
  } catch {
    return {};
  }
}

/**
 * @param {Storage} storage
 * @param {string} space
 */
function dropSpace(storage, space) {
  storage.removeItem(STAMP_START + space);
  for (const key of keysFrom(storage, ITEM_START + space)) storage.removeItem(key);
}

/**
 * Makes room by dropping other sessions, the longest unused first. They load from the hub again.
 * @param {Storage} storage
 * @param {string} key
 * @param {string} value
 */
export function storeItem(storage, key, value) {
  /** @type {string[] | undefined} */
  let others;
  for (;;) {
    try {
      storage.setItem(key, value);
      return true;
    } catch {
      others ??= keysFrom(storage, STAMP_START)
        .filter((other) => other !== ownStampKey)
        .sort((one, other) => stampAt(storage, other).used - stampAt(storage, one).used);
    }
    const oldest = others.pop();
    if (oldest) {
      dropSpace(storage, oldest.slice(STAMP_START.length));
      continue;
    }
    // A sid is worth more than any copy of a state, so only another sid takes its place.
    const sids = key.startsWith(SID_KEY_START) ? keysFrom(storage, SID_KEY_START) : [];
    if (!sids[0]) return false;
    storage.removeItem(sids[0]);
  }
}

/**
 * @param {Storage | null} disk
 * @param {Version} version
 * @param {(key: string, value: string) => void} [onSet]
 */
function sessionStore(disk, version, onSet) {
  /** @type {Map<string, string>} */
  const items = new Map();
  const start = ITEM_START + ownSpace;

  /** @param {Storage} storage */
  const stamp = (storage) => {
    const { epoch, rev, page } = standing;
    const facts = { version: STAMP_VERSION, epoch, rev, page, used: wallClock() };
    return storeItem(storage, ownStampKey, JSON.stringify(facts));
  };

  /** @param {string[]} changed */
  const keep = (changed) => {
    const storage = disk;
    if (!storage) return;
    // Another tab has left its own copy here, or has made room.
    const isOwn = stampAt(storage, ownStampKey).page === standing.page;
    if (!isOwn) dropSpace(storage, ownSpace);
    const isKept =
      !standing.abandoned &&
      stamp(storage) &&
      (isOwn ? changed : [...items.keys()]).every((key) => {
        const value = items.get(key);
        if (value !== undefined) return storeItem(storage, start + key, value);
        storage.removeItem(start + key);
        return true;
      });
    if (isKept) return;
    // Half a copy is worse than none: an app may take it for a reload, and show its demo data.
    dropSpace(storage, ownSpace);
    disk = null;
  };

  if (disk) {
    const found = stampAt(disk, ownStampKey);
    const isCurrent = found.rev === version.rev || found.page === version.writer;
    if (found.version === STAMP_VERSION && found.epoch === version.epoch && isCurrent) {
      for (const key of keysFrom(disk, start)) {
        items.set(key.slice(start.length), disk.getItem(key) ?? "");
      }
      stamp(disk);
    } else {
      dropSpace(disk, ownSpace);
    }
  }

  return asStorage(items, keep, onSet);
}

/**
 * @param {Map<string, string>} items
 * @param {(changed: string[]) => void} keep
 * @param {(key: string, value: string) => void} [onSet]
 * @returns {Storage}
 */
function asStorage(items, keep, onSet) {
  const methods = {
    /** @param {number} index */
    key: (index) => [...items.keys()][index] ?? null,
    /** @param {unknown} key */
    getItem: (key) => items.get(`${key}`) ?? null,
    /**
     * @param {unknown} key
     * @param {unknown} value
     */
    setItem(key, value) {
      items.set(`${key}`, `${value}`);
      keep([`${key}`]);
      onSet?.(`${key}`, `${value}`);
    },
    /** @param {unknown} key */
    removeItem(key) {
      if (items.delete(`${key}`)) keep([`${key}`]);
    },
    clear() {
      const keys = [...items.keys()];
      items.clear();
      keep(keys);
    },
    get length() {
      return items.size;
    },
  };
  Object.setPrototypeOf(methods, Storage.prototype);
  return new Proxy(Object.create(methods), {
    get: (_, key) => (key in methods ? Reflect.get(methods, key) : items.get(String(key))),
    set(_, key, value) {
      if (!(key in methods)) methods.setItem(String(key), value);
      return true;
    },
    deleteProperty(_, key) {
      methods.removeItem(String(key));
      return true;
    },
    has: (_, key) => key in methods || items.has(String(key)),
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor(_, key) {
      const value = items.get(String(key));
      const flags = { writable: true, enumerable: true, configurable: true };
      return value === undefined ? undefined : { value, ...flags };
    },
  });
}

/**
 * @param {Version} version
 * @param {(key: string, value: string) => void} onSet Told of each write to localStorage.
 */
export function replaceStorage(version, onSet) {
  // A hardened session leaves nothing in the browser's profile.
  const local = sessionStore(version.private ? null : nativeLocal, version, onSet);
  const session = sessionStore(version.private ? null : nativeSession, version);
  Object.defineProperty(globalThis, "localStorage", { get: () => local, configurable: true });
  Object.defineProperty(globalThis, "sessionStorage", { get: () => session, configurable: true });
  // The browser's own events are about other tabs' copies, under keys that the app never used.
  addEventListener("storage", (event) => event.isTrusted && event.stopImmediatePropagation(), true);
}
