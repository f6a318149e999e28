import { droppedOn, EDGE_SCROLL, usePointerDrag } from "@apps/shared";
import {
  DndContext,
  type DragEndEvent,
  DragOverlay,
  pointerWithin,
  useDndContext,
  useDroppable,
  useSensors,
} from "@dnd-kit/core";
import { type ReactNode, useId } from "react";
import { moveItems } from "../dialogs/MoveDialog";
import { canMove } from "../state/select";
import { getState } from "../state/store";
import type { Item } from "../state/types";
import { nameAll } from "./kinds";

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

function drop(event: DragEndEvent): void {
  const items: Item[] = event.active.data.current?.items ?? [];
  const target = droppedOn(event);
  if (target && canMove(getState(), items, target.folderId)) moveItems(items, target.folderId);
}

function DragLabel() {
  const items = useDndContext().active?.data.current?.items;
  return items && <span className="drag-label">Move {nameAll(items)}</span>;
}

export function Dragging({ children }: { children: ReactNode }) {
  const sensors = useSensors(usePointerDrag());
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
