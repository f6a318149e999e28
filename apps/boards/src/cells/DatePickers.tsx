import { Button, DateInput, Field, IconButton, toast, useUnsavedWork } from "@apps/shared";
import clsx from "clsx";
import {
  addDays,
  addMonths,
  format,
  isSameMonth,
  isValid,
  parseISO,
  startOfMonth,
  startOfWeek,
} from "date-fns";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { asText, asTimeline } from "../state/cells";
import type { CellValue, Timeline } from "../state/types";
import type { PickerProps } from "./pickers";

function Month({ start, end, onPick }: Timeline & { onPick: (day: string) => void }) {
  const [month, setMonth] = useState(() =>
    startOfMonth(isValid(parseISO(start)) ? parseISO(start) : new Date()),
  );
  // Always six weeks, so that the buttons stay in place from month to month.
  const days = Array.from({ length: 42 }, (_, index) => addDays(startOfWeek(month), index));
  return (
    <div>
      <div className="row" data-repeats>
        <strong className="grow">{format(month, "MMMM yyyy")}</strong>
        <IconButton
          label="Previous month"
          icon={ChevronLeft}
          onClick={() => setMonth(addMonths(month, -1))}
        />
        <IconButton
          label="Next month"
          icon={ChevronRight}
          onClick={() => setMonth(addMonths(month, 1))}
        />
      </div>
      <div className="month">
        {days.slice(0, 7).map((day) => (
          <small key={day.getDay()}>{format(day, "EEEEEE")}</small>
        ))}
        {days.map((day) => {
          const iso = format(day, "yyyy-MM-dd");
          return (
            <button
              key={iso}
              type="button"
              data-row="day"
              className={clsx(
                !isSameMonth(day, month) && "outside",
                start < iso && iso < end && "between",
              )}
              aria-label={format(day, "MMMM d, yyyy")}
              aria-pressed={iso === start || iso === end}
              onClick={() => onPick(iso)}
            >
              {day.getDate()}
            </button>
          );
        })}
      </div>
    </div>
  );
}

interface DateFormProps {
  edited: boolean;
  onSave: () => void;
  onClear?: () => void;
  children: ReactNode;
}

function DateForm({ edited, onSave, onClear, children }: DateFormProps) {
  useUnsavedWork(edited, () => toast("Choose Save, or press Escape to leave the date as it was."));
  return (
    <form
      className="date-form"
      data-edited={edited || undefined}
      onSubmit={(event) => {
        event.preventDefault();
        onSave();
      }}
    >
      {children}
      <div className="dialog-actions">
        {onClear && (
          <Button variant="ghost" onClick={onClear}>
            Clear
          </Button>
        )}
        <Button type="submit" variant="primary">
          Save
        </Button>
      </div>
    </form>
  );
}

function DateField({
  label,
  value,
  min,
  onChange,
}: {
  label: string;
  value: string;
  min?: string;
  onChange: (day: string) => void;
}) {
  return (
    <Field label={label}>
      <DateInput required min={min} value={value} onChange={onChange} />
    </Field>
  );
}

const finisher =
  ({ save, close }: PickerProps) =>
  (value: CellValue) => {
    save(value);
    close();
  };

export function DatePicker(props: PickerProps) {
  const stored = asText(props.value).slice(0, 10);
  const [day, setDay] = useState(stored);
  const finish = finisher(props);
  return (
    <DateForm
      edited={day !== stored}
      onSave={() => finish(day)}
      onClear={stored ? () => finish("") : undefined}
    >
      <DateField label="Date" value={day} onChange={setDay} />
      <Month key={day} start={day} end={day} onPick={finish} />
    </DateForm>
  );
}

export function TimelinePicker(props: PickerProps) {
  const stored = asTimeline(props.value);
  const [first = "", last = ""] = [stored?.start.slice(0, 10), stored?.end.slice(0, 10)];
  const [start, setStart] = useState(first);
  const [end, setEnd] = useState(last);
  const finish = finisher(props);

  function pick(day: string) {
    const completes = start !== "" && end === "" && day >= start;
    if (!completes) setStart(day);
    setEnd(completes ? day : "");
  }

  return (
    <DateForm
      edited={start !== first || end !== last}
      onSave={() => finish({ start, end })}
      onClear={stored ? () => finish(null) : undefined}
    >
      <div className="row">
        <DateField label="Start" value={start} onChange={setStart} />
        <DateField label="End" value={end} min={start} onChange={setEnd} />
      </div>
      <Month key={start} start={start} end={end} onPick={pick} />
    </DateForm>
  );
}
