import { isFound, NAME_COLUMN, passes, sortItems } from "./cells";
import type { Board, Column, FilterCondition, Group, Item, State, Update, View } from "./types";

export const lookUp = <T>(records: Record<string, T>, ids: string[]): T[] =>
  [...new Set(ids)].flatMap((id) => records[id] ?? []);

/**
 * A parent's children: those it lists, then those that only name it as their parent.
 * Seeds often write just one side of that link.
 */
function children<T extends { id: string }>(
  records: Record<string, T>,
  listed: string[],
  namesParent: (record: T) => boolean,
  lists: string[][],
): T[] {
  const anywhere = new Set(lists.flat());
  const strays = Object.values(records).filter(
    (record) => namesParent(record) && !anywhere.has(record.id),
  );
  return [...lookUp(records, listed), ...strays];
}

export function boardsOf(state: State, workspaceId: string): Board[] {
  const lists = Object.values(state.workspaces).map((workspace) => workspace.boardIds);
  const listed = state.workspaces[workspaceId]?.boardIds ?? [];
  const home = (board: Board) =>
    state.workspaces[board.workspaceId] ? board.workspaceId : Object.keys(state.workspaces)[0];
  return children(state.boards, listed, (board) => home(board) === workspaceId, lists);
}

export function groupsOf(state: State, board: Board): Group[] {
  const lists = Object.values(state.boards).map((other) => other.groupIds);
  return children(state.groups, board.groupIds, (group) => group.boardId === board.id, lists);
}

export function itemsOf(state: State, group: Group): Item[] {
  const lists = Object.values(state.groups).map((other) => other.itemIds);
  return children(state.items, group.itemIds, (item) => item.groupId === group.id, lists);
}

export const boardItems = (state: State, board: Board): Item[] =>
  groupsOf(state, board).flatMap((group) => itemsOf(state, group));

export const columnsOf = (state: State, board: Board | undefined): Column[] =>
  lookUp(state.columns, board?.columnIds ?? []);

/** What a board can be sorted and filtered by. */
export function criteriaOf(state: State, board: Board): Column[] {
  const columns = columnsOf(state, board);
  return columns.some(({ id }) => id === NAME_COLUMN.id) ? columns : [...columns, NAME_COLUMN];
}

/** A board's items in the order of a kanban view's cards. Those that it does not list come last. */
export function cardsOf(state: State, board: Board, view: View): Item[] {
  const items = boardItems(state, board);
  const ordered = lookUp(state.items, view.cardOrder ?? []).filter((item) => items.includes(item));
  return [...new Set([...ordered, ...items])];
}

export const defaultView = (board: Board): View | undefined =>
  board.views.find((view) => view.isDefault) ?? board.views[0];

export const activeView = (state: State, board: Board): View | undefined =>
  board.views.find((view) => view.id === state.ui.activeViewId) ?? defaultView(board);

/** The items that the search and the filters leave, in the order of the sort. One being named stays. */
export function shown(
  state: State,
  board: Board,
  items: Item[],
  renaming: string | null = null,
): Item[] {
  const columns = criteriaOf(state, board);
  const kept = items.filter(
    (item) =>
      item.id === renaming ||
      (isFound(state, columns, item, state.ui.searchQuery) &&
        state.ui.filterConditions.every((filter) => {
          const column = columns.find(({ id }) => id === filter.columnId);
          return !column || passes(state, column, item, filter);
        })),
  );
  return sortItems(state, columns, kept);
}

/** A collapsed group shows its rows too while a search or a filter finds some of them. */
export function showsRows(state: State, board: Board, group: Group): boolean {
  if (!group.isCollapsed) return true;
  const { searchQuery, filterConditions } = state.ui;
  const isSet = ({ value, condition, comparison }: FilterCondition) =>
    String(value).trim() !== "" || (condition.endsWith("empty") && !comparison);
  const isLooking = searchQuery.trim() !== "" || filterConditions.some(isSet);
  return isLooking && shown(state, board, itemsOf(state, group)).length > 0;
}

export const titleOf = (item: Item): string => item.name || "Untitled item";

export const updatesOf = (state: State, item: Item): Update[] =>
  Object.values(state.updates).filter(({ itemId }) => itemId === item.id);

export const boardPath = (boardId: string): string => `/board/${encodeURIComponent(boardId)}`;

export const countOf = (items: number): string => `${items} ${items === 1 ? "item" : "items"}`;
