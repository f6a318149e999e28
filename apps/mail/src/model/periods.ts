/** The days that a calendar view covers, and where its events go. */

import {
  addDays,
  addMonths,
  addWeeks,
  type Day,
  eachDayOfInterval,
  endOfMonth,
  endOfWeek,
  format,
  startOfMonth,
  startOfWeek,
} from "date-fns";
import { longDay, occursOn, spanOf } from "./dates";
import { sameText } from "./text";
import type { CalendarEvent, CalendarView, Settings } from "./types";

export const WEEKDAYS = [
  "Sunday",
  "Monday",
  "Tuesday",
  "Wednesday",
  "Thursday",
  "Friday",
  "Saturday",
];

export function daysOf(view: CalendarView, date: Date, settings: Settings): Date[] {
  if (view === "day") return [date];
  const weekStartsOn = Math.max(
    WEEKDAYS.findIndex((day) => sameText(day, settings.weekStart)),
    0,
  ) as Day;
  const days = eachDayOfInterval({
    start: startOfWeek(view === "month" ? startOfMonth(date) : date, { weekStartsOn }),
    end: endOfWeek(view === "month" ? endOfMonth(date) : date, { weekStartsOn }),
  });
  const worked = days.filter((day) => settings.workingHours.days.includes(day.getDay()));
  return view === "workweek" && worked.length > 0 ? worked : days;
}

export const STEPS = { day: addDays, workweek: addWeeks, week: addWeeks, month: addMonths };

export function titleOf(view: CalendarView, date: Date, days: Date[]): string {
  if (view === "day") return longDay(date);
  if (view === "month") return format(date, "MMMM yyyy");
  return `${format(days[0] ?? date, "MMMM d")} – ${format(days.at(-1) ?? date, "MMMM d, yyyy")}`;
}

export const byStart = (a: CalendarEvent, b: CalendarEvent): number =>
  +spanOf(a).start - +spanOf(b).start || +b.isAllDay - +a.isAllDay;

export const eventsOn = (events: CalendarEvent[], day: Date): CalendarEvent[] =>
  events.filter((event) => occursOn(event, day)).sort(byStart);

export const DAY_MINUTES = 24 * 60;
const SHORTEST_DRAWN = 25;

interface Block {
  event: CalendarEvent;
  /** Minutes since midnight. */
  from: number;
  to: number;
  lane: number;
  lanes: number;
}

/** A day's timed events. Those that overlap share its width. */
export function blocksOn(events: CalendarEvent[], day: Date): Block[] {
  const minutes = (time: Date): number => {
    if (time < day) return 0;
    return time >= addDays(day, 1) ? DAY_MINUTES : time.getHours() * 60 + time.getMinutes();
  };
  const blocks: Block[] = [];
  let cluster: Block[] = [];
  for (const event of eventsOn(events, day).filter((each) => !each.isAllDay)) {
    const { start, end } = spanOf(event);
    const from = Math.min(minutes(start), DAY_MINUTES - SHORTEST_DRAWN);
    const busy = cluster.filter((other) => other.to > from).map((other) => other.lane);
    if (busy.length === 0) cluster = [];
    let lane = 0;
    while (busy.includes(lane)) lane++;
    const block = {
      event,
      from,
      to: Math.max(minutes(end), from + SHORTEST_DRAWN),
      lane,
      lanes: 1,
    };
    cluster.push(block);
    blocks.push(block);
    const lanes = Math.max(...cluster.map((other) => other.lane)) + 1;
    for (const other of cluster) other.lanes = lanes;
  }
  return blocks;
}
