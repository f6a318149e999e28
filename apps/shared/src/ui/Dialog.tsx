import * as Radix from "@radix-ui/react-dialog";
import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useUnsavedWork } from "../unsavedWork";
import { Button, IconButton } from "./Button";
import { Field } from "./fields";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
  footer?: ReactNode;
  width?: number;
  className?: string;
  /** It holds unsaved work, so Escape, the cross, a click outside, Back and a reload ask first. */
  edited?: boolean;
}

/** Escape in a field whose suggestions are open closes only those. */
function leaveEscapeToSuggestions(event: KeyboardEvent): void {
  const { target } = event;
  if (target instanceof HTMLInputElement && target.ariaExpanded === "true") event.preventDefault();
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog(props: DialogProps) {
  const { title, onClose, children, footer, width = 460, className, edited } = props;
  const [leaving, setLeaving] = useState(false);
  const leave = () => (edited ? setLeaving(true) : onClose());
  const stay = () => setLeaving(false);
  useUnsavedWork(edited, leave);
  return (
    <Radix.Root open onOpenChange={leave}>
      <Radix.Portal>
        {/* On a click, not on a press: the rest of the double click that opened it does not count. */}
        <Radix.Overlay className="dialog-overlay" onClick={leave} />
        <Radix.Content
          className={clsx("dialog", className)}
          style={{ width }}
          aria-describedby={undefined}
          onEscapeKeyDown={leaveEscapeToSuggestions}
          onPointerDownOutside={(event) => event.preventDefault()}
        >
          <Radix.Title className="dialog-title">{title}</Radix.Title>
          <div className="dialog-body">{children}</div>
          {footer && <div className="dialog-footer">{footer}</div>}
          {/* Last, so that the first field takes the focus. */}
          <IconButton className="dialog-close" label="Close" icon={X} onClick={leave} />
          {leaving && (
            <Dialog
              title="Discard your changes?"
              onClose={stay}
              footer={
                <>
                  <Button onClick={stay}>Keep editing</Button>
                  <Button variant="danger" onClick={onClose}>
                    Discard
                  </Button>
                </>
              }
            >
              What you entered has not been saved.
            </Dialog>
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormDialogProps extends DialogProps {
  submitLabel: string;
  onSubmit: () => void;
  canSubmit?: boolean;
  danger?: boolean;
}

/** A dialog with Cancel and a submit button. Enter submits; submitting closes it. Typing makes it `edited`. */
export function FormDialog(props: FormDialogProps) {
  const { submitLabel, onSubmit, canSubmit = true, danger, children, footer, ...dialog } = props;
  const [typed, setTyped] = useState(false);
  return (
    <Dialog {...dialog} edited={dialog.edited || typed}>
      <form
        className="dialog-form"
        onChange={() => setTyped(true)}
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          dialog.onClose();
          onSubmit();
        }}
      >
        {children}
        <div className="dialog-actions">
          {footer}
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} disabled={!canSubmit}>
            {submitLabel}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

interface PromptDialogProps {
  title: string;
  label: string;
  initial?: string;
  submitLabel: string;
  onSubmit: (text: string) => void;
  onClose: () => void;
}

/** Asks for one line of text that is not blank. */
export function PromptDialog({ label, initial = "", onSubmit, ...dialog }: PromptDialogProps) {
  const [text, setText] = useState(initial);
  return (
    <FormDialog {...dialog} canSubmit={text.trim() !== ""} onSubmit={() => onSubmit(text.trim())}>
      <Field label={label}>
        <input value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
