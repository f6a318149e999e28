/** The app's state. schemas/mail.schema.json describes the same shape for task authors. */

export const MODULES = ["mail", "calendar", "people", "tasks"] as const;
export const CALENDAR_VIEWS = ["day", "workweek", "week", "month"] as const;

export type Module = (typeof MODULES)[number];
export type CalendarView = (typeof CALENDAR_VIEWS)[number];
export type Importance = "low" | "normal" | "high";
export type ComposeMode = "new" | "reply" | "replyAll" | "forward";

export interface Address {
  name: string;
  email: string;
}

export interface Body {
  contentType: string;
  content: string;
}

export interface User {
  id: string;
  displayName: string;
  email: string;
  initials: string;
  avatarColor: string;
  jobTitle: string;
  company: string;
  timezone: string;
  signature: string;
}

export interface Folder {
  id: string;
  displayName: string;
  parentFolderId: string | null;
  wellKnownName: string | null;
  totalItemCount: number;
  unreadItemCount: number;
  isSystem: boolean;
  icon: string;
  childFolders: string[];
  isFavorite: boolean;
}

export interface Attachment {
  id: string;
  name: string;
  contentType: string;
  size: number;
  isInline: boolean;
  /** Where the bytes are, for an uploaded file. */
  url?: string;
  /** The text of a file that was never uploaded. */
  content?: string;
}

export interface Message {
  id: string;
  conversationId: string;
  parentFolderId: string;
  subject: string;
  bodyPreview: string;
  body: Body;
  from: Address;
  sender: Address;
  toRecipients: Address[];
  ccRecipients: Address[];
  bccRecipients: Address[];
  receivedDateTime: string;
  sentDateTime: string;
  isRead: boolean;
  isDraft: boolean;
  importance: Importance;
  flag: { flagStatus: string };
  categories: string[];
  hasAttachments: boolean;
  attachments: Attachment[];
  inferenceClassification: string;
  isPinned: boolean;
}

export interface Calendar {
  id: string;
  name: string;
  color: string;
  isDefault: boolean;
  isVisible: boolean;
  canEdit: boolean;
}

export interface Moment {
  dateTime: string;
  timeZone: string;
}

export interface Attendee extends Address {
  status: string;
}

export interface CalendarEvent {
  id: string;
  subject: string;
  calendarId: string;
  color: string;
  body: Body;
  start: Moment;
  end: Moment;
  location: { displayName: string };
  isAllDay: boolean;
  isCancelled: boolean;
  organizer: Address;
  attendees: Attendee[];
  importance: string;
  showAs: string;
  sensitivity: string;
  categories: string[];
  isOnlineMeeting: boolean;
  onlineMeetingUrl: string | null;
  recurrence: { pattern: string } | null;
  reminderMinutesBefore: number;
  hasAttachments: boolean;
  responseStatus: string;
}

export interface Contact {
  id: string;
  displayName: string;
  givenName: string;
  surname: string;
  emailAddresses: { address: string; name: string }[];
  businessPhones: string[];
  mobilePhone: string | null;
  homePhones: string[];
  jobTitle: string | null;
  companyName: string | null;
  department: string | null;
  officeLocation: string | null;
  businessAddress: Record<string, unknown> | null;
  homeAddress: Record<string, unknown> | null;
  birthday: string | null;
  personalNotes: string;
  initials: string;
  avatarColor: string;
  isFavorite: boolean;
  categories: string[];
}

export interface Category {
  id: string;
  displayName: string;
  color: string;
  presetIndex: number;
}

export interface Task {
  id: string;
  title: string;
  dueDate: string | null;
  completed: boolean;
  importance: Importance;
  categories: string[];
}

export interface Settings {
  readingPanePosition: string;
  density: string;
  conversationView: boolean;
  focusedInbox: boolean;
  autoReply: { enabled: boolean; internalMessage: string; externalMessage: string };
  signature: { name: string; html: string; useForNew: boolean; useForReply: boolean };
  theme: string;
  previewText: boolean;
  weekStart: string;
  workingHours: { start: string; end: string; days: number[] };
}

export interface ComposeState {
  mode: ComposeMode;
  to: string;
  subject: string;
  body: string;
  cc?: string;
  replyTo?: Message;
  forwardFrom?: Message;
  /** The saved draft that is being edited. */
  draftId?: string;
}

export interface MailState {
  user: User;
  folders: Folder[];
  messages: Message[];
  calendars: Calendar[];
  events: CalendarEvent[];
  contacts: Contact[];
  categories: Category[];
  settings: Settings;
  tasks: Task[];
  selectedFolderId: string;
  selectedMessageId: string | null;
  selectedModule: Module;
  calendarView: CalendarView;
  calendarDate: string;
  searchQuery: string;
  composeState: ComposeState | null;
  settingsOpen: boolean;
  settingsSection: string;
  folderPaneCollapsed: boolean;
}
