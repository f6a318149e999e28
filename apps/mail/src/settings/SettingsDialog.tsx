import { Button, Dialog } from "@apps/shared";
import { CalendarDays, Mail, Palette, UserRound } from "lucide-react";
import { assign, useAppState } from "../state/store";
import { SideItem } from "../ui/SideItem";
import { Account, Appearance, CalendarSettings, MailLayout } from "./sections";

const SECTIONS = [
  { id: "accounts", label: "Account", icon: UserRound, Content: Account },
  { id: "general", label: "Appearance", icon: Palette, Content: Appearance },
  { id: "mail", label: "Mail layout", icon: Mail, Content: MailLayout },
  { id: "calendar", label: "Calendar", icon: CalendarDays, Content: CalendarSettings },
] as const;

const close = () => assign({ settingsOpen: false });

export function SettingsDialog() {
  const { settingsSection } = useAppState();
  const current = SECTIONS.find(({ id }) => id === settingsSection) ?? SECTIONS[0];
  const footer = (
    <>
      <span className="muted grow">Changes are saved as you make them.</span>
      <Button variant="primary" onClick={close}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog title="Settings" width={860} footer={footer} onClose={close}>
      <div className="settings">
        <nav aria-label="Settings sections">
          {SECTIONS.map(({ id, label, icon }) => (
            <SideItem
              key={id}
              label={label}
              icon={icon}
              current={id === current.id}
              onSelect={() => assign({ settingsSection: id })}
            />
          ))}
        </nav>
        <div className="stack grow">
          <current.Content />
        </div>
      </div>
    </Dialog>
  );
}
