import { asText, cellOf, textOf } from "./cells";
import { boardItems, columnsOf, shown } from "./select";
import type { Board, State } from "./types";

/** Quoted, and marked as text if a spreadsheet would run it as a formula. */
function field(text: string): string {
  const inert = /^[=+\-@\t\r]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** The items that the board shows. Dates and numbers are written as they are stored. */
export function toCsv(state: State, board: Board): string {
  const columns = columnsOf(state, board);
  const rows = shown(state, board, boardItems(state, board)).map((item) => [
    item.name,
    state.groups[item.groupId]?.title ?? "",
    ...columns.map((column) =>
      ["date", "timeline", "numbers"].includes(column.type)
        ? asText(cellOf(item, column))
        : textOf(state, column, item),
    ),
  ]);
  return [["Item", "Group", ...columns.map(({ title }) => title)], ...rows]
    .map((row) => `${row.map(field).join(",")}\r\n`)
    .join("");
}
