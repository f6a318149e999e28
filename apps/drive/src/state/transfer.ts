import { download, fetchFile, localUrl, newId, toastError, uploadFile } from "@apps/shared";
import { madeFile } from "@apps/shared/madeFile";
import { zipSync } from "fflate";
import { newItem } from "./actions";
import { typeOfFile } from "./fileTypes";
import { childrenOf, isFolder } from "./select";
import { getState, update } from "./store";
import type { Item, Upload } from "./types";

const MAX_TEXT_BYTES = 256 * 1024;

/** The text of a small text file, so that it can be shown, searched and edited. */
async function textOf(file: File): Promise<string | undefined> {
  if (file.size > MAX_TEXT_BYTES) return undefined;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text.replace(/\r\n?/g, "\n");
  } catch {
    return undefined;
  }
}

async function uploadOne(file: File, parentId: string | null): Promise<void> {
  const id = newId("upload_");
  const finish = (fields: Partial<Upload>, item?: Item) =>
    update((state) => {
      Object.assign(state.uploadQueue.find((entry) => entry.id === id) ?? {}, fields);
      if (item) state.items[item.id] = item;
    });

  const { name, size } = file;
  update((state) => state.uploadQueue.push({ id, name, progress: 0, status: "uploading" }));
  try {
    const { url } = await uploadFile(file);
    const type = typeOfFile(name, file.type);
    const mimeType = file.type || "application/octet-stream";
    const item = newItem({ name, type, parentId, size, mimeType, url });
    if (type === "image") item.thumbnailUrl = url;
    if (["text", "code", "spreadsheet"].includes(type)) item.content = await textOf(file);
    finish({ progress: 100, status: "completed" }, item);
  } catch (error) {
    finish({ status: "error" });
    toastError(`${name} was not uploaded`, error);
  }
}

export function upload(files: File[], parentId: string | null): void {
  for (const file of files) void uploadOne(file, parentId);
}

export function clearUploads(): void {
  update((state) => {
    state.uploadQueue = [];
  });
}

/** Where the bytes of `item` are, if it has any on this origin. */
export function sourceOf(item: Item): string | undefined {
  return localUrl(item.url) ?? (item.type === "image" ? localUrl(item.thumbnailUrl) : undefined);
}

/** A file without bytes of its own is exported as its text, under a name that says so. */
async function exported(item: Item): Promise<[name: string, content: Blob]> {
  const source = sourceOf(item);
  if (source) return [item.name, await fetchFile(source)];
  const text = `${item.content ?? ""}`;
  // The PDF's font has only Latin-1, and other text must not be lost.
  if (/\.pdf$/i.test(item.name) && !/[^\n -~\u00a0-ÿ]/.test(text)) {
    return [item.name, new Blob([madeFile(item.name, text).slice()])];
  }
  const extension = item.type === "spreadsheet" ? ".csv" : ".txt";
  const named = ["text", "code"].includes(item.type) || `${item.name}`.endsWith(extension);
  return [named ? item.name : item.name + extension, new Blob([text])];
}

async function collect(items: Item[], folder: string, into: Map<string, Uint8Array>, seen: Item[]) {
  for (const item of items.filter((each) => !seen.includes(each))) {
    const [name, content] = isFolder(item) ? [item.name, new Blob()] : await exported(item);
    const safe = `${name}`.replace(/[/\\]|^\.+$/g, "_");
    const end = isFolder(item) ? "/" : "";
    let path = folder + safe + end;
    for (let n = 2; into.has(path); n += 1) {
      path = folder + safe.replace(/(\.\w+)?$/, ` (${n})$1`) + end;
    }
    into.set(path, new Uint8Array(await content.arrayBuffer()));
    if (isFolder(item)) await collect(childrenOf(getState(), item.id), path, into, [...seen, item]);
  }
}

/** Saves one file as itself, and a folder or several items as a ZIP archive. */
export async function downloadItems(items: Item[]): Promise<void> {
  const only = items.length === 1 ? items[0] : undefined;
  try {
    if (only && !isFolder(only)) return download(...(await exported(only)));
    const entries = new Map<string, Uint8Array>();
    await collect(items, "", entries, []);
    const archive = new Uint8Array(zipSync(Object.fromEntries(entries)));
    download(`${only?.name ?? "Drive"}.zip`, new Blob([archive]));
  } catch (error) {
    toastError("The download failed", error);
  }
}
