import { askFirst, Button, Dialog, SafeHtml } from "@apps/shared";
import { Pencil, Trash2 } from "lucide-react";
import { edit, remove } from "../model/edits";
import { bodyHtml, nameOf } from "../model/text";
import type { CalendarEvent } from "../model/types";
import { update, useAppState } from "../state/store";
import { CategoryChips } from "../ui/Categories";
import { Facts } from "../ui/Facts";
import { whenOf } from "./EventButton";
import { ANSWERS, REMINDERS, REPEATS, SHOW_AS } from "./labels";

interface EventDetailsProps {
  event: CalendarEvent;
  onEdit: () => void;
  onClose: () => void;
}

export function EventDetails({ event, onEdit, onClose }: EventDetailsProps) {
  const calendar = useAppState().calendars.find((c) => c.id === event.calendarId);
  const canEdit = calendar?.canEdit ?? true;

  const erase = () =>
    askFirst({
      title: "Delete event",
      text: `“${event.subject}” will be deleted.`,
      onSubmit: () => update((state) => remove(state.events, event.id)),
    });

  const answers = (
    <div className="segments">
      {Object.entries(ANSWERS).map(([responseStatus, label]) => (
        <button
          key={label}
          type="button"
          aria-pressed={event.responseStatus === responseStatus}
          onClick={() => update((state) => edit(state.events, event.id, { responseStatus }))}
        >
          {label}
        </button>
      ))}
    </div>
  );
  const footer = canEdit ? (
    <>
      <Button icon={Pencil} onClick={onEdit}>
        Edit
      </Button>
      <Button icon={Trash2} onClick={erase}>
        Delete
      </Button>
    </>
  ) : (
    <span className="muted grow">This calendar is read-only.</span>
  );
  return (
    <Dialog title={event.subject || "(No title)"} width={560} footer={footer} onClose={onClose}>
      <Facts
        facts={{
          Status: event.isCancelled && "Cancelled",
          When: whenOf(event),
          Repeats:
            event.recurrence && (REPEATS[event.recurrence.pattern] ?? event.recurrence.pattern),
          Location: event.location.displayName,
          "Online meeting": event.isOnlineMeeting && (event.onlineMeetingUrl ?? "Yes"),
          Organizer: nameOf(event.organizer),
          Attendees: event.attendees.map((person) => (
            <p key={person.email + person.name}>
              {nameOf(person)}{" "}
              <span className="muted">
                {person.email} · {person.status === "none" ? "no answer" : person.status}
              </span>
            </p>
          )),
          Calendar: calendar?.name,
          "Show as": SHOW_AS[event.showAs] ?? event.showAs,
          Importance: event.importance === "high" && "High",
          Reminder:
            REMINDERS[event.reminderMinutesBefore] ??
            `${event.reminderMinutesBefore} minutes before`,
          Categories: event.categories.length > 0 && <CategoryChips names={event.categories} />,
          Description: event.body.content && <SafeHtml html={bodyHtml(event.body)} />,
          "Your answer": canEdit && event.responseStatus !== "organizer" && answers,
        }}
      />
    </Dialog>
  );
}
