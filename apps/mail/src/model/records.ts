/** Completes one record of a seed: given fields stay as they are, known or not. */

import { isObject, type Raw } from "@apps/shared/data";
import { addHours } from "date-fns";
import { instantOf } from "./dates";
import {
  colorFor,
  escapeHtml,
  initialsOf,
  looksLikeHtml,
  PALETTE,
  parseAddress,
  previewOf,
  textToHtml,
} from "./text";
import type {
  Address,
  Attachment,
  Body,
  Calendar,
  CalendarEvent,
  Category,
  Contact,
  Message,
  Moment,
  Settings,
  Task,
  User,
} from "./types";

export type Loose = Raw;

export const text = (value: unknown, fallback = ""): string =>
  typeof value === "string" && value ? value : fallback;

const kindOf = (value: unknown): string => (Array.isArray(value) ? "array" : typeof value);

/** `given` over `defaults`. A null, or a value of another type than its default, counts as missing. */
export function fill<T extends object>(defaults: T, given: unknown): T {
  const result: Loose = { ...(defaults as Loose), ...(isObject(given) ? given : {}) };
  for (const [key, fallback] of Object.entries(defaults)) {
    const value = result[key];
    if (fallback === null) result[key] = value ?? null;
    else if (isObject(fallback)) result[key] = fill(fallback, value);
    else if (typeof fallback === "string" && typeof value === "number") result[key] = String(value);
    else if (typeof fallback === "boolean" && typeof value === "number") result[key] = value !== 0;
    else if (kindOf(value) !== kindOf(fallback)) result[key] = fallback;
  }
  return result as T;
}

function listOf(value: unknown): unknown[] {
  return (Array.isArray(value) ? value : [value || null]).filter((item) => item != null);
}

const names = (value: unknown): string[] =>
  listOf(value).map((item) =>
    isObject(item) ? text(item.displayName, text(item.name)) : String(item),
  );

function address(given: unknown, fallback: Address = { name: "", email: "" }): Address {
  if (typeof given === "string") return parseAddress(given);
  if (!isObject(given)) return fallback;
  const email = text(given.email, text(given.address));
  return fill({ name: email, email }, given);
}

const addresses = (given: unknown): Address[] => listOf(given).map((item) => address(item));

export const addressOf = (user: User): Address => ({ name: user.displayName, email: user.email });

function body(given: unknown, fallback: Body): Body {
  if (typeof given !== "string") return fill(fallback, given);
  return { contentType: looksLikeHtml(given) ? "html" : "text", content: given };
}

export function user(given: unknown, demo: Omit<User, "initials" | "signature">): User {
  const { displayName } = fill(demo, given);
  const signature = `<p>Kind regards,<br>${escapeHtml(displayName)}</p>`;
  return fill({ ...demo, initials: initialsOf(displayName), signature }, given);
}

export function settings(given: unknown, owner: User): Settings {
  return fill<Settings>(
    {
      readingPanePosition: "right",
      density: "medium",
      conversationView: true,
      focusedInbox: true,
      autoReply: { enabled: false, internalMessage: "", externalMessage: "" },
      signature: {
        name: "Default Signature",
        html: owner.signature,
        useForNew: true,
        useForReply: false,
      },
      theme: "light",
      previewText: true,
      weekStart: "Sunday",
      workingHours: { start: "08:00", end: "17:00", days: [1, 2, 3, 4, 5] },
    },
    given,
  );
}

function attachment(given: unknown, id: string): Attachment {
  return fill(
    { id, name: "attachment", contentType: "application/octet-stream", size: 0, isInline: false },
    typeof given === "string" ? { name: given } : given,
  );
}

