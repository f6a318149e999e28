import { Button, EmptyState } from "@apps/shared";
import clsx from "clsx";
import { Plus, SquareKanban } from "lucide-react";
import type { ReactNode } from "react";
import { Value } from "../cells/Value";
import { createColumn } from "../state/boardActions";
import { cellOf, labelOf, labelsOf, textOf } from "../state/cells";
import { setCell } from "../state/itemActions";
import { placeCard } from "../state/order";
import { COLORS, paint } from "../state/palette";
import { cardsOf, columnsOf, shown, titleOf } from "../state/select";
import { act, setUi, useAppState } from "../state/store";
import type { Board, Column, Item, View } from "../state/types";
import {
  allowsOrdering,
  Dragging,
  type Drop,
  LANE_GAP,
  type Piece,
  useList,
  usePiece,
} from "./dragging";
import { ItemActions, NameEditor } from "./ItemActions";
import type { Naming } from "./itemMenu";

const UNLABELLED = { index: null, text: "", color: COLORS.grey };

function CardFace({ item, columns }: { item: Item; columns: Column[] }) {
  const state = useAppState();
  return (
    <>
      <strong>{titleOf(item)}</strong>
      {columns
        .filter((column) => textOf(state, column, item))
        .map((column) => (
          <span key={column.id} className="card-field">
            <span className="muted truncate">{column.title}</span>
            <span>
              <Value column={column} value={cellOf(item, column)} />
            </span>
          </span>
        ))}
    </>
  );
}

interface CardProps {
  board: Board;
  item: Item;
  columns: Column[];
  lane: string;
  index: number;
}

function Card({ board, item, columns, lane, index }: CardProps) {
  const content = <CardFace item={item} columns={columns} />;
  const face = <div className="card dragged">{content}</div>;
  const { drag, place } = usePiece({ kind: "card", id: item.id, list: lane, index, face });
  return (
    <ItemActions board={board} item={item}>
      {(menuButton) => (
        <div className="card-slot" data-row="card" {...place}>
          <button
            type="button"
            className="card"
            {...drag.attributes}
            {...drag.listeners}
            aria-label={titleOf(item)}
            onClick={() => setUi({ itemDetailOpenId: item.id })}
            // Releasing Space would otherwise click the card that it has just picked up or dropped.
            onKeyUp={(event) => event.code === "Space" && event.preventDefault()}
          >
            {content}
          </button>
          {menuButton}
        </div>
      )}
    </ItemActions>
  );
}

interface LaneProps {
  label: { index: number | null; text: string; color: string };
  count: number;
  onAdd: () => void;
  children: ReactNode;
}

function Lane({ label: { index, text, color }, count, onAdd, children }: LaneProps) {
  const { setNodeRef, isOver } = useList(String(index), "card");
  const name = text || "No label";
  return (
    <section ref={setNodeRef} className={clsx("lane", isOver && "over")} aria-label={name}>
      <h2 style={paint(color)}>
        <span className="grow truncate">{name}</span>
        {count}
      </h2>
      <div className="cards">
        {children}
        <button type="button" className="add-item" onClick={onAdd}>
          + Add item
        </button>
      </div>
    </section>
  );
}

export function Kanban({
  board,
  view,
  onAdd,
  renaming,
  setRenaming,
}: Naming & { board: Board; view: View; onAdd: (fields: Partial<Item>) => void }) {
  const state = useAppState();
  const all = columnsOf(state, board);
  const status =
    state.columns[view.statusColumnId ?? ""] ?? all.find(({ type }) => type === "status");
  if (!status) {
    return (
      <EmptyState icon={SquareKanban} title="This view needs a status column">
        <Button icon={Plus} onClick={() => act(createColumn, board.id, "status", "Status")}>
          Add a status column
        </Button>
      </EmptyState>
    );
  }
  const columns = all.filter((column) => column !== status && column.type !== "timeline");
  const items = shown(state, board, cardsOf(state, board, view), renaming);
  const inLane = (index: number | null) =>
    items.filter((item) => (labelOf(status, cellOf(item, status))?.index ?? null) === index);
  const lanes = [...labelsOf(status), ...(inLane(null).length > 0 ? [UNLABELLED] : [])];

  const onDrop = ({ id, list }: Piece, drop: Drop) => {
    const lane = lanes.find(({ index }) => String(index) === drop.list);
    if (lane && drop.list !== list) act(setCell, id, status.id, lane.index);
    else if (drop.beside && allowsOrdering()) act(placeCard, board.id, view.id, id, drop);
  };

  return (
    <Dragging onDrop={onDrop}>
      <div className="lanes" style={{ gap: LANE_GAP }}>
        {lanes.map((label) => (
          <Lane
            key={label.index}
            label={label}
            count={inLane(label.index).length}
            onAdd={() => onAdd({ columnValues: { [status.id]: { value: label.index } } })}
          >
            {inLane(label.index).map((item, index) =>
              item.id === renaming ? (
                <NameEditor key={item.id} item={item} onClose={() => setRenaming(null)} />
              ) : (
                <Card
                  key={item.id}
                  lane={String(label.index)}
                  {...{ board, item, columns, index }}
                />
              ),
            )}
          </Lane>
        ))}
      </div>
    </Dragging>
  );
}
