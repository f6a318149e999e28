// What browsers withhold from a page on plain http, and apps call without checking.

import { uuidFromRandomValues } from "./random.js";

export function supplyClipboard() {
  Crypto.prototype.randomUUID ??= uuidFromRandomValues;
  if (navigator.clipboard) return;
  Reflect.set(globalThis, "ClipboardItem", globalThis.ClipboardItem ?? clipboardItemClass());
  Object.defineProperty(navigator, "clipboard", { value: pageClipboard(), configurable: true });
}

/** Writes reach the system's clipboard. Reads give what this page last copied or had pasted. */
function pageClipboard() {
  /** @type {Record<string, string | Blob>} */
  let held = {};
  let writing = false;

  /** @param {Record<string, string | Blob>} content */
  const hold = (content) => {
    held = content;
    writing = true;
    try {
      document.execCommand("copy");
    } finally {
      writing = false;
    }
  };
  /** @param {ClipboardEvent} event */
  const fillOwnCopy = (event) => {
    if (!writing) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    for (const [type, value] of Object.entries(held)) {
      if (typeof value === "string") event.clipboardData?.setData(type, value);
    }
  };
  /** @param {ClipboardEvent} event */
  const noteText = (event) => {
    const selected = event.type === "paste" || event.defaultPrevented ? "" : `${getSelection()}`;
    const text = event.clipboardData?.getData("text/plain") || selected;
    if (text) held = { "text/plain": text };
  };
  addEventListener("copy", fillOwnCopy, true);
  addEventListener("copy", noteText);
  addEventListener("cut", noteText);
  addEventListener("paste", noteText, true);

  return Object.assign(new EventTarget(), {
    /** @param {unknown} text */
    writeText: async (text) => hold({ "text/plain": `${text}` }),
    readText: async () => held["text/plain"] ?? "",
    read: async () => (Object.keys(held).length ? [new ClipboardItem(held)] : []),
    /** @param {ClipboardItem[]} items */
    async write([item]) {
      if (!item) return;
      /** @type {typeof held} */
      const content = {};
      for (const type of item.types) {
        const blob = await item.getType(type);
        content[type] = type.startsWith("text/") ? await blob.text() : blob;
      }
      hold(content);
    },
  });
}

function clipboardItemClass() {
  return class {
    #content;

    /** @param {Record<string, string | Blob | PromiseLike<string | Blob>>} content */
    constructor(content) {
      this.#content = content;
      this.types = Object.keys(content);
    }

    /** @param {string} type */
    async getType(type) {
      const value = await this.#content[type];
      if (value === undefined) throw new DOMException(`No ${type} in this item`, "NotFoundError");
      return new Blob([value], { type });
    }
  };
}
