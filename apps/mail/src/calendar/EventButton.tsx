import { useDraggable } from "@dnd-kit/core";
import clsx from "clsx";
import { isSameDay, subDays } from "date-fns";
import { Repeat } from "lucide-react";
import { type CSSProperties, useId } from "react";
import { clock, longDay, spanOf } from "../model/dates";
import type { CalendarEvent } from "../model/types";
import { tinted } from "../ui/Categories";

export interface GridProps {
  days: Date[];
  events: CalendarEvent[];
  onCreate: (start: Date) => void;
  onOpen: (id: string) => void;
  onShowDay: (day: Date) => void;
}

export function whenOf(event: CalendarEvent): string {
  const { start, end } = spanOf(event);
  if (event.isAllDay) {
    const last = subDays(end, 1);
    return isSameDay(start, last)
      ? `${longDay(start)}, all day`
      : `${longDay(start)} – ${longDay(last)}`;
  }
  return `${longDay(start)}, ${clock(start)} – ${isSameDay(start, end) ? "" : `${longDay(end)}, `}${clock(end)}`;
}

interface EventButtonProps {
  event: CalendarEvent;
  onOpen: (id: string) => void;
  time?: string;
  detail?: string;
  style?: CSSProperties;
}

export function EventButton({ event, onOpen, time, detail, style }: EventButtonProps) {
  const subject = event.subject || "(No title)";
  const label = `${subject}, ${whenOf(event)}`;
  const { setNodeRef, listeners } = useDraggable({ id: useId(), data: event });
  return (
    <button
      ref={setNodeRef}
      {...listeners}
      type="button"
      data-row={`${event.calendarId} ${event.responseStatus} event`}
      className={clsx("event", event.isCancelled && "cancelled")}
      style={{ ...tinted(event.color), ...style }}
      aria-label={label}
      title={label}
      onClick={() => onOpen(event.id)}
    >
      <span className="event-title">
        {time && <time>{time}</time>}
        <strong className="truncate grow">{subject}</strong>
        {event.recurrence && !time && <Repeat size={11} />}
      </span>
      {detail && <span className="truncate">{detail}</span>}
    </button>
  );
}
