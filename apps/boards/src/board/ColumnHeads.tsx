import { FormDialog, IconButton, Menu, PromptDialog } from "@apps/shared";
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
import { act, setUi, useAppState } from "../state/store";
import type { Board, Column } from "../state/types";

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

export function ColumnHead({ board, column }: { board: Board; column: Column }) {
  const { id, title, width } = column;
  const direction = useAppState().ui.sortConditions.find(
    ({ columnId }) => columnId === id,
  )?.direction;
  const [dialog, setDialog] = useState<"rename" | "remove" | null>(null);
  const sort = (direction: string) => () =>
    setUi({ sortConditions: [{ columnId: id, direction }] });
  const onClose = () => setDialog(null);
  return (
    <th style={{ width }} data-row="column">
      <Menu
        items={[
          {
            label: "Sort ascending",
            icon: ArrowUp,
            checked: direction === "asc",
            onSelect: sort("asc"),
          },
          {
            label: "Sort descending",
            icon: ArrowDown,
            checked: direction === "desc",
            onSelect: sort("desc"),
          },
          "separator",
          { label: "Rename column", icon: Pencil, onSelect: () => setDialog("rename") },
          {
            label: "Remove column",
            icon: Trash2,
            danger: true,
            onSelect: () => setDialog("remove"),
          },
        ]}
      >
        <button type="button" className="cell-face">
          <span className="truncate">{title}</span>
          {direction && (direction === "desc" ? <ArrowDown size={14} /> : <ArrowUp size={14} />)}
        </button>
      </Menu>
      {dialog === "rename" && (
        <PromptDialog
          title="Rename column"
          label="Column title"
          initial={title}
          submitLabel="Rename"
          onSubmit={(text) => act(renameColumn, id, text)}
          onClose={onClose}
        />
      )}
      {dialog === "remove" && (
        <FormDialog
          title="Remove this column?"
          submitLabel="Remove"
          danger
          onSubmit={() => act(removeColumn, board.id, id)}
          onClose={onClose}
        >
          <p>“{title}” will no longer appear on this board.</p>
        </FormDialog>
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