export function message(given: Loose, owner: User, today: string): Message {
  const id = String(given.id);
  const isOutgoing =
    Boolean(given.isDraft) || /^folder-(drafts|sentitems)$/.test(text(given.parentFolderId));
  const writer = isOutgoing ? addressOf(owner) : { name: "Unknown sender", email: "" };
  const from = address(given.from ?? given.sender, writer);
  const content = body(given.body, {
    contentType: "html",
    content: textToHtml(text(given.bodyPreview)),
  });
  const attachments = listOf(given.attachments).map((item, i) =>
    attachment(item, `att-${id}-${i + 1}`),
  );
  const time = text(given.receivedDateTime, text(given.sentDateTime, today));
  const shaped = {
    body: content,
    from,
    sender: address(given.sender, from),
    toRecipients: addresses(given.toRecipients ?? (isOutgoing ? [] : addressOf(owner))),
    ccRecipients: addresses(given.ccRecipients),
    bccRecipients: addresses(given.bccRecipients),
    categories: names(given.categories),
    attachments,
  };
  return fill<Message>(
    {
      id,
      conversationId: `conv-${id}`,
      parentFolderId: given.isDraft ? "folder-drafts" : "folder-inbox",
      subject: "",
      bodyPreview: text(given.bodyPreview) || previewOf(content),
      ...shaped,
      receivedDateTime: time,
      sentDateTime: time,
      isRead: false,
      isDraft: given.parentFolderId === "folder-drafts",
      importance: "normal",
      flag: { flagStatus: text(given.flag, "notFlagged") },
      hasAttachments: attachments.length > 0,
      inferenceClassification: "focused",
      isPinned: false,
    },
    { ...given, ...shaped },
  );
}

export function calendar(given: Loose): Calendar {
  const id = String(given.id);
  return fill(
    {
      id,
      name: "Calendar",
      color: colorFor(id),
      isDefault: id === "cal-default",
      isVisible: true,
      canEdit: true,
    },
    given,
  );
}

export function event(
  given: Loose,
  owner: User,
  calendars: Calendar[],
  today: string,
): CalendarEvent {
  const moment = (value: unknown, fallback: string): Moment =>
    fill({ dateTime: text(value, fallback), timeZone: owner.timezone }, value);
  const home =
    calendars.find((c) => c.id === given.calendarId) ??
    calendars.find((c) => c.isDefault) ??
    calendars[0];
  const start = moment(given.start, today);
  const end = given.isAllDay
    ? start.dateTime
    : addHours(instantOf(start.dateTime), 1).toISOString();
  const shaped = {
    body: body(given.body, { contentType: "text", content: "" }),
    start,
    end: moment(given.end, end),
    organizer: address(given.organizer, addressOf(owner)),
    attendees: addresses(given.attendees).map((person) =>
      fill({ ...person, status: "none" }, person),
    ),
    categories: names(given.categories),
    recurrence: given.recurrence
      ? fill({ pattern: text(given.recurrence, "weekly") }, given.recurrence)
      : null,
  };
  return fill<CalendarEvent>(
    {
      id: String(given.id),
      subject: "",
      calendarId: home?.id ?? "cal-default",
      color: home?.color ?? colorFor(""),
      ...shaped,
      location: { displayName: text(given.location) },
      isAllDay: false,
      isCancelled: false,
      importance: "normal",
      showAs: "busy",
      sensitivity: "normal",
      isOnlineMeeting: Boolean(given.onlineMeetingUrl),
      onlineMeetingUrl: null,
      reminderMinutesBefore: 15,
      hasAttachments: false,
      responseStatus: shaped.organizer.email === owner.email ? "organizer" : "none",
    },
    { ...given, ...shaped },
  );
}

export function contact(given: Loose): Contact {
  const displayName = text(
    given.displayName,
    `${text(given.givenName)} ${text(given.surname)}`.trim(),
  );
  const [givenName = "", ...rest] = displayName.split(" ");
  const shaped = {
    emailAddresses: listOf(given.emailAddresses ?? given.email).map((item) =>
      fill({ address: isObject(item) ? text(item.email) : text(item), name: displayName }, item),
    ),
    businessPhones: names(given.businessPhones),
    homePhones: names(given.homePhones),
    categories: names(given.categories),
  };
  return fill<Contact>(
    {
      id: String(given.id),
      displayName,
      givenName,
      surname: rest.join(" "),
      ...shaped,
      mobilePhone: null,
      jobTitle: null,
      companyName: null,
      department: null,
      officeLocation: null,
      businessAddress: null,
      homeAddress: null,
      birthday: null,
      personalNotes: "",
      initials: initialsOf(displayName),
      avatarColor: colorFor(displayName),
      isFavorite: false,
    },
    { ...given, ...shaped },
  );
}

export function category(given: Loose, index: number): Category {
  const color = PALETTE[index % 6] as string;
  return fill(
    {
      id: String(given.id),
      displayName: text(given.name, "Category"),
      color,
      presetIndex: index % 6,
    },
    given,
  );
}

export function task(given: Loose): Task {
  return fill<Task>(
    {
      id: String(given.id),
      title: "",
      dueDate: null,
      completed: false,
      importance: "normal",
      categories: [],
    },
    { ...given, categories: names(given.categories) },
  );
}
