import * as Context from "@radix-ui/react-context-menu";
import * as Dropdown from "@radix-ui/react-dropdown-menu";
import clsx from "clsx";
import { Check, ChevronRight, type LucideIcon } from "lucide-react";
import { type ReactElement, type SyntheticEvent, useRef, useState } from "react";
import { SCREEN_MARGIN } from "./toast";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  /** A colour shown as a dot in place of the icon. */
  swatch?: string;
  shortcut?: string;
  /** Makes the item a choice, ticked when true. */
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  onSelect?: () => void;
  /** Makes the item a submenu. */
  items?: MenuEntry[];
}

/** False and null are skipped, so that a list can hold `condition && item`. */
export type MenuEntry = MenuItem | "separator" | false | null | undefined;

// React bubbles a portal's events to the row that holds the menu, which would act on them too.
const contain = (event: SyntheticEvent) => event.stopPropagation();
const surface = {
  className: "menu",
  collisionPadding: SCREEN_MARGIN,
  onClick: contain,
  onDoubleClick: contain,
  onContextMenu: contain,
  onPointerDown: contain,
};

function Label({ item }: { item: MenuItem }) {
  return (
    <>
      {item.icon && <item.icon size={16} />}
      {item.swatch && <span className="swatch" style={{ background: item.swatch }} />}
      <span className="menu-label">{item.label}</span>
      {item.shortcut && <kbd aria-hidden>{item.shortcut}</kbd>}
      {item.checked && <Check size={16} />}
      {item.items && <ChevronRight size={16} />}
    </>
  );
}

function Entries({ ui, items }: { ui: typeof Dropdown | typeof Context; items: MenuEntry[] }) {
  return items.map((item, position) => {
    if (!item) return null;
    const key = `${position}`;
    if (item === "separator") return <ui.Separator key={key} className="menu-separator" />;
    const shared = {
      className: clsx("menu-item", item.danger && "menu-danger"),
      disabled: item.disabled,
      children: <Label item={item} />,
    };
    if (item.items) {
      return (
        <ui.Sub key={key}>
          <ui.SubTrigger {...shared} />
          <ui.Portal>
            <ui.SubContent {...surface}>
              <Entries ui={ui} items={item.items} />
            </ui.SubContent>
          </ui.Portal>
        </ui.Sub>
      );
    }
    const choice = item.checked !== undefined && {
      role: "menuitemradio",
      "aria-checked": item.checked,
    };
    return <ui.Item key={key} {...shared} {...choice} onSelect={item.onSelect} />;
  });
}

interface MenuProps {
  items: MenuEntry[];
  /** The element that opens the menu. */
  children: ReactElement;
}

export function Menu({
  items,
  children,
  align = "start",
}: MenuProps & { align?: "start" | "end" }) {
  const [open, setOpen] = useState(false);
  const trigger = useRef<HTMLButtonElement>(null);
  return (
    <Dropdown.Root modal={false} open={open} onOpenChange={setOpen}>
      {/* It opens on a click, not on a press, which may start a drag or be half a double click. */}
      <Dropdown.Trigger
        asChild
        ref={trigger}
        onPointerDown={(event) => event.preventDefault()}
        onClick={(event) => {
          contain(event);
          setOpen(!open);
        }}
      >
        {children}
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          {...surface}
          align={align}
          sideOffset={4}
          onInteractOutside={(event) =>
            trigger.current?.contains(event.target as Node) && event.preventDefault()
          }
        >
          <Entries ui={Dropdown} items={items} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function ContextMenu({ items, children }: MenuProps) {
  return (
    <Context.Root modal={false}>
      <Context.Trigger asChild data-context-menu>
        {children}
      </Context.Trigger>
      <Context.Portal>
        <Context.Content {...surface}>
          <Entries ui={Context} items={items} />
        </Context.Content>
      </Context.Portal>
    </Context.Root>
  );
}
