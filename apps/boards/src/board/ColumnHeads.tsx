import { askFirst, IconButton, Menu, type MenuEntry, PromptDialog } from "@apps/shared";
import {
  ArrowDown,
  ArrowUp,
  Calendar,
  ChartGantt,
  CircleChevronDown,
  CircleUserRound,
  Hash,
  Pencil,
  Plus,
  Rows3,
  Tag,
  Trash2,
  Type,
} from "lucide-react";
import { useState } from "react";
import { createColumn, removeColumn, renameColumn } from "../state/boardActions";
import { NAME_COLUMN } from "../state/cells";
import { act, setUi, useAppState } from "../state/store";
import type { Board, Column } from "../state/types";
import { usePiece } from "./dragging";

const TYPES = [
  ["status", "Status", Rows3],
  ["people", "People", CircleUserRound],
  ["date", "Date", Calendar],
  ["timeline", "Timeline", ChartGantt],
  ["numbers", "Numbers", Hash],
  ["text", "Text", Type],
  ["dropdown", "Dropdown", CircleChevronDown],
  ["tags", "Tags", Tag],
] as const;

/** A column's title, with a menu that sorts by it and offers `more`. */
function Title({ column: { id, title }, more = [] }: { column: Column; more?: MenuEntry[] }) {
  const { sortConditions } = useAppState().ui;
  const direction = sortConditions.find(({ columnId }) => columnId === id)?.direction;
  const sort = (wanted: string) => ({
    checked: direction === wanted,
    onSelect: () => setUi({ sortConditions: [{ columnId: id, direction: wanted }] }),
  });
  return (
    <Menu
      items={[
        { label: "Sort ascending", icon: ArrowUp, ...sort("asc") },
        { label: "Sort descending", icon: ArrowDown, ...sort("desc") },
        ...more,
      ]}
    >
      <button type="button" className="cell-face">
        <span className="truncate">{title}</span>
        {direction && (direction === "desc" ? <ArrowDown size={14} /> : <ArrowUp size={14} />)}
      </button>
    </Menu>
  );
}

export function NameHead() {
  return (
    <th className="name" data-row="name column">
      <Title column={NAME_COLUMN} />
    </th>
  );
}

export function ColumnHead({
  board,
  column,
  index,
}: {
  board: Board;
  column: Column;
  index: number;
}) {
  const { id, title, width } = column;
  const [renaming, setRenaming] = useState(false);
  const { handle, place } = usePiece({ kind: "column", id, list: board.id, index, face: title });
  const askRemove = () =>
    askFirst({
      title: "Remove this column?",
      text: `“${title}” will no longer appear on this board.`,
      submitLabel: "Remove",
      onSubmit: () => act(removeColumn, board.id, id),
    });
  return (
    <th style={{ width }} data-row="column" {...handle} {...place}>
      <Title
        column={column}
        more={[
          "separator",
          { label: "Rename column", icon: Pencil, onSelect: () => setRenaming(true) },
          { label: "Remove column", icon: Trash2, danger: true, onSelect: askRemove },
        ]}
      />
      {renaming && (
        <PromptDialog
          title="Rename column"
          label="Column title"
          initial={title}
          submitLabel="Rename"
          onSubmit={(text) => act(renameColumn, id, text)}
          onClose={() => setRenaming(false)}
        />
      )}
    </th>
  );
}

export function AddColumn({ board }: { board: Board }) {
  return (
    <th className="filler">
      <Menu
        align="end"
        items={TYPES.map(([type, label, icon]) => ({
          label,
          icon,
          onSelect: () => act(createColumn, board.id, type, label),
        }))}
      >
        <IconButton label="Add column" icon={Plus} size={16} />
      </Menu>
    </th>
  );
}
