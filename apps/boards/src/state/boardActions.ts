// Changes to boards, groups, columns and views. Each takes a draft of the state.
import { newId } from "@apps/shared";
import { deleteItem, now } from "./itemActions";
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

export function createGroup(state: State, boardId: string, title: string, id = newId("group")): void {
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
    if (board.groupIds.includes(groupId)) board.groupIds = board.groupIds.filter((id) => id !== groupId);
  }
  delete state.groups[groupId];
}

export function createColumn(state: State, boardId: string, type: string, title: string): void {
  const id = newId("col");
  state.columns[id] = { id, title, type, width: startingWidth(type), settings: startingSettings(type) };
  state.boards[boardId]?.columnIds.push(id);
}

export function createView(state: State, boardId: string, type: "table" | "kanban"): void {
  const board = state.boards[boardId];
  if (!board) return;
  const id = newId("view");
  const count = board.views.filter((view) => view.type === type).length;
  const name = `${type === "table" ? "Table" : "Kanban"}${count ? ` ${count + 1}` : ""}`;
  const status = type === "kanban" && columnsOf(state, board).find((column) => column.type === "status");
  board.views.push({ id, type, name, isDefault: board.views.length === 0, ...(status && { statusColumnId: status.id }) });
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
