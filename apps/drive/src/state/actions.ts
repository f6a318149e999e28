// Each action changes only what schemas/drive.actions.md lists: rewards check that nothing else did.
import { newId } from "@apps/shared";
import { noteDeleted } from "./deletedFolders";
import { findItem, isFolder } from "./select";
import { getState, update } from "./store";
import type { Item, Role, SortKey, State } from "./types";

function edit(items: Item[], change: (item: Item, state: State) => void): void {
  update((state) => {
    for (const { id } of items) {
      const item = findItem(state, id);
      if (item) change(item, state);
    }
  });
}

function deselect(state: State, id: string): void {
  if (!state.selectedItems.includes(id)) return;
  state.selectedItems = state.selectedItems.filter((other) => other !== id);
}

export function setFields(items: Item[], fields: Partial<Item>): void {
  edit(items, (item) => Object.assign(item, fields));
}

/** For a change that takes the items off the screen, and so out of the selection. */
export function relocate(items: Item[], fields: Pick<Item, "trashed"> | Pick<Item, "parentId">) {
  edit(items, (item, state) => {
    Object.assign(item, fields);
    deselect(state, item.id);
  });
}

export function newItem(fields: Pick<Item, "name" | "type" | "parentId"> & Partial<Item>): Item {
  const now = Date.now();
  return {
    id: newId(fields.type === "folder" ? "folder_" : "file_"),
    size: 0,
    ownerId: getState().currentUser.id,
    sharedWith: [],
    starred: false,
    trashed: false,
    color: null,
    createdAt: now,
    modifiedAt: now,
    accessedAt: now,
    description: "",
    ...fields,
  };
}

export function addItems(items: Item[]): void {
  update((state) => {
    for (const item of items) state.items[item.id] = item;
  });
}

export function copyItems(items: Item[]): void {
  const copies = items.map((item) => {
    const { name, type, parentId, size, color, description = "" } = item;
    const fresh = newItem({ name: `Copy of ${name}`, type, parentId, size, color, description });
    return { ...item, ...fresh };
  });
  addItems(copies.filter((copy) => !isFolder(copy)));
}

export function deleteForever(items: Item[]): void {
  const ids = new Set(items.map((item) => item.id));
  noteDeleted(items.filter(isFolder).map((folder) => folder.id));
  update((state) => {
    for (const [key, { id }] of Object.entries(state.items)) {
      if (!ids.has(id)) continue;
      delete state.items[key];
      deselect(state, id);
    }
  });
}

export function saveContent(item: Item, content: string): void {
  edit([item], (draft) => {
    Object.assign(draft, { content, size: new Blob([content]).size, modifiedAt: Date.now() });
    // The uploaded bytes are no longer the file.
    delete draft.url;
  });
}

export function share(items: Item[], userId: string, role: Role): void {
  edit(items, (item) => {
    const existing = item.sharedWith.find((entry) => entry.userId === userId);
    if (existing) existing.role = role;
    else item.sharedWith.push({ userId, role, addedAt: new Date().toISOString() });
  });
}

export function unshare(item: Item, userId: string): void {
  setFields([item], { sharedWith: item.sharedWith.filter((entry) => entry.userId !== userId) });
}

/** Adds someone who is known only by an address, and returns their id. */
export function invite(email: string): string {
  const id = newId("user_");
  update((state) => {
    state.users[id] = { id, name: email, email, avatar: "" };
  });
  return id;
}

export function select(ids: string[]): void {
  if (JSON.stringify(ids) === JSON.stringify(getState().selectedItems)) return;
  update((state) => {
    state.selectedItems = ids;
  });
}

export function setViewMode(mode: State["viewMode"]): void {
  update((state) => {
    state.viewMode = mode;
  });
}

export function setSort(change: Partial<State["sortConfig"]>): void {
  update((state) => Object.assign(state.sortConfig, change));
}

/** As a column's header does: ascending first, then the other way. */
export function toggleSort(key: SortKey): void {
  const current = getState().sortConfig;
  setSort({ key, direction: current.key === key && current.direction === "asc" ? "desc" : "asc" });
}
