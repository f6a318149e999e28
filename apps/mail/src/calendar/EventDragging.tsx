// Moving an event by dragging it. The grids mark each day's area with `dayArea`.
import { EDGE_SCROLL, toast, usePointerDrag } from "@apps/shared";
import {
  type CollisionDetection,
  DndContext,
  type DragMoveEvent,
  DragOverlay,
  type DragStartEvent,
  useSensors,
} from "@dnd-kit/core";
import { addDays, differenceInCalendarDays, set } from "date-fns";
import { type ReactNode, useRef, useState } from "react";
import { spanOf } from "../model/dates";
import { edit } from "../model/edits";
import { timesFrom } from "../model/eventForm";
import { DAY_MINUTES } from "../model/periods";
import type { CalendarEvent } from "../model/types";
import { getState, update } from "../state/store";
import { whenOf } from "./EventButton";

const STEP_MINUTES = 30;

/** An area with `hours` runs from midnight at its top to midnight at its bottom. */
export const dayArea = (day: Date, hours?: "hours") => ({ "data-day": +day, "data-hours": hours });

interface Spot {
  day: number;
  minute: number | null;
}

/** By what is drawn there, since a day's hours reach on behind the headings. */
function spotAt(x: number, y: number): Spot | undefined {
  const area = document.elementsFromPoint(x, y).find((each) => each.matches("[data-day]"));
  if (!(area instanceof HTMLElement)) return undefined;
  const { top, height } = area.getBoundingClientRect();
  const minute = area.dataset.hours ? ((y - top) / height) * DAY_MINUTES : null;
  return { day: Number(area.dataset.day), minute };
}

const underPointer: CollisionDetection = ({ pointerCoordinates: at }) => {
  const spot = at && spotAt(at.x, at.y);
  return spot ? [{ id: spot.day, data: spot }] : [];
};

/** It goes as far as the pointer went. A time that changes is a whole or a half hour. */
function moved(event: CalendarEvent, from: Spot, to: Spot): CalendarEvent {
  const days = differenceInCalendarDays(to.day, from.day);
  const later = from.minute === null || to.minute === null ? 0 : to.minute - from.minute;
  const start = addDays(spanOf(event).start, days);
  if (Math.abs(later) < STEP_MINUTES / 2)
    return days ? { ...event, ...timesFrom(event, start) } : event;
  const wanted = start.getHours() * 60 + start.getMinutes() + later;
  const minutes = Math.round(wanted / STEP_MINUTES) * STEP_MINUTES;
  return { ...event, ...timesFrom(event, set(start, { hours: 0, minutes, seconds: 0 })) };
}

const keepTimes = ({ id, start, end }: CalendarEvent) =>
  update((state) => edit(state.events, id, { start, end }));

export function EventDragging({ children }: { children: ReactNode }) {
  const sensors = useSensors(usePointerDrag());
  const from = useRef<Spot>(undefined);
  const [preview, setPreview] = useState<CalendarEvent>();

  function pickUp({ active, activatorEvent }: DragStartEvent) {
    const { clientX, clientY } = activatorEvent as PointerEvent;
    from.current = spotAt(clientX, clientY);
    setPreview(active.data.current as CalendarEvent);
  }

  function landing({ active, collisions }: DragMoveEvent): CalendarEvent {
    const event = active.data.current as CalendarEvent;
    const to = collisions?.[0]?.data as Spot | undefined;
    return from.current && to ? moved(event, from.current, to) : event;
  }

  function drop(drag: DragMoveEvent) {
    const [before, after] = [drag.active.data.current as CalendarEvent, landing(drag)];
    if (whenOf(after) === whenOf(before)) return;
    const calendar = getState().calendars.find(({ id }) => id === before.calendarId);
    if (calendar && !calendar.canEdit) return toast(`The calendar ${calendar.name} is read-only.`);
    keepTimes(after);
    const undo = { label: "Undo", onSelect: () => keepTimes(before) };
    toast(`Moved “${after.subject}” to ${whenOf(after)}`, undo);
  }

  return (
    <DndContext
      sensors={sensors}
      autoScroll={EDGE_SCROLL}
      collisionDetection={underPointer}
      onDragStart={pickUp}
      onDragMove={(drag) => setPreview(landing(drag))}
      onDragEnd={drop}
    >
      {children}
      <DragOverlay dropAnimation={null}>
        {preview && (
          <div className="drag-note dragged-event">
            <strong>{preview.subject}</strong>
            <p>{whenOf(preview)}</p>
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}
