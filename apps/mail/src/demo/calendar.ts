import { addDays, setDay } from "date-fns";
import { dayEndStamp, dayStamp, utcStamp } from "../model/dates";
import type { Loose } from "../model/records";
import { birthdayOfTomas, type Person, person } from "./people";
import { published } from "./published";

export const demoCalendars: Loose[] = [
  { id: "cal-default", name: "Calendar", color: "#2563A8" },
  { id: "cal-holidays", name: "United States holidays", color: "#1F7A4D", canEdit: false },
  { id: "cal-birthdays", name: "Birthdays", color: "#B85C0A", canEdit: false },
];

const guests = (...keys: Person[]): Loose[] =>
  keys.map((key, index) => ({ ...person(key), status: index === 2 ? "tentative" : "accepted" }));

const allDay = (day: Date): Loose => ({
  start: dayStamp(day),
  end: dayEndStamp(day),
  isAllDay: true,
  showAs: "free",
  reminderMinutesBefore: 1440,
});

export function demoEvents(now: Date): Loose[] {
  /** Days count from this week's Sunday. */
  const at = (day: number, hours: number, length: number): Loose => {
    const date = setDay(now, day);
    return { start: utcStamp(date, hours * 60), end: utcStamp(date, hours * 60 + length) };
  };
  const invitedBy = (key: Person): Loose => ({
    organizer: person(key),
    responseStatus: "accepted",
  });
  return [
    ...[0, 1, 2, 3, 4].map((day) => ({
      id: `evt-standup-${day}`,
      subject: "Morning check-in",
      ...at(day + 1, 9, 30),
      recurrence: "daily",
      location: "Workshop",
      attendees: guests("tomas", "devraj", "oskar"),
      reminderMinutesBefore: 5,
    })),
    {
      id: "evt-1on1",
      subject: published("Catch-up with Tomas"),
      ...at(2, 14, 30),
      recurrence: "weekly",
      location: "Loft",
      attendees: guests("tomas"),
    },
    {
      id: "evt-sprint",
      subject: "Plan the fortnight",
      ...at(1, 10, 60),
      recurrence: "weekly",
      location: "Boiler Room",
      attendees: guests("tomas", "imani", "kenji"),
      body: "Size the backlog and agree what ships in firmware 2.4.",
    },
    {
      id: "evt-demo",
      subject: "Kestrel walkthrough for Sales",
      ...at(3, 15, 60),
      location: "Showroom",
      attendees: guests("beatrix", "wen", "celia"),
      body: "Bring two paired probes and the field gateway.",
    },
    {
      id: "evt-design",
      subject: "Enclosure critique",
      ...at(4, 13, 60),
      ...invitedBy("imani"),
      location: "Studio",
      attendees: guests("imani", "oskar"),
      color: "#7A4FB5",
      categories: ["Purple category"],
    },
    {
      id: "evt-client",
      subject: "Pilot call: Alderbrook Orchards",
      ...at(5, 11, 30),
      attendees: guests("ruth", "beatrix"),
      importance: "high",
      onlineMeetingUrl: "https://meet.harrowgate.example/alderbrook",
      body: "Agree the installation dates for the north block.",
    },
    {
      id: "evt-offsite",
      subject: "Product team away day",
      ...allDay(setDay(now, 12)),
      ...invitedBy("celia"),
      location: "Tidewater Lodge",
      showAs: "oof",
    },
    {
      id: "evt-birthday",
      subject: published("Tomas Reyes's birthday"),
      calendarId: "cal-birthdays",
      ...allDay(birthdayOfTomas(now)),
    },
    {
      id: "evt-qbr",
      subject: "Quarter in numbers",
      ...at(-6, 14, 60),
      ...invitedBy("greta"),
      location: "Boiler Room",
      attendees: guests("greta", "celia", "kenji"),
    },
    {
      id: "evt-lunch",
      subject: published("Welcome lunch for Kenji"),
      ...at(-4, 12, 60),
      location: "Canteen",
      attendees: guests("kenji", "marisol"),
      showAs: "free",
    },
    {
      id: "evt-spring",
      subject: "School holiday",
      calendarId: "cal-holidays",
      ...allDay(addDays(now, 10)),
    },
  ];
}

export function demoTasks(now: Date): Loose[] {
  const due = (days: number): string => dayStamp(addDays(now, days));
  return [
    {
      title: "Sign off the Kestrel launch checklist",
      dueDate: due(0),
      importance: "high",
      categories: ["Blue category"],
    },
    {
      title: published("Answer Greta about the tooling budget"),
      dueDate: due(1),
      importance: "high",
      categories: ["Red category"],
    },
    { title: "Draft the roadmap slides for the away day", dueDate: due(4) },
    { title: published("Read Farah's changes to the warranty"), dueDate: due(-1) },
    { title: "Pick field photos for the brochure", dueDate: due(9), importance: "low" },
    { title: "Reserve the showroom for the walkthrough", dueDate: due(-3), completed: true },
    { title: "Claim expenses for the orchard visit", dueDate: due(-6), completed: true },
  ];
}
