// Changes to items and their updates. Each takes a draft of the state.
import { newId } from "@apps/shared/data";
import type { Attachment, CellValue, Item, State } from "./types";

export const now = (): string => new Date().toISOString();

export const toggled = (list: string[], entry: string): string[] =>
  list.includes(entry) ? list.filter((other) => other !== entry) : [...list, entry];

function edit(state: State, itemId: string, fields: Partial<Item>): void {
  const item = state.items[itemId];
  if (item) Object.assign(item, fields, { updatedAt: now() });
}

export function setCell(state: State, itemId: string, columnId: string, value: CellValue): void {
  const item = state.items[itemId];
  const previous = item?.columnValues[columnId];
  if (!item || JSON.stringify(previous?.value ?? null) === JSON.stringify(value)) return;
  edit(state, itemId, {
    columnValues: { ...item.columnValues, [columnId]: { ...previous, value } },
  });
  state.activityLog.push({
    id: newId("activity-"),
    boardId: item.boardId,
    itemId,
    userId: state.currentUserId,
    columnId,
    action: "column_change",
    previousValue: previous ?? null,
    newValue: { value },
    createdAt: now(),
  });
}

export function renameItem(state: State, itemId: string, name: string): void {
  if (state.items[itemId]?.name !== name) edit(state, itemId, { name });
}

export const setFiles = (
  state: State,
  itemId: string,
  change: (files: Attachment[]) => Attachment[],
): void => edit(state, itemId, { files: change(state.items[itemId]?.files ?? []) });

export function createItem(
  state: State,
  groupId: string,
  fields: Partial<Item>,
  id = newId("item-"),
): void {
  const group = state.groups[groupId];
  if (!group) return;
  state.items[id] = {
    name: "",
    columnValues: {},
    ...fields,
    id,
    boardId: group.boardId,
    groupId,
    subitemIds: [],
    isSelected: false,
    createdAt: now(),
    updatedAt: now(),
    creatorId: state.currentUserId,
  };
  group.itemIds.push(id);
}

export function duplicateItem(state: State, itemId: string): void {
  const item = state.items[itemId];
  if (item) createItem(state, item.groupId, { ...item, name: `${item.name} (copy)` });
}

function unlist(state: State, itemId: string): void {
  for (const group of Object.values(state.groups)) {
    if (group.itemIds.includes(itemId)) group.itemIds = group.itemIds.filter((id) => id !== itemId);
  }
}

export function deleteItem(state: State, itemId: string): void {
  unlist(state, itemId);
  delete state.items[itemId];
  if (state.ui.itemDetailOpenId === itemId) state.ui.itemDetailOpenId = null;
}

export function moveItem(state: State, itemId: string, groupId: string): void {
  const [item, group] = [state.items[itemId], state.groups[groupId]];
  if (!item || !group || item.groupId === groupId) return;
  unlist(state, itemId);
  item.groupId = groupId;
  group.itemIds.push(itemId);
}

export function selectItems(state: State, items: Item[], isSelected: boolean): void {
  for (const { id } of items) {
    const item = state.items[id];
    if (item) item.isSelected = isSelected;
  }
}

export function postUpdate(
  state: State,
  itemId: string,
  body: string,
  parentUpdateId: string | null,
): void {
  const id = newId("update-");
  const isReply = parentUpdateId !== null;
  state.updates[id] = {
    id,
    itemId,
    authorId: state.currentUserId,
    body,
    createdAt: now(),
    likes: [],
    isReply,
    parentUpdateId,
  };
}

export function toggleLike(state: State, updateId: string): void {
  const update = state.updates[updateId];
  if (update) update.likes = toggled(update.likes, state.currentUserId);
}

export function deleteUpdate(state: State, updateId: string): void {
  for (const update of Object.values(state.updates)) {
    if (update.id === updateId || update.parentUpdateId === updateId)
      delete state.updates[update.id];
  }
}
