// Changes to boards, groups, columns and views. Each takes a draft of the state.
import { newId } from "@apps/shared/data";
import { asList, cellOf, optionsOf } from "./cells";
import { deleteItem, now, setCell } from "./itemActions";
import { COLORS, GROUP_COLORS, startingSettings, startingWidth } from "./palette";
import { columnsOf, defaultView, itemsOf } from "./select";
import type { Board, Group, State } from "./types";

export function editBoard(state: State, boardId: string, fields: Partial<Board>): void {
  Object.assign(state.boards[boardId] ?? {}, fields);
}

export function editGroup(state: State, groupId: string, fields: Partial<Group>): void {
  Object.assign(state.groups[groupId] ?? {}, fields);
}

export function openBoard(state: State, boardId: string): void {
  const board = state.boards[boardId];
  if (!board || state.ui.activeBoardId === boardId) return;
  Object.assign(state.ui, {
    activeBoardId: boardId,
    activeViewId: defaultView(board)?.id ?? "",
    searchQuery: "",
    filterConditions: [],
    sortConditions: [],
  });
}

export function openView(state: State, boardId: string, viewId: string): void {
  state.ui.activeBoardId = boardId;
  state.ui.activeViewId = viewId;
}

export function createGroup(
  state: State,
  boardId: string,
  title: string,
  id = newId("group-"),
): void {
  const board = state.boards[boardId];
  if (!board) return;
  const position = board.groupIds.length;
  const color = GROUP_COLORS[position % GROUP_COLORS.length]?.[1] ?? COLORS.blue;
  state.groups[id] = { id, boardId, title, color, isCollapsed: false, itemIds: [], position };
  board.groupIds.push(id);
}

export function deleteGroup(state: State, groupId: string): void {
  const group = state.groups[groupId];
  if (!group) return;
  for (const item of itemsOf(state, group)) deleteItem(state, item.id);
  for (const board of Object.values(state.boards)) {
    if (board.groupIds.includes(groupId))
      board.groupIds = board.groupIds.filter((id) => id !== groupId);
  }
  delete state.groups[groupId];
}

export function createColumn(state: State, boardId: string, type: string, title: string): void {
  const id = newId("col-");
  state.columns[id] = {
    id,
    title,
    type,
    width: startingWidth(type),
    settings: startingSettings(type),
  };
  state.boards[boardId]?.columnIds.push(id);
}

export function createView(state: State, boardId: string, type: "table" | "kanban"): void {
  const board = state.boards[boardId];
  if (!board) return;
  const id = newId("view-");
  const count = board.views.filter((view) => view.type === type).length;
  const name = `${type === "table" ? "Table" : "Kanban"}${count ? ` ${count + 1}` : ""}`;
  const status =
    type === "kanban" && columnsOf(state, board).find((column) => column.type === "status");
  board.views.push({
    id,
    type,
    name,
    isDefault: board.views.length === 0,
    ...(status && { statusColumnId: status.id }),
  });
  openView(state, boardId, id);
}

export function createBoard(state: State, id: string, workspaceId: string, name: string): void {
  state.boards[id] = {
    id,
    name,
    description: "",
    workspaceId,
    type: "board",
    isFavorite: false,
    groupIds: [],
    columnIds: [],
    views: [],
    createdAt: now(),
    updatedAt: now(),
  };
  state.workspaces[workspaceId]?.boardIds.push(id);
  createColumn(state, id, "people", "Owner");
  createColumn(state, id, "status", "Status");
  createColumn(state, id, "date", "Due Date");
  createGroup(state, id, "New Group");
  openBoard(state, id);
  createView(state, id, "table");
}

export function renameColumn(state: State, columnId: string, title: string): void {
  Object.assign(state.columns[columnId] ?? {}, { title });
}

/** Another board may share the column, so its definition and values stay. */
export function removeColumn(state: State, boardId: string, columnId: string): void {
  const board = state.boards[boardId];
  if (board) board.columnIds = board.columnIds.filter((id) => id !== columnId);
}

/** Adds a choice to a dropdown or tags column, and gives it to an item. */
export function addOption(state: State, itemId: string, columnId: string, name: string): void {
  const [item, column] = [state.items[itemId], state.columns[columnId]];
  if (!item || !column) return;
  const options = column.settings.options ?? [];
  const isTags = column.type === "tags";
  const color = GROUP_COLORS[options.length % GROUP_COLORS.length]?.[1] ?? COLORS.blue;
  const known = optionsOf(column).find((option) => option.name === name);
  const id = known?.id ?? (isTags ? newId("tag-") : name);
  if (!known) column.settings.options = [...options, isTags ? { id, name, color } : name];
  setCell(
    state,
    itemId,
    columnId,
    isTags ? [...new Set([...asList(cellOf(item, column)), id])] : id,
  );
}

export function markRead(state: State, ids: string[]): void {
  for (const notification of state.notifications) {
    if (ids.includes(notification.id)) notification.isRead = true;
  }
}
