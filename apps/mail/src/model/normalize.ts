import { isObject, withDemo } from "@apps/shared/data";
import { demoCalendars, demoEvents, demoTasks } from "../demo/calendar";
import { demoCategories, demoFolders, demoMessages } from "../demo/messages";
import { demoContacts, demoUser } from "../demo/people";
import { dayStamp } from "./dates";
import { folder, recount } from "./folders";
import * as records from "./records";
import { fill, type Loose } from "./records";
import { CALENDAR_VIEWS, type ComposeState, type MailState, MODULES } from "./types";

/** Every record gets an id. */
function numbered(list: Loose[], prefix: string): Loose[] {
  const taken = new Set(list.map((row) => row.id));
  let count = 0;
  const freeId = (): string => {
    const id = `${prefix}-${String(++count).padStart(3, "0")}`;
    return taken.has(id) ? freeId() : id;
  };
  return list.map((row) => (row.id == null ? { ...row, id: freeId() } : row));
}

/** The fields that name a record of each kind. Folders and categories can be read from their ids. */
const NAMING: Record<string, string[]> = {
  msg: ["subject", "body", "bodyPreview", "from"],
  cal: ["name"],
  evt: ["subject", "start"],
  contact: ["displayName", "givenName", "surname", "emailAddresses", "email"],
  task: ["title"],
};

/** A seed's list, or the demo's if the seed has none or only edits it. */
function rows(given: unknown, prefix: string, demoRows: Loose[]): Loose[] {
  const demo = numbered(demoRows, prefix);
  if (!Array.isArray(given)) return demo;
  const naming = NAMING[prefix];
  const list = naming ? (withDemo(given, demo, ...naming) as unknown[]) : given;
  return numbered(list.filter(isObject), prefix);
}

/** A whole state from any seed. What the seed lacks comes from the demo, dated around `now`. */
export function normalize(seed: unknown, now: Date): MailState {
  const given = isObject(seed) ? seed : {};
  const today = dayStamp(now);
  const user = records.user(given.user, demoUser);
  const calendars = rows(given.calendars, "cal", demoCalendars).map(records.calendar);
  const view = fill(
    {
      selectedFolderId: "folder-inbox",
      selectedMessageId: null,
      calendarDate: today,
      searchQuery: "",
      settingsOpen: false,
      settingsSection: "accounts",
      folderPaneCollapsed: false,
    },
    given,
  );
  const state: MailState = {
    ...view,
    user,
    folders: rows(given.folders, "folder", demoFolders).map(folder),
    messages: rows(given.messages, "msg", demoMessages(now, user)).map((m) =>
      records.message(m, user, today),
    ),
    calendars,
    events: rows(given.events, "evt", demoEvents(now)).map((e) =>
      records.event(e, user, calendars, today),
    ),
    contacts: rows(given.contacts, "contact", demoContacts(now)).map(records.contact),
    categories: rows(given.categories, "cat", demoCategories).map(records.category),
    settings: records.settings(given.settings, user),
    tasks: rows(given.tasks, "task", demoTasks(now)).map(records.task),
    selectedModule: MODULES.find((name) => name === given.selectedModule) ?? "mail",
    calendarView: CALENDAR_VIEWS.find((name) => name === given.calendarView) ?? "month",
    composeState: isObject(given.composeState)
      ? fill<ComposeState>({ mode: "new", to: "", subject: "", body: "" }, given.composeState)
      : null,
  };
  recount(state);
  return state;
}
