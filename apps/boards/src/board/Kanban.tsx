import { Button, EmptyState } from "@apps/shared";
import {
  DndContext,
  DragOverlay,
  type KeyboardCoordinateGetter,
  KeyboardSensor,
  PointerSensor,
  pointerWithin,
  rectIntersection,
  useDraggable,
  useDroppable,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import clsx from "clsx";
import { Plus, SquareKanban } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Value } from "../cells/Value";
import { createColumn } from "../state/boardActions";
import { cellOf, labelOf, labelsOf, textOf } from "../state/cells";
import { setCell } from "../state/itemActions";
import { COLORS, paint } from "../state/palette";
import { boardItems, columnsOf, shown, titleOf } from "../state/select";
import { act, setUi, useAppState } from "../state/store";
import type { Board, Column, Item, View } from "../state/types";
import { ItemActions, NameEditor } from "./ItemActions";
import type { Naming } from "./itemMenu";

const UNLABELLED = { index: null, text: "", color: COLORS.grey };
const LANE_GAP = 12;
const POINTER = { activationConstraint: { distance: 6 } };

const nextLane: KeyboardCoordinateGetter = (event, { context, currentCoordinates: { x, y } }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.code];
  return step ? { x: x + step * ((context.over?.rect.width ?? 0) + LANE_GAP), y } : undefined;
};
// Enter opens a card, so only Space picks it up.
const KEYBOARD = {
  coordinateGetter: nextLane,
  scrollBehavior: "instant" as const,
  keyboardCodes: { start: ["Space"], cancel: ["Escape"], end: ["Space", "Enter"] },
};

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

function Card({ board, item, columns }: { board: Board; item: Item; columns: Column[] }) {
  const { attributes, listeners, setNodeRef, isDragging } = useDraggable({ id: item.id });
  return (
    <ItemActions board={board} item={item}>
      {(menuButton) => (
        <div className={clsx("card-slot", isDragging && "lifted")} data-row="card">
          <button
            ref={setNodeRef}
            type="button"
            className="card"
            {...attributes}
            {...listeners}
            aria-label={titleOf(item)}
            onClick={() => setUi({ itemDetailOpenId: item.id })}
            // Releasing Space would otherwise click the card that it has just picked up or dropped.
            onKeyUp={(event) => event.code === "Space" && event.preventDefault()}
          >
            <CardFace item={item} columns={columns} />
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
  const { setNodeRef, isOver } = useDroppable({ id: `lane-${index}`, data: { index } });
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
  const [dragged, setDragged] = useState<Item | undefined>();
  const sensors = useSensors(
    useSensor(PointerSensor, POINTER),
    useSensor(KeyboardSensor, KEYBOARD),
  );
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
  const items = shown(state, board, boardItems(state, board), renaming);
  const cardsOf = (index: number | null) =>
    items.filter((item) => (labelOf(status, cellOf(item, status))?.index ?? null) === index);
  const lanes = [...labelsOf(status), ...(cardsOf(null).length > 0 ? [UNLABELLED] : [])];
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={(input) =>
        input.pointerCoordinates ? pointerWithin(input) : rectIntersection(input)
      }
      onDragStart={({ active }) => setDragged(state.items[active.id])}
      onDragEnd={({ active, over }) =>
        over && act(setCell, String(active.id), status.id, over.data.current?.index)
      }
    >
      <div className="lanes" style={{ gap: LANE_GAP }}>
        {lanes.map((label) => (
          <Lane
            key={label.index}
            label={label}
            count={cardsOf(label.index).length}
            onAdd={() => onAdd({ columnValues: { [status.id]: { value: label.index } } })}
          >
            {cardsOf(label.index).map((item) =>
              item.id === renaming ? (
                <NameEditor key={item.id} item={item} onClose={() => setRenaming(null)} />
              ) : (
                <Card key={item.id} board={board} item={item} columns={columns} />
              ),
            )}
          </Lane>
        ))}
      </div>
      <DragOverlay dropAnimation={null}>
        {dragged && (
          <div className="card dragged">
            <CardFace item={dragged} columns={columns} />
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}
