import clsx from "clsx";
import { format, isSameMonth, isToday, setHours } from "date-fns";
import { useLayoutEffect, useRef, useState } from "react";
import { longDay, spanOf } from "../model/dates";
import { eventsOn } from "../model/periods";
import { EventButton, type GridProps } from "./EventButton";
import { dayArea } from "./EventDragging";

const DATE_HEIGHT = 28;
const LINE_HEIGHT = 21;

const briefTime = (time: Date): string => format(time, "h:mmaaa").replace(":00", "");

export function MonthGrid({
  month,
  days,
  events,
  onCreate,
  onOpen,
  onShowDay,
}: GridProps & { month: Date }) {
  const grid = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  const lines = Math.max(Math.floor((height / (days.length / 7) - DATE_HEIGHT) / LINE_HEIGHT), 1);

  useLayoutEffect(() => {
    const measure = () => setHeight(grid.current?.clientHeight ?? 0);
    measure();
    window.addEventListener("resize", measure);
    return () => window.removeEventListener("resize", measure);
  }, []);

  return (
    <>
      <div className="weekdays">
        {days.slice(0, 7).map((day) => (
          <span key={+day}>{format(day, "EEEE")}</span>
        ))}
      </div>
      <div ref={grid} className="month">
        {days.map((day) => {
          const all = eventsOn(events, day);
          const shown = all.length > lines ? all.slice(0, lines - 1) : all;
          return (
            <div
              key={+day}
              className={clsx("month-day", !isSameMonth(day, month) && "outside")}
              {...dayArea(day)}
            >
              <button
                type="button"
                data-row="free day"
                className="free-space"
                tabIndex={-1}
                aria-label={`New event on ${longDay(day)}`}
                onClick={() => onCreate(setHours(day, 9))}
              />
              <button
                type="button"
                data-row="date"
                className={clsx("date", isToday(day) && "today")}
                aria-label={`Show ${longDay(day)}`}
                onClick={() => onShowDay(day)}
              >
                {format(day, day.getDate() === 1 ? "MMM d" : "d")}
              </button>
              {shown.map((event) => (
                <EventButton
                  key={event.id}
                  event={event}
                  onOpen={onOpen}
                  time={event.isAllDay ? undefined : briefTime(spanOf(event).start)}
                />
              ))}
              {shown !== all && (
                <button type="button" className="more" onClick={() => onShowDay(day)}>
                  {all.length - shown.length} more
                </button>
              )}
            </div>
          );
        })}
      </div>
    </>
  );
}
