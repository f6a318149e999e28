import { DateInput, Field, FormDialog } from "@apps/shared";
import { useState } from "react";
import { applyEdits } from "../model/edits";
import { type EventForm, fieldsOf, followingEnd, formError, formOf } from "../model/eventForm";
import type { CalendarEvent } from "../model/types";
import { update, useAppState } from "../state/store";
import { CategoryPicker } from "../ui/Categories";
import { Check, Problem, Select, useForm } from "../ui/forms";
import { Recipients } from "../ui/Recipients";
import { REMINDERS, REPEATS, SHOW_AS } from "./labels";

/** Edits `event`, and adds it to the calendar if it is not there yet. */
export function EventEditor({ event, onClose }: { event: CalendarEvent; onClose: () => void }) {
  const state = useAppState();
  const { initial, values, set, bind, edited } = useForm(() => formOf(event));
  const [endChosen, setEndChosen] = useState(false);
  const isNew = !state.events.some((other) => other.id === event.id);
  const problem = formError(state, initial, values);
  const calendars = Object.fromEntries(
    state.calendars.filter((c) => c.canEdit).map((c) => [c.id, c.name]),
  );

  function save() {
    update((draft) => {
      if (isNew) draft.events.push({ ...event });
      applyEdits(
        draft.events,
        event.id,
        fieldsOf(state, event, initial),
        fieldsOf(state, event, values),
      );
    });
  }

  // The end follows the start until the user has chosen it.
  function setTime(key: "startDay" | "startTime" | "endDay" | "endTime", value: string) {
    const next: EventForm = { ...values, [key]: value };
    const isEnd = key.startsWith("end");
    if (isEnd) setEndChosen(true);
    set(isEnd || endChosen ? next : { ...next, ...followingEnd(initial, next) });
  }

  const times = [
    ["Start date", "startDay", "date"],
    ["Start time", "startTime", "time"],
    ["End date", "endDay", "date"],
    ["End time", "endTime", "time"],
  ] as const;
  return (
    <FormDialog
      title={isNew ? "New event" : "Edit event"}
      width={720}
      submitLabel="Save"
      canSubmit={values.subject.trim() !== "" && !problem}
      edited={edited}
      onSubmit={save}
      onClose={onClose}
      footer={
        <div className="grow">
          <Problem>{problem}</Problem>
        </div>
      }
    >
      <Field label="Title">
        <input {...bind("subject")} />
      </Field>
      <div className="columns address-lines">
        <Recipients
          label="Attendees"
          value={values.attendees}
          onChange={(attendees) => set({ attendees })}
        />
        <Field label="Location">
          <input {...bind("location")} />
        </Field>
      </div>
      <div className="columns">
        {times.map(([label, key, type]) => (
          <Field key={key} label={label}>
            {type === "date" ? (
              <DateInput value={values[key]} onChange={(day) => setTime(key, day)} />
            ) : (
              <input
                type="time"
                disabled={values.isAllDay}
                value={values[key]}
                onChange={(change) => setTime(key, change.target.value)}
              />
            )}
          </Field>
        ))}
      </div>
      <div className="row spaced">
        <Check
          label="All day"
          checked={values.isAllDay}
          onChange={(isAllDay) => set({ isAllDay })}
        />
        <Check
          label="Online meeting"
          checked={values.isOnlineMeeting}
          onChange={(isOnlineMeeting) => set({ isOnlineMeeting })}
        />
        <Check
          label="High importance"
          checked={values.importance === "high"}
          onChange={(high) => set({ importance: high ? "high" : "normal" })}
        />
        <CategoryPicker names={values.categories} onChange={(categories) => set({ categories })} />
      </div>
      <div className="columns">
        <Select label="Calendar" options={calendars} {...bind("calendarId")} />
        <Select label="Repeat" options={REPEATS} {...bind("repeat")} />
        <Select label="Show as" options={SHOW_AS} {...bind("showAs")} />
        <Select label="Reminder" options={REMINDERS} {...bind("reminder")} />
      </div>
      <Field label="Description">
        <textarea rows={3} {...bind("notes")} />
      </Field>
    </FormDialog>
  );
}
