import { toast, useUnsavedWork } from "@apps/shared";
import { type ComponentProps, useRef, useState } from "react";

interface EditorProps extends Omit<ComponentProps<"input">, "value"> {
  label: string;
  value: string;
  onSave: (text: string) => void;
}

/** A field that replaces some text for one edit. Enter or leaving it saves; Escape does not. */
export function InlineEditor({
  label,
  value,
  onSave,
  onClose,
  problemWith,
  ...input
}: EditorProps & { onClose: () => void; problemWith?: (text: string) => string | false }) {
  const cancelled = useRef(false);
  const [edited, setEdited] = useState(false);
  useUnsavedWork(edited, () => toast("Press Enter to save, or Escape to leave it as it was."));

  function accepts(text: string): boolean {
    const problem = text !== value && problemWith?.(text.trim());
    if (problem) toast(problem);
    return !problem;
  }

  return (
    <input
      className="inline-editor"
      aria-label={label}
      defaultValue={value}
      // biome-ignore lint/a11y/noAutofocus: it appears because the user asked to edit
      autoFocus
      onFocus={(event) => event.target.select()}
      onChange={({ target }) => setEdited(target.value !== value)}
      onBlur={({ target }) => {
        if (!cancelled.current && target.value !== value && accepts(target.value))
          onSave(target.value.trim());
        onClose();
      }}
      onKeyDown={(event) => {
        cancelled.current = event.key === "Escape";
        if (cancelled.current || (event.key === "Enter" && accepts(event.currentTarget.value)))
          event.currentTarget.blur();
      }}
      {...input}
    />
  );
}

/** A heading that is always a field, saved as it is typed. Escape, or leaving a required one blank, undoes the edit. */
export function LiveTitle({ label, value, onSave, required, ...input }: EditorProps) {
  const [draft, setDraft] = useState<string | null>(null);
  const before = useRef(value);
  return (
    <input
      aria-label={label}
      value={draft ?? value}
      onFocus={() => {
        before.current = value;
      }}
      onChange={({ target }) => {
        setDraft(target.value);
        onSave(target.value.trim() || (required ? before.current : ""));
      }}
      onBlur={() => setDraft(null)}
      onKeyDown={(event) => {
        if (event.key === "Escape") onSave(before.current);
        if (event.key === "Escape" || event.key === "Enter") event.currentTarget.blur();
      }}
      {...input}
    />
  );
}
