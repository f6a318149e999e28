/** An event as its form holds it, and back. */

import { addMinutes, differenceInMinutes, format, isValid, parseISO, subDays } from "date-fns";
import { parseRecipients, recipientError } from "./compose";
import { dayEndStamp, dayKey, dayStamp, spanOf } from "./dates";
import { bodyLines, nameOf, sameText } from "./text";
import type { CalendarEvent, MailState } from "./types";

const timeKey = (date: Date): string => format(date, "HH:mm");

export function formOf(event: CalendarEvent) {
  const { start, end } = spanOf(event);
  const { subject, calendarId, isAllDay, showAs, importance, categories, isOnlineMeeting } = event;
  return {
    subject,
    calendarId,
    isAllDay,
    showAs,
    importance,
    categories,
    isOnlineMeeting,
    attendees: event.attendees.map((person) => person.email || person.name).join(", "),
    startDay: dayKey(start),
    startTime: isAllDay ? "09:00" : timeKey(start),
    endDay: dayKey(isAllDay ? subDays(end, 1) : end),
    endTime: isAllDay ? "10:00" : timeKey(end),
    location: event.location.displayName,
    notes: bodyLines(event.body),
    repeat: event.recurrence?.pattern ?? "",
    reminder: String(event.reminderMinutesBefore),
  };
}
export type EventForm = ReturnType<typeof formOf>;

const timeOf = (day: string, time: string): Date =>
  day && time ? parseISO(`${day}T${time}`) : new Date(Number.NaN);
const startOf = (form: EventForm): Date =>
  timeOf(form.startDay, form.isAllDay ? "00:00" : form.startTime);
const endOf = (form: EventForm): Date =>
  timeOf(form.endDay, form.isAllDay ? "00:00" : form.endTime);

/** The end that keeps the length which the event had in `initial`. */
export function followingEnd(initial: EventForm, form: EventForm): Partial<EventForm> {
  const length = differenceInMinutes(
    timeOf(initial.endDay, initial.endTime),
    timeOf(initial.startDay, initial.startTime),
  );
  const end = addMinutes(timeOf(form.startDay, form.startTime), length);
  return isValid(end) ? { endDay: dayKey(end), endTime: timeKey(end) } : {};
}

/** The event's `start` and `end` if it began then, and lasted as long. */
export function timesFrom(event: CalendarEvent, start: Date): Pick<CalendarEvent, "start" | "end"> {
  const initial = formOf(event);
  const form = {
    ...initial,
    startDay: dayKey(start),
    ...(!event.isAllDay && { startTime: timeKey(start) }),
  };
  const times = timesOf({ ...form, ...followingEnd(initial, form) });
  return { start: { ...event.start, ...times.start }, end: { ...event.end, ...times.end } };
}

function timesOf(form: EventForm) {
  const [start, end] = [startOf(form), endOf(form)];
  return {
    start: { dateTime: form.isAllDay ? dayStamp(start) : start.toISOString() },
    end: { dateTime: form.isAllDay ? dayEndStamp(end) : end.toISOString() },
  };
}

export function formError(state: MailState, initial: EventForm, form: EventForm): string {
  if (!isValid(startOf(form)) || !isValid(endOf(form)))
    return "Enter when the event starts and ends.";
  if (endOf(form) < startOf(form)) return "The event ends before it starts.";
  return form.attendees === initial.attendees ? "" : recipientError(state, form.attendees);
}

export function fieldsOf(state: MailState, event: CalendarEvent, form: EventForm) {
  const { calendarId, isAllDay, showAs, importance, categories, isOnlineMeeting } = form;
  const meetingUrl = event.onlineMeetingUrl ?? `https://meet.example/${event.id}`;
  return {
    calendarId,
    isAllDay,
    showAs,
    importance,
    categories,
    isOnlineMeeting,
    subject: form.subject.trim(),
    color: state.calendars.find((c) => c.id === calendarId)?.color ?? event.color,
    attendees: parseRecipients(state, form.attendees).map(
      (typed) =>
        event.attendees.find((p) => sameText(p.email || nameOf(p), typed.email)) ?? {
          ...typed,
          status: "none",
        },
    ),
    ...timesOf(form),
    location: { displayName: form.location.trim() },
    body: { contentType: "text", content: form.notes },
    recurrence: form.repeat ? { pattern: form.repeat } : null,
    reminderMinutesBefore: Number(form.reminder),
    onlineMeetingUrl: isOnlineMeeting ? meetingUrl : null,
  };
}
