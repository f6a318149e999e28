import * as Radix from "@radix-ui/react-popover";
import { type ReactElement, type ReactNode, useState } from "react";

interface PopoverProps {
  label: string;
  trigger: ReactElement;
  align?: "start" | "center" | "end";
  children: ReactNode | ((close: () => void) => ReactNode);
}

export function Popover({ label, trigger, align = "start", children }: PopoverProps) {
  const [open, setOpen] = useState(false);
  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      <Radix.Trigger asChild onClick={(event) => event.stopPropagation()}>
        {trigger}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="popover"
          aria-label={label}
          align={align}
          sideOffset={6}
          collisionPadding={8}
          onClick={(event) => event.stopPropagation()}
        >
          {typeof children === "function" ? children(() => setOpen(false)) : children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
