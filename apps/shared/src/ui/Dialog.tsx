import * as Radix from "@radix-ui/react-dialog";
import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "./Button";
import { Field } from "./fields";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
  footer?: ReactNode;
  width?: number;
  className?: string;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, children, footer, width = 460, className }: DialogProps) {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-overlay" />
        <Radix.Content
          className={clsx("dialog", className)}
          style={{ width }}
          aria-describedby={undefined}
        >
          <Radix.Title className="dialog-title">{title}</Radix.Title>
          <div className="dialog-body">{children}</div>
          {footer && <div className="dialog-footer">{footer}</div>}
          {/* Last, so that the first field takes the focus. */}
          <IconButton className="dialog-close" label="Close" icon={X} onClick={onClose} />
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

/** A dialog with Cancel and a submit button. Enter submits; submitting closes it. */
export function FormDialog(props: FormDialogProps) {
  const { submitLabel, onSubmit, canSubmit = true, danger, children, footer, ...dialog } = props;
  return (
    <Dialog {...dialog}>
      <form
        className="dialog-form"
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
