import { IconButton } from "@apps/shared";
import clsx from "clsx";
import { addMonths, format, isSameDay, isSameMonth, isToday } from "date-fns";
import { ChevronDown, ChevronUp } from "lucide-react";
import { useState } from "react";
import { longDay } from "../model/dates";
import { daysOf } from "../model/periods";
import { useAppState } from "../state/store";

export function MiniMonth({ date, onPick }: { date: Date; onPick: (day: Date) => void }) {
  const [month, setMonth] = useState(date);
  const days = daysOf("month", month, useAppState().settings);
  return (
    <section aria-label="Date picker">
      <div className="mini-head" data-repeats>
        <strong className="grow">{format(month, "MMMM yyyy")}</strong>
        <IconButton
          label="Earlier dates"
          icon={ChevronUp}
          size={16}
          onClick={() => setMonth(addMonths(month, -1))}
        />
        <IconButton
          label="Later dates"
          icon={ChevronDown}
          size={16}
          onClick={() => setMonth(addMonths(month, 1))}
        />
      </div>
      <div className="mini-month">
        {days.slice(0, 7).map((day) => (
          <span key={day.getDay()} className="muted">
            {format(day, "EEEEE")}
          </span>
        ))}
        {days.map((day) => (
          <button
            key={+day}
            type="button"
            data-row="picked date"
            className={clsx("date", isToday(day) && "today", !isSameMonth(day, month) && "muted")}
            aria-label={longDay(day)}
            aria-pressed={isSameDay(day, date)}
            onClick={() => onPick(day)}
          >
            {day.getDate()}
          </button>
        ))}
      </div>
    </section>
  );
}
