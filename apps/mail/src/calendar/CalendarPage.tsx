import { Button, EmptyState, IconButton, matches, newId } from "@apps/shared";
import { addHours, isToday, setHours } from "date-fns";
import { CalendarPlus, ChevronLeft, ChevronRight, SearchX } from "lucide-react";
import { useState } from "react";
import { dayOf, dayStamp } from "../model/dates";
import { edit } from "../model/edits";
import { byStart, daysOf, STEPS, titleOf } from "../model/periods";
import * as records from "../model/records";
import { bodyText, spelledOut } from "../model/text";
import { CALENDAR_VIEWS, type CalendarEvent } from "../model/types";
import { Header } from "../shell/Header";
import { assign, update, useAppState } from "../state/store";
import { Check } from "../ui/forms";
import { EventButton, whenOf } from "./EventButton";
import { EventDetails } from "./EventDetails";
import { EventDragging } from "./EventDragging";
import { EventEditor } from "./EventEditor";
import { MiniMonth } from "./MiniMonth";
import { MonthGrid } from "./MonthGrid";
import { TimeGrid } from "./TimeGrid";

const VIEW_LABELS = { day: "Day", workweek: "Work week", week: "Week", month: "Month" };

export function CalendarPage() {
  const state = useAppState();
  const [query, setQuery] = useState("");
  const [openId, setOpenId] = useState<string | null>(null);
  const [edited, setEdited] = useState<CalendarEvent | null>(null);
  const view = state.calendarView;
  const date = dayOf(state.calendarDate);
  const days = daysOf(view, date, state.settings);
  const hidden = state.calendars.filter((c) => !c.isVisible).map((c) => c.id);
  const events = state.events.filter((event) => !hidden.includes(event.calendarId));
  const open = state.events.find((event) => event.id === openId);
  const unit = view === "workweek" ? "week" : view;

  function goTo(day: Date, calendarView = view) {
    setQuery("");
    const moved = +day !== +date;
    assign({ calendarView, calendarDate: moved ? dayStamp(day) : state.calendarDate });
  }

  function create(start: Date) {
    const times = { start: start.toISOString(), end: addHours(start, 1).toISOString() };
    const writable = state.calendars.filter((c) => c.canEdit);
    setEdited(
      records.event({ id: newId("evt-"), ...times }, state.user, writable, dayStamp(start)),
    );
  }

  const grid = {
    days,
    events,
    onCreate: create,
    onOpen: setOpenId,
    onShowDay: (day: Date) => goTo(day, "day"),
  };
  function content() {
    if (query.trim()) return <Results events={state.events} query={query} onOpen={setOpenId} />;
    return (
      <EventDragging>
        {view === "month" ? <MonthGrid {...grid} month={date} /> : <TimeGrid {...grid} />}
      </EventDragging>
    );
  }

  return (
    <>
      <Header title="Calendar" query={query} onSearch={setQuery} />
      <div className="toolbar" role="toolbar" aria-label="Calendar actions">
        <Button variant="primary" icon={CalendarPlus} onClick={() => create(setHours(date, 9))}>
          New event
        </Button>
        <span className="divider" />
        <Button variant="ghost" disabled={isToday(date)} onClick={() => goTo(new Date())}>
          Today
        </Button>
        <IconButton
          label={`Previous ${unit}`}
          icon={ChevronLeft}
          data-repeats
          onClick={() => goTo(STEPS[view](date, -1))}
        />
        <IconButton
          label={`Next ${unit}`}
          icon={ChevronRight}
          data-repeats
          onClick={() => goTo(STEPS[view](date, 1))}
        />
        <h2 className="grow">{titleOf(view, date, days)}</h2>
        <div className="segments">
          {CALENDAR_VIEWS.map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === view}
              onClick={() => goTo(date, each)}
            >
              {VIEW_LABELS[each]}
            </button>
          ))}
        </div>
      </div>
      <div className="page">
        <aside className="sidebar">
          <MiniMonth key={state.calendarDate} date={date} onPick={goTo} />
          <section className="calendars">
            <h2>My calendars</h2>
            {state.calendars.map(({ id, name, color, isVisible }) => (
              <Check
                key={id}
                label={name}
                color={color}
                checked={isVisible}
                onChange={() =>
                  update((draft) => edit(draft.calendars, id, { isVisible: !isVisible }))
                }
              />
            ))}
          </section>
        </aside>
        <main className="card grow">{content()}</main>
      </div>
      {open && (
        <EventDetails
          event={open}
          onClose={() => setOpenId(null)}
          onEdit={() => {
            setOpenId(null);
            setEdited(open);
          }}
        />
      )}
      {edited && <EventEditor event={edited} onClose={() => setEdited(null)} />}
    </>
  );
}

function Results({
  events,
  query,
  onOpen,
}: {
  events: CalendarEvent[];
  query: string;
  onOpen: (id: string) => void;
}) {
  const found = events.filter((e) =>
    matches(
      query,
      e.subject,
      e.location.displayName,
      bodyText(e.body),
      ...e.attendees.map(spelledOut),
      ...e.categories,
    ),
  );
  if (found.length === 0)
    return <EmptyState icon={SearchX} title="No results" hint="No event matches." />;
  return (
    <div className="event-results">
      {found.sort(byStart).map((event) => (
        <EventButton key={event.id} event={event} onOpen={onOpen} detail={whenOf(event)} />
      ))}
    </div>
  );
}
