import { CalendarDays, CircleCheckBig, Mail, Users } from "lucide-react";
import { useLayoutEffect } from "react";
import { Link, Navigate, Route, Routes, useLocation } from "react-router";
import { CalendarPage } from "../calendar/CalendarPage";
import { Compose } from "../mail/Compose";
import { MailPage } from "../mail/MailPage";
import { MODULES } from "../model/types";
import { PeoplePage } from "../people/PeoplePage";
import { SettingsDialog } from "../settings/SettingsDialog";
import { assign, useAppState } from "../state/store";
import { TasksPage } from "../tasks/TasksPage";
import { moduleAt, modulePath, useHistorySelection } from "./navigation";

const RAIL = {
  mail: { label: "Mail", Icon: Mail },
  calendar: { label: "Calendar", Icon: CalendarDays },
  people: { label: "People", Icon: Users },
  tasks: { label: "Tasks", Icon: CircleCheckBig },
};

export function App() {
  const state = useAppState();
  const current = moduleAt(useLocation().pathname);
  const { theme, density } = state.settings;
  useHistorySelection();

  // On the root element, so that dialogs and menus get the theme too.
  useLayoutEffect(() => {
    Object.assign(document.documentElement.dataset, { theme, density });
  }, [theme, density]);

  return (
    <div className="shell">
      <nav className="rail" aria-label="Modules">
        {MODULES.map((module) => {
          const { label, Icon } = RAIL[module];
          return (
            <Link
              key={module}
              to={modulePath(state, module)}
              aria-current={module === current && "page"}
              onClick={() => assign({ selectedModule: module })}
            >
              <Icon size={20} />
              {label}
            </Link>
          );
        })}
      </nav>
      <Routes>
        <Route path="/mail/:slug" element={<MailPage />} />
        <Route path="/calendar" element={<CalendarPage />} />
        <Route path="/people" element={<PeoplePage />} />
        <Route path="/tasks" element={<TasksPage />} />
        <Route
          path="*"
          element={<Navigate replace to={modulePath(state, current ?? state.selectedModule)} />}
        />
      </Routes>
      {state.composeState && <Compose compose={state.composeState} />}
      {state.settingsOpen && <SettingsDialog />}
    </div>
  );
}
