import clsx from "clsx";
import { format, isToday, setHours } from "date-fns";
import { useLayoutEffect, useRef } from "react";
import { clock, longDay, spanOf } from "../model/dates";
import { blocksOn, DAY_MINUTES, eventsOn } from "../model/periods";
import { useAppState } from "../state/store";
import { EventButton, type GridProps } from "./EventButton";
import { dayArea } from "./EventDragging";

const HOURS = [...Array(24).keys()];
const percent = (share: number): string => `${share * 100}%`;
const hourOf = (time: string): number => Number.parseInt(time, 10) || 0;

export function TimeGrid({ days, events, onCreate, onOpen, onShowDay }: GridProps) {
  const working = useAppState().settings.workingHours;
  const scroller = useRef<HTMLDivElement>(null);
  const firstHour = hourOf(working.start);
  const columns = { gridTemplateColumns: `56px repeat(${days.length}, minmax(0, 1fr))` };
  const isWorked = (day: Date, hour: number) =>
    working.days.includes(day.getDay()) && hour >= firstHour && hour < hourOf(working.end);

  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, (scroller.current.scrollHeight * (firstHour - 0.25)) / 24);
  }, [firstHour]);

  return (
    <>
      <div className="day-heads" style={columns}>
        <span />
        {days.map((day) => (
          <div key={+day} {...dayArea(day)}>
            <button
              type="button"
              data-row="day"
              className="day-head"
              aria-label={`Show ${longDay(day)}`}
              aria-current={days.length === 1}
              onClick={() => onShowDay(day)}
            >
              <span className={clsx("date", isToday(day) && "today")}>{day.getDate()}</span>
              {format(day, "EEE")}
            </button>
            {eventsOn(events, day)
              .filter((event) => event.isAllDay)
              .map((event) => (
                <EventButton key={event.id} event={event} onOpen={onOpen} />
              ))}
          </div>
        ))}
      </div>
      <div ref={scroller} className="hours" style={columns}>
        <div className="hour-labels">
          {HOURS.map((hour) => (
            <span key={hour}>{format(new Date(2000, 0, 1, hour), "h a")}</span>
          ))}
        </div>
        {days.map((day) => (
          <div key={+day} className="day-column" {...dayArea(day, "hours")}>
            {HOURS.map((hour) => (
              <button
                key={hour}
                type="button"
                data-row="free hour"
                tabIndex={-1}
                className={clsx("hour", !isWorked(day, hour) && "outside")}
                aria-label={`New event on ${longDay(day)} at ${clock(setHours(day, hour))}`}
                onClick={() => onCreate(setHours(day, hour))}
              />
            ))}
            {blocksOn(events, day).map(({ event, from, to, lane, lanes }) => (
              <EventButton
                key={event.id}
                event={event}
                onOpen={onOpen}
                detail={
                  to - from >= 45
                    ? [clock(spanOf(event).start), event.location.displayName]
                        .filter(Boolean)
                        .join(", ")
                    : undefined
                }
                style={{
                  top: percent(from / DAY_MINUTES),
                  height: percent((to - from) / DAY_MINUTES),
                  left: percent((0.94 * lane) / lanes),
                  width: percent(0.94 / lanes),
                }}
              />
            ))}
          </div>
        ))}
      </div>
    </>
  );
}
