import { askFirst, IconButton, Menu, Popover } from "@apps/shared";
import clsx from "clsx";
import { ChevronDown, ChevronRight, Ellipsis, GripVertical, Trash2 } from "lucide-react";
import type { CSSProperties } from "react";
import { LiveTitle } from "../cells/inputs";
import { deleteGroup, editGroup } from "../state/boardActions";
import { cellOf, labelOf, labelsOf, showNumber } from "../state/cells";
import { selectItems } from "../state/itemActions";
import { GROUP_COLORS } from "../state/palette";
import { columnsOf, countOf, itemsOf, shown, showsRows } from "../state/select";
import { act, useAppState } from "../state/store";
import type { Board, Column, Group, Item } from "../state/types";
import { AddColumn, ColumnHead, NameHead } from "./ColumnHeads";
import { useList, usePiece } from "./dragging";
import { ItemRow } from "./ItemRow";
import type { Naming } from "./itemMenu";

interface HeadingProps {
  group: Group;
  isOpen: boolean;
  showing: number;
  total: number;
}

function GroupHeading({ group, isOpen, showing, total }: HeadingProps) {
  const { id, title, color, isCollapsed } = group;
  const askDelete = () =>
    askFirst({
      title: "Delete this group?",
      text: `“${title}” and its ${countOf(total)} will be deleted.`,
      onSubmit: () => act(deleteGroup, id),
    });
  return (
    <div className="group-heading" data-row="group">
      <IconButton
        label={`${isCollapsed ? "Expand" : "Collapse"} ${title}`}
        icon={isCollapsed ? ChevronRight : ChevronDown}
        onClick={() => act(editGroup, id, { isCollapsed: !isCollapsed })}
      />
      <LiveTitle
        className="live-title"
        label="Group title"
        required
        value={title}
        onSave={(title) => act(editGroup, id, { title })}
      />
      <span className="muted">
        {showing < total && `${showing} of `}
        {countOf(total)}
        {isCollapsed && isOpen && " · collapsed, but matches are shown"}
      </span>
      <Popover
        label="Group color"
        trigger={
          <button
            type="button"
            className="icon-button"
            aria-label={`Color of ${title}`}
            title="Group color"
          >
            <span className="swatch" style={{ background: color }} />
          </button>
        }
      >
        {(close) => (
          <div className="row">
            {GROUP_COLORS.map(([name, background]) => (
              <button
                key={name}
                type="button"
                data-row="color"
                className="swatch large"
                style={{ background }}
                aria-label={name}
                title={name}
                aria-pressed={background === color}
                onClick={() => {
                  act(editGroup, id, { color: background });
                  close();
                }}
              />
            ))}
          </div>
        )}
      </Popover>
      <Menu items={[{ label: "Delete group", icon: Trash2, danger: true, onSelect: askDelete }]}>
        <IconButton label={`Actions for ${title}`} icon={Ellipsis} size={16} />
      </Menu>
      <GripVertical size={16} className="muted" />
    </div>
  );
}

function Summary({ column, items }: { column: Column; items: Item[] }) {
  const values = items.map((item) => cellOf(item, column));
  if (column.type === "numbers") {
    const sum = values.reduce<number>((total, value) => total + (Number(value) || 0), 0);
    return <span title="Sum">{showNumber(column, sum)}</span>;
  }
  if (column.type !== "status") return null;
  return (
    <div className="spread">
      {labelsOf(column).map(({ index, text, color }) => {
        const count = values.filter((value) => labelOf(column, value)?.index === index).length;
        return (
          count > 0 && (
            <span
              key={index}
              title={`${text}: ${count}`}
              style={{ width: `${(100 * count) / values.length}%`, background: color }}
            />
          )
        );
      })}
    </div>
  );
}

export function GroupTable({
  board,
  group,
  index,
  onAdd,
  ...naming
}: Naming & { board: Board; group: Group; index: number; onAdd: () => void }) {
  const state = useAppState();
  const columns = columnsOf(state, board);
  const all = itemsOf(state, group);
  const items = shown(state, board, all, naming.renaming);
  const isOpen = showsRows(state, board, group);
  const rows = useList(group.id, "item");
  const { id, title } = group;
  const { handle, place } = usePiece({ kind: "group", id, list: board.id, index, face: title });
  return (
    <div {...place}>
      <section
        ref={rows.setNodeRef}
        className={clsx("group", !isOpen && "collapsed", rows.isOver && "over")}
        aria-label={group.title}
        style={{ "--group": group.color } as CSSProperties}
      >
        <div {...handle}>
          <GroupHeading group={group} isOpen={isOpen} showing={items.length} total={all.length} />
        </div>
        {isOpen && (
          <table
            className="grid"
            style={{
              minWidth: `calc(var(--name) + ${columns.reduce((sum, { width }) => sum + Number(width), 74)}px)`,
            }}
          >
            <thead>
              <tr>
                <th className="tick" data-row="select all">
                  <input
                    type="checkbox"
                    aria-label={`Select all in ${group.title}`}
                    disabled={items.length === 0}
                    checked={items.length > 0 && items.every((item) => item.isSelected)}
                    onChange={(event) => act(selectItems, items, event.target.checked)}
                  />
                </th>
                <NameHead />
                {columns.map((column, at) => (
                  <ColumnHead key={column.id} board={board} column={column} index={at} />
                ))}
                <AddColumn board={board} />
              </tr>
            </thead>
            <tbody>
              {items.map((item, at) => (
                <ItemRow
                  key={item.id}
                  board={board}
                  item={item}
                  groupId={id}
                  index={at}
                  {...naming}
                />
              ))}
            </tbody>
            <tfoot>
              <tr>
                <td colSpan={2}>
                  <button type="button" className="add-item" onClick={onAdd}>
                    + Add item
                  </button>
                </td>
                {columns.map((column) => (
                  <td key={column.id}>
                    <Summary column={column} items={items} />
                  </td>
                ))}
                <td />
              </tr>
            </tfoot>
          </table>
        )}
      </section>
    </div>
  );
}
