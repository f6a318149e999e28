// Dragging rows, groups, columns and cards. Nothing shifts under the pointer: a line marks the place.
import { EDGE_SCROLL, toast, usePointerDrag } from "@apps/shared";
import {
  type ClientRect,
  type Collision,
  type CollisionDetection,
  DndContext,
  DragOverlay,
  type KeyboardCoordinateGetter,
  KeyboardSensor,
  useDraggable,
  useDroppable,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import {
  createContext,
  type PointerEvent,
  type ReactNode,
  use,
  useCallback,
  useId,
  useState,
} from "react";
import type { Place } from "../state/order";
import { store } from "../state/store";

type Kind = "item" | "group" | "column" | "card";

/** Something that can be dragged, at `index` in the list whose id is `list`. */
export interface Piece {
  kind: Kind;
  id: string;
  list: string;
  index: number;
  /** What follows the pointer. */
  face: ReactNode;
}

/** Where a piece would land. */
export interface Drop extends Place {
  list: string;
}

export const LANE_GAP = 12;
/** How far outside a list a drop still counts. */
const REACH = 28;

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

/**
 * The outer thirds of `target` mean before and after it. Its middle means its own place, which is
 * after it for a piece that comes from earlier in the list.
 */
function landsAfter(moved: Piece, target: Piece, rect: ClientRect, x: number, y: number): boolean {
  const share =
    moved.kind === "column" ? (x - rect.left) / rect.width : (y - rect.top) / rect.height;
  if (Math.abs(share - 0.5) > 1 / 6) return share > 0.5;
  return moved.list === target.list && moved.index < target.index;
}

/** The nearest list that takes the piece, and in it the nearest piece. */
const findDrop: CollisionDetection = (input) => {
  const { active, pointerCoordinates, collisionRect: held } = input;
  const moved = active.data.current as Piece;
  const { x, y } = pointerCoordinates ?? { x: held.left + held.width / 2, y: held.top };
  const nearest = (wanted: (data: Record<string, unknown>) => boolean) =>
    input.droppableContainers
      .flatMap(({ id, data: { current: data } }) => {
        const rect = input.droppableRects.get(id);
        if (!rect || !data || !wanted(data)) return [];
        const across = Math.max(rect.left - x, x - rect.right, 0);
        const down = Math.max(rect.top - y, y - rect.bottom, 0);
        return [{ id, data, rect, distance: Math.hypot(across, down) }];
      })
      .sort((a, b) => a.distance - b.distance)[0];

  const zone = nearest(({ takes }) => Array.isArray(takes) && takes.includes(moved.kind));
  if (!zone || zone.distance > REACH) return [];
  const { list } = zone.data;
  // A card that changes lane changes its status and nothing else.
  const isOrdered = moved.kind !== "card" || (list === moved.list && pointerCoordinates);
  const next = isOrdered && nearest((data) => data.kind === moved.kind && data.list === list);
  if (!next) return [{ id: zone.id, data: { list, after: true } }];
  const target = next.data as Piece;
  const after = landsAfter(moved, target, next.rect, x, y);
  return [{ id: next.id, data: { list, beside: target.id, after } }];
};

const dropOf = (collisions: Collision[] | null) => collisions?.[0]?.data as Drop | undefined;
const LandsAfter = createContext(false);

/** Makes an element a list that takes these kinds of piece. */
export function useList(list: string, ...takes: Kind[]) {
  return useDroppable({ id: useId(), data: { list, takes } });
}

/** Makes an element a piece. It gets `place`, and the part that is dragged by gets `handle`. */
export function usePiece(piece: Piece) {
  const id = useId();
  const drag = useDraggable({ id, data: piece });
  const { setNodeRef, isOver } = useDroppable({ id, data: piece });
  const ref = useCallback(
    (element: HTMLElement | null) => {
      drag.setNodeRef(element);
      setNodeRef(element);
    },
    [drag.setNodeRef, setNodeRef],
  );
  const side = use(LandsAfter) ? "after" : "before";

  function onPointerDown(event: PointerEvent) {
    const target = event.target as Element;
    // A press in a popover comes here through its portal, and one in a field may select its text.
    if (event.currentTarget.contains(target) && !target.matches("input:focus"))
      drag.listeners?.onPointerDown?.(event);
  }

  return {
    drag,
    // Captured, since a menu's button cancels the press, and dnd-kit ignores a cancelled one.
    handle: { onPointerDownCapture: onPointerDown },
    place: {
      ref,
      "data-drop": isOver && !drag.isDragging ? side : undefined,
      "data-lifted": drag.isDragging || undefined,
    },
  };
}

/** Whether items can be put in order by hand. If not, it says why. */
export function allowsOrdering(): boolean {
  const isSorted = store.getState().ui.sortConditions.length > 0;
  if (isSorted) toast("The board is sorted. Remove the sort to put items in order by hand.");
  return !isSorted;
}

interface DraggingProps {
  onDrop: (piece: Piece, drop: Drop) => void;
  children: ReactNode;
}

export function Dragging({ onDrop, children }: DraggingProps) {
  const [face, setFace] = useState<ReactNode>(null);
  const [after, setAfter] = useState(false);
  const sensors = useSensors(usePointerDrag(), useSensor(KeyboardSensor, KEYBOARD));
  return (
    <DndContext
      sensors={sensors}
      autoScroll={EDGE_SCROLL}
      collisionDetection={findDrop}
      onDragStart={({ active }) => setFace(active.data.current?.face)}
      onDragMove={({ collisions }) => setAfter(Boolean(dropOf(collisions)?.after))}
      onDragEnd={({ active, collisions }) => {
        const [piece, drop] = [active.data.current as Piece, dropOf(collisions)];
        if (drop && drop.beside !== piece.id) onDrop(piece, drop);
      }}
    >
      <LandsAfter value={after}>{children}</LandsAfter>
      <DragOverlay dropAnimation={null}>
        {typeof face === "string" ? <span className="drag-label truncate">{face}</span> : face}
      </DragOverlay>
    </DndContext>
  );
}
