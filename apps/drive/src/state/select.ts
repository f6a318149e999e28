import { wasDeleted } from "./deletedFolders";
import { demoUsers } from "./demo";
import type { Item, SortKey, State, User } from "./types";

export const isFolder = (item: Item) => item.type === "folder";
export const isMine = (state: State, item: Item) => item.ownerId === state.currentUser.id;

/** Seeds give times as numbers or as ISO text. */
export const timeOf = (value: number | string) => new Date(value).getTime() || 0;

export function findItem(state: State, id: string | null | undefined): Item | undefined {
  if (id === null || id === undefined) return undefined;
  const keyed = state.items[id];
  return keyed?.id === id ? keyed : Object.values(state.items).find((item) => item.id === id);
}

export function findUser(state: State, id: string): User {
  // The demo's items name the demo's people, also when a seed has replaced `users`.
  const people = [state.currentUser, ...Object.values(state.users), ...demoUsers()];
  const found = people.find((user) => user.id === id);
  return found ?? { id, name: id, email: "", avatar: "" };
}

/** The folders that hold `item`, outermost first. A seed's cycle of parents ends the walk. */
export function ancestors(state: State, item: Item): Item[] {
  const chain: Item[] = [];
  let parent = findItem(state, item.parentId);
  while (parent && parent !== item && !chain.includes(parent)) {
    chain.unshift(parent);
    parent = findItem(state, parent.parentId);
  }
  return chain;
}

export function inTrash(state: State, item: Item): boolean {
  return item.trashed || ancestors(state, item).some((folder) => folder.trashed);
}

/**
 * Whether a folder above `item` was deleted forever. That removes only the folder's own record, so
 * what it held is still in `items`. Someone else's item may lie in a folder that was never shared.
 */
export function wentWithFolder(state: State, item: Item): boolean {
  const top = ancestors(state, item)[0] ?? item;
  const { parentId } = top;
  if (!parentId || parentId === "root" || findItem(state, parentId)) return false;
  return isMine(state, top) ? !state.unseededFolderIds?.includes(parentId) : wasDeleted(parentId);
}

export function liveItems(state: State): Item[] {
  return Object.values(state.items).filter(
    (item) => !inTrash(state, item) && !wentWithFolder(state, item),
  );
}

/** What a folder holds. The top level (null) also has the user's items whose folder was not seeded. */
export function childrenOf(state: State, folderId: string | null): Item[] {
  const belongs = (item: Item) =>
    folderId === null
      ? isMine(state, item) && !findItem(state, item.parentId) && !wentWithFolder(state, item)
      : item.parentId === folderId;
  return Object.values(state.items).filter((item) => !item.trashed && belongs(item));
}

export function subfolders(state: State, folderId: string | null): Item[] {
  return childrenOf(state, folderId).filter(isFolder).sort(COMPARE.name);
}

export function locationOf(state: State, item: Item): string {
  if (wentWithFolder(state, item)) return "A deleted folder";
  return findItem(state, item.parentId)?.name ?? (isMine(state, item) ? "My Drive" : "Shared");
}

/** Whether moving `items` would change anything, and put no folder inside itself. */
export function canMove(state: State, items: Item[], folderId: string | null): boolean {
  const target = findItem(state, folderId);
  const path = target ? [...ancestors(state, target), target] : [];
  return (
    items.some((item) => item.parentId !== folderId) &&
    !path.some((folder) => items.some((item) => item.id === folder.id))
  );
}

const { compare } = new Intl.Collator("en", { numeric: true, sensitivity: "base" });
const COMPARE: Record<SortKey, (a: Item, b: Item) => number> = {
  name: (a, b) => compare(a.name, b.name),
  modifiedAt: (a, b) => timeOf(a.modifiedAt) - timeOf(b.modifiedAt),
  size: (a, b) => a.size - b.size,
  type: (a, b) => compare(a.type, b.type),
};

/** Folders first, whichever the direction. */
export function sortItems(items: Item[], { key, direction }: State["sortConfig"]): Item[] {
  const byKey = COMPARE[key] ?? COMPARE.name;
  const sign = direction === "desc" ? -1 : 1;
  return items.toSorted(
    (a, b) => +isFolder(b) - +isFolder(a) || sign * byKey(a, b) || COMPARE.name(a, b),
  );
}
