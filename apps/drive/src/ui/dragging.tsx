import { EDGE_SCROLL } from "@apps/shared";
import {
  DndContext,
  type DragEndEvent,
  DragOverlay,
  MouseSensor,
  pointerWithin,
  useDndContext,
  useDroppable,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { type ReactNode, useId } from "react";
import { moveItems } from "../dialogs/MoveDialog";
import { canMove } from "../state/select";
import { getState } from "../state/store";
import type { Item } from "../state/types";
import { nameAll } from "./kinds";

// A shorter move is a click.
const ACTIVATION = { activationConstraint: { distance: 6 } };

/** Lets items be dropped on an element to move them into a folder; null is the top level. */
export function useFolderDrop(folderId: string | null, disabled = false) {
  const { setNodeRef, isOver, active } = useDroppable({
    id: useId(),
    data: { folderId },
    disabled,
  });
  const accepts = isOver && canMove(getState(), active?.data.current?.items ?? [], folderId);
  return { ref: setNodeRef, "data-drop": accepts || undefined };
}

function drop({ active, over }: DragEndEvent): void {
  const items: Item[] = active.data.current?.items ?? [];
  const folderId = over?.data.current?.folderId;
  if (over && canMove(getState(), items, folderId)) moveItems(items, folderId);
}

function DragLabel() {
  const items = useDndContext().active?.data.current?.items;
  return items && <span className="drag-label">Move {nameAll(items)}</span>;
}

export function Dragging({ children }: { children: ReactNode }) {
  const sensors = useSensors(useSensor(MouseSensor, ACTIVATION));
  return (
    <DndContext
      sensors={sensors}
      autoScroll={EDGE_SCROLL}
      collisionDetection={pointerWithin}
      onDragEnd={drop}
    >
      {children}
      <DragOverlay dropAnimation={null} className="drag-overlay">
        <DragLabel />
      </DragOverlay>
    </DndContext>
  );
}
