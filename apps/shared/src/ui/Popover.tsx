import * as Radix from "@radix-ui/react-popover";
import { type ReactElement, type ReactNode, useState } from "react";
import { SCREEN_MARGIN, toast } from "./toast";

interface PopoverProps {
  label: string;
  trigger: ReactElement;
  align?: "start" | "center" | "end";
  /** It holds a form, which a click outside does not close while the form has `data-edited`. */
  hasForm?: boolean;
  children: ReactNode | ((close: () => void) => ReactNode);
}

export function Popover({ label, trigger, align = "start", hasForm, children }: PopoverProps) {
  const [open, setOpen] = useState(false);

  function keepEdits(event: Event) {
    if (!hasForm || !document.querySelector(".popover [data-edited]")) return;
    event.preventDefault();
    toast(`${label} is not saved yet. Choose Save, or press Escape to leave it as it was.`);
  }

  return (
    <Radix.Root modal={hasForm} open={open} onOpenChange={setOpen}>
      <Radix.Trigger asChild onClick={(event) => event.stopPropagation()}>
        {trigger}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="popover"
          aria-label={label}
          align={align}
          sideOffset={6}
          collisionPadding={SCREEN_MARGIN}
          onPointerDownOutside={keepEdits}
          onClick={(event) => event.stopPropagation()}
        >
          {typeof children === "function" ? children(() => setOpen(false)) : children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
