// Putting things in order by hand. Each action takes a draft of the state.
import { moveItem } from "./itemActions";
import { cardsOf, groupsOf, itemsOf } from "./select";
import type { State } from "./types";

/** A place in a list: beside one of its entries, or else last. */
export interface Place {
  beside?: string;
  after: boolean;
}

const idsOf = (records: { id: string }[]): string[] => records.map(({ id }) => id);

/** `ids` with `id` in its new place, or null if that is where it was. */
function placed(ids: string[], id: string, { beside, after }: Place): string[] | null {
  const others = [...new Set(ids)].filter((other) => other !== id);
  const at = beside === undefined ? others.length : others.indexOf(beside) + Number(after);
  const result = others.toSpliced(at, 0, id);
  return beside === id || result.join() === [...new Set(ids)].join() ? null : result;
}

export function placeItem(state: State, itemId: string, groupId: string, place: Place): void {
  moveItem(state, itemId, groupId);
  const group = state.groups[groupId];
  const ids = group && placed([...group.itemIds, ...idsOf(itemsOf(state, group))], itemId, place);
  if (ids) group.itemIds = ids;
}

export function placeGroup(state: State, boardId: string, groupId: string, place: Place): void {
  const board = state.boards[boardId];
  const ids =
    board && placed([...board.groupIds, ...idsOf(groupsOf(state, board))], groupId, place);
  if (!ids) return;
  board.groupIds = ids;
  for (const [position, group] of groupsOf(state, board).entries()) group.position = position;
}

export function placeColumn(state: State, boardId: string, columnId: string, place: Place): void {
  const board = state.boards[boardId];
  const ids = board && placed(board.columnIds, columnId, place);
  if (ids) board.columnIds = ids;
}

/** A lane mixes the items of several groups, so its order is the view's own. */
export function placeCard(
  state: State,
  boardId: string,
  viewId: string,
  itemId: string,
  place: Place,
): void {
  const board = state.boards[boardId];
  const view = board?.views.find(({ id }) => id === viewId);
  const ids = board && view && placed(idsOf(cardsOf(state, board, view)), itemId, place);
  if (ids) view.cardOrder = ids;
}
