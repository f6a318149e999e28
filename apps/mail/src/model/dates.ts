import {
  addDays,
  format,
  isSameDay,
  isSameYear,
  isValid,
  max,
  parseISO,
  startOfDay,
} from "date-fns";
import type { CalendarEvent } from "./types";

/** An instant. One without an offset is wall time in the browser's zone. */
export function instantOf(text: string): Date {
  const iso = parseISO(String(text));
  if (isValid(iso)) return iso;
  const loose = new Date(text);
  return isValid(loose) ? loose : new Date(0);
}

/** A whole day. Its first or last minute names that date in every zone, as seeds intend. */
export function dayOf(text: string): Date {
  const date = /^(\d{4}-\d\d-\d\d)(T00:00|T23:59|$)/.exec(text)?.[1];
  return startOfDay(instantOf(date ?? text));
}

export const dayKey = (date: Date): string => format(date, "yyyy-MM-dd");
export const dayStamp = (date: Date): string => `${dayKey(date)}T00:00:00.000Z`;
export const dayEndStamp = (date: Date): string => `${dayKey(date)}T23:59:59.000Z`;
/** The same wall time in UTC, so that demo data does not depend on the browser's zone. */
export const utcStamp = (day: Date, minutes: number): string =>
  new Date(Date.parse(dayStamp(day)) + minutes * 60_000).toISOString();
export const clock = (date: Date): string => format(date, "h:mm a");
export const longDay = (date: Date): string => format(date, "EEEE, MMMM d, yyyy");
export const fullTime = (text: string): string =>
  format(instantOf(text), "EEE, MMM d, yyyy, h:mm a");

export function shortDay(date: Date): string {
  return format(date, isSameYear(date, new Date()) ? "EEE, MMM d" : "MMM d, yyyy");
}

export function listTime(text: string): string {
  const date = instantOf(text);
  return isSameDay(date, new Date()) ? clock(date) : shortDay(date);
}

/** When an event runs. The end is exclusive, and never before the start. */
export function spanOf(event: CalendarEvent): { start: Date; end: Date } {
  if (!event.isAllDay) {
    const start = instantOf(event.start.dateTime);
    const end = instantOf(event.end.dateTime);
    return { start, end: max([start, end]) };
  }
  const start = dayOf(event.start.dateTime);
  const last = dayOf(event.end.dateTime);
  const endsAtMidnight =
    /T00:00/.test(event.end.dateTime) || +instantOf(event.end.dateTime) === +last;
  const end = endsAtMidnight ? last : addDays(last, 1);
  return { start, end: end > start ? end : addDays(start, 1) };
}

export function occursOn(event: CalendarEvent, day: Date): boolean {
  const { start, end } = spanOf(event);
  return start < addDays(day, 1) && (end > day || start >= day);
}
