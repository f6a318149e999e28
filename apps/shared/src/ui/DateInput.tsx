import { parse } from "date-fns";
import type { ComponentProps } from "react";

interface DateInputProps extends Omit<ComponentProps<"input">, "onChange"> {
  value: string;
  onChange: (value: string) => void;
  withTime?: boolean;
  /** The date cannot lie ahead, as a birthday cannot. */
  past?: boolean;
}

/** The browser reads a year typed as 26 as 0026. This is the nearest year that ends in those digits. */
function withCentury(value: string, past: boolean): string {
  return value.replace(/^00(\d\d)/, (_, digits: string) => {
    const now = new Date();
    const year = parse(digits, "yy", now).getFullYear();
    return String(past && year > now.getFullYear() ? year - 100 : year);
  });
}

/** A date field that completes a year of two digits when it is left, or on Enter. */
export function DateInput({ value, onChange, withTime, past, min, ...input }: DateInputProps) {
  const time = withTime ? "T00:00" : "";

  function complete() {
    const completed = withCentury(value, Boolean(past));
    if (completed !== value) onChange(completed);
  }

  return (
    <input
      type={withTime ? "datetime-local" : "date"}
      min={min || `1000-01-01${time}`}
      max={`9999-12-31${time}`}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onBlur={complete}
      onKeyDown={(event) => event.key === "Enter" && complete()}
      {...input}
    />
  );
}
