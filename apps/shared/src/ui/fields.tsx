import clsx from "clsx";
import { Search, X } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { IconButton } from "./Button";

/** A label above one input, select or textarea. */
export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface SearchBoxProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  value: string;
  onChange: (text: string) => void;
}

export function SearchBox({ label, onChange, className, ...input }: SearchBoxProps) {
  return (
    <div className={clsx("search-box", className)}>
      <Search size={18} />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
      {input.value && <IconButton label="Clear search" icon={X} onClick={() => onChange("")} />}
    </div>
  );
}
