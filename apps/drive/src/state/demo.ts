import demoFiles from "./demoFiles.json";
import { published } from "./published";
import type { Item, ItemType, Role, State, User } from "./types";

export const DEMO_TIME = Date.UTC(2026, 2, 12, 16);
const HOUR = 3_600_000;

interface Sketch {
  name: string;
  type: string;
  in: number | null;
  owner?: number;
  shared?: Record<string, string | undefined>;
  hue?: number;
  starred?: boolean;
  trashed?: boolean;
  color?: string;
  size?: number;
  description?: string;
  content?: string;
}

const PEOPLE = ["Noor Haddad", "Tomas Lindqvist", "Imani Okafor", "Keiko Arai", "Rafael Duarte"];
const FOLDERS: Omit<Sketch, "type">[] = [
  { name: "Projects", in: null, starred: true, shared: { 2: "editor", 3: "editor" } },
  { name: "Home", in: null },
  { name: "Pictures", in: null, color: "#FBBC04" },
  { name: "Team Handbook", in: null, shared: { 2: "editor", 4: "editor", 5: "viewer" } },
  { name: "Accounts", in: 1 },
  { name: "Site Drawings", in: 1, color: "#4285F4" },
  { name: "Tax Returns", in: 2 },
];

const numbered = (prefix: string, n: number | string) => `${prefix}_${`${n}`.padStart(3, "0")}`;
const byId = <T extends { id: string }>(all: T[]) => Object.fromEntries(all.map((x) => [x.id, x]));

function person(name: string, index: number): User {
  const email = `${name.toLowerCase().replace(" ", ".")}@fernhill.example`;
  return { id: numbered("user", index + 1), name, email: published(email), avatar: "" };
}

function landscape(hue: number): string {
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="800" height="500" viewBox="0 0 80 50">` +
    `<path d="M0 0h80v50H0z" fill="hsl(${hue} 70% 84%)"/>` +
    `<circle cx="${15 + (hue % 53)}" cy="16" r="6" fill="#fffbe8"/>` +
    `<path d="M0 30Q${hue % 40} 14 42 28T80 22v28H0z" fill="hsl(${hue} 30% 60%)"/>` +
    `<path d="M0 36Q22 44 44 34T80 36v14H0z" fill="hsl(${110 + (hue % 50)} 32% 38%)"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function item(id: string, sketch: Sketch, index: number): Item {
  const { in: folder, owner = 1, shared = {}, hue, type, ...fields } = published(sketch);
  const modifiedAt = DEMO_TIME - ((index * 233) % 1500) * HOUR;
  const createdAt = modifiedAt - 700 * HOUR;
  const picture = hue === undefined ? undefined : landscape(hue);
  return {
    id,
    parentId: folder === null ? null : numbered("folder", folder),
    type: type as ItemType,
    size: decodeURIComponent(picture?.split(",")[1] ?? "").length || (fields.content?.length ?? 0),
    ownerId: numbered("user", owner),
    sharedWith: Object.entries(shared).map(([user, role]) => ({
      userId: numbered("user", user),
      role: role as Role,
      addedAt: new Date(createdAt).toISOString(),
    })),
    starred: false,
    trashed: false,
    color: null,
    createdAt,
    modifiedAt,
    accessedAt: Math.round((modifiedAt + DEMO_TIME) / 2),
    ...(picture && { thumbnailUrl: picture }),
    ...fields,
  };
}

export const demoUsers = (): User[] => published(PEOPLE).map(person);

export function demoState(): State {
  const users = demoUsers();
  return {
    items: byId([
      ...FOLDERS.map((f, at) => item(numbered("folder", at + 1), { ...f, type: "folder" }, at + 3)),
      ...demoFiles.map((file, at) => item(numbered("file", at + 1), file, at)),
    ]),
    users: byId(users),
    currentUser: { ...(users[0] as User) },
    viewMode: "list",
    sortConfig: { key: "name", direction: "asc" },
    uploadQueue: [],
    storageUsed: 9_876_543_210,
    storageTotal: 15 * 1024 ** 3,
    selectedItems: [],
  };
}
