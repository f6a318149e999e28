import { Field } from "@apps/shared";
import { type ChangeEvent, useState } from "react";

type TextKey<T> = { [K in keyof T]: T[K] extends string ? K : never }[keyof T];
type TextEvent = ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>;

/** Makes `bind`, which gives the props of one of a form's text controls. */
export const binder =
  <T extends object>(values: T, set: (fields: Partial<T>) => void) =>
  (key: TextKey<T>) => ({
    value: values[key] as string,
    onChange: (event: TextEvent) => set({ [key]: event.target.value } as Partial<T>),
  });

/** A form's values, and whether they differ from those that it opened with. */
export function useForm<T extends object>(start: () => T) {
  const [initial] = useState(start);
  const [values, setValues] = useState(initial);
  const set = (fields: Partial<T>) => setValues((old) => ({ ...old, ...fields }));
  return { initial, values, set, bind: binder(values, set), edited: values !== initial };
}

interface SelectProps {
  label: string;
  /** Labels by value. */
  options: Record<string, string>;
  value: string;
  onChange: (event: TextEvent) => void;
}

export function Select({ label, options, value, onChange }: SelectProps) {
  // A seeded value that is not on offer must still be shown.
  const all = { ...options, [value]: options[value] ?? value };
  return (
    <Field label={label}>
      <select aria-label={label} value={value} onChange={onChange}>
        {Object.entries(all).map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

interface CheckProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  color?: string;
}

export function Check({ label, checked, onChange, color }: CheckProps) {
  return (
    <label className="check">
      <input
        type="checkbox"
        checked={checked}
        style={{ accentColor: color }}
        onChange={(event) => onChange(event.target.checked)}
      />
      {label}
    </label>
  );
}

export function Problem({ children }: { children: string }) {
  return (
    children && (
      <p role="alert" className="problem">
        {children}
      </p>
    )
  );
}

export const IMPORTANCE = { high: "High", normal: "Normal", low: "Low" };
