import { demoBoards } from "./demoBoards";
import { demoColumns } from "./demoColumns";
import { COLORS } from "./palette";
import { published } from "./published";
import type { Activity, Notification, State, Update, User, View } from "./types";

export const DEMO_CREATED = "2026-11-02T09:00:00Z";

const keyed = <T extends { id: string }>(records: T[]): Record<string, T> =>
  Object.fromEntries(records.map((record) => [record.id, record]));

export const initialsOf = (name: string): string =>
  name
    .split(/\s+/)
    .slice(0, 2)
    .map((word) => [...word][0] ?? "")
    .join("")
    .toUpperCase();

function users(): User[] {
  const people: [name: string, color: string, role: string][] = [
    ["Nora Lindqvist", COLORS.indigo, "Admin"],
    ["Tomas Okafor", COLORS.green, "Member"],
    ["Ravi Menon", COLORS.amber, "Member"],
    ["Elena Duarte", COLORS.red, "Member"],
    ["Kai Whitfield", COLORS.violet, "Member"],
    ["Mei Halloran", COLORS.teal, "Viewer"],
  ];
  return people.map(([name, color, role], index) => ({
    id: `user-${index + 1}`,
    name,
    email: `${name.toLowerCase().replace(" ", ".")}@spokeline.example`,
    initials: initialsOf(published(name)),
    color,
    role,
    isCurrentUser: index === 0,
  }));
}

function updates(): Update[] {
  const posts: [item: number, author: number, body: string, parent?: number][] = [
    [1, 2, "The map now groups nearby stations. Could someone try it on an older phone?"],
    [1, 1, "Smooth on mine. Let's show free docks next to free bikes.", 1],
    [
      4,
      3,
      "Twelve docks reject the update. @Nora can we hold the rollout until the supplier answers?",
    ],
    [4, 1, "Yes, hold it. I will call them in the morning.", 3],
    [12, 5, "The cache works, but the tiles take 180 MB. Waiting for the smaller format."],
    [2, 3, "Prorated upgrades are done. Refunds are next."],
  ];
  return posts.map(([item, author, body, parent], index) => ({
    id: `update-${index + 1}`,
    itemId: `item-${item}`,
    authorId: `user-${author}`,
    body,
    createdAt: `2026-12-${14 + index}T10:30:00Z`,
    likes: index === 0 ? ["user-4"] : [],
    isReply: parent !== undefined,
    parentUpdateId: parent ? `update-${parent}` : null,
  }));
}

function notifications(): Notification[] {
  const notes: [type: string, actor: number, item: number, board: number, message: string][] = [
    ["mention", 3, 4, 1, "Ravi Menon mentioned you on Dock firmware rollout"],
    ["status_change", 2, 10, 2, "Tomas Okafor marked Resume a paused ride as Done"],
    ["assignment", 4, 3, 1, "Elena Duarte assigned you to Rider interviews"],
    ["update", 2, 1, 1, "Tomas Okafor wrote an update on Station finder map"],
  ];
  return notes.map(([type, actor, item, board, message], index) => ({
    id: `notif-${index + 1}`,
    type,
    message,
    userId: "user-1",
    actorId: `user-${actor}`,
    itemId: `item-${item}`,
    boardId: `board-${board}`,
    isRead: index > 1,
    createdAt: `2026-12-${17 - index}T11:00:00Z`,
  }));
}

function activityLog(): Activity[] {
  const changes = [
    { item: 4, board: 1, user: 3, from: 1, to: 2 },
    { item: 10, board: 2, user: 2, from: 1, to: 0 },
    { item: 1, board: 1, user: 2, from: 3, to: 1 },
  ];
  return changes.map(({ item, board, user, from, to }, index) => ({
    id: `activity-${index + 1}`,
    boardId: `board-${board}`,
    itemId: `item-${item}`,
    userId: `user-${user}`,
    columnId: `col-status-${board}`,
    action: "column_change",
    previousValue: { value: from },
    newValue: { value: to },
    createdAt: `2026-12-${16 - index}T09:45:00Z`,
  }));
}

/** The boards with their groups and items, numbered in order of appearance. */
function content(): Pick<State, "boards" | "groups" | "items"> {
  const all: Pick<State, "boards" | "groups" | "items"> = { boards: {}, groups: {}, items: {} };
  const counts = { group: 0, item: 0, view: 0 };
  const next = (kind: keyof typeof counts) => `${kind}-${++counts[kind]}`;
  const dates = { createdAt: DEMO_CREATED, updatedAt: DEMO_CREATED };
  demoBoards().forEach(({ groups, hasKanban, ...board }, index) => {
    const boardId = `board-${index + 1}`;
    const columnIds = (demoColumns()[index] ?? []).map((column) => column.id);
    const views: View[] = [{ id: next("view"), type: "table", name: "Table", isDefault: true }];
    if (hasKanban) {
      const statusColumnId = `col-status-${index + 1}`;
      views.push({
        id: next("view"),
        type: "kanban",
        name: "Kanban",
        isDefault: false,
        statusColumnId,
      });
    }
    const groupIds = groups.map(({ rows, isCollapsed = false, ...group }, position) => {
      const groupId = next("group");
      const itemIds = rows.map(([name, ...values]) => {
        const id = next("item");
        const columnValues = Object.fromEntries(
          columnIds.map((key, at) => [key, { value: values[at] ?? null }]),
        );
        all.items[id] = {
          id,
          boardId,
          groupId,
          name,
          columnValues,
          subitemIds: [],
          isSelected: false,
          ...dates,
          creatorId: "user-1",
        };
        return id;
      });
      all.groups[groupId] = { id: groupId, boardId, ...group, isCollapsed, itemIds, position };
      return groupId;
    });
    all.boards[boardId] = {
      id: boardId,
      ...board,
      type: "board",
      groupIds,
      columnIds,
      views,
      ...dates,
    };
  });
  return all;
}

export function demoState(): State {
  const iconOf = (name: string) => published(name).slice(0, 1);
  return published({
    currentUserId: "user-1",
    users: keyed(users()),
    workspaces: keyed([
      {
        id: "ws-1",
        name: "Product",
        icon: iconOf("Product"),
        color: COLORS.indigo,
        boardIds: ["board-1", "board-2", "board-3"],
      },
      {
        id: "ws-2",
        name: "Outreach",
        icon: iconOf("Outreach"),
        color: COLORS.pink,
        boardIds: ["board-4"],
      },
    ]),
    activeWorkspaceId: "ws-1",
    activeBoardId: "board-1",
    columns: keyed(demoColumns().flat()),
    ...content(),
    updates: keyed(updates()),
    notifications: notifications(),
    activityLog: activityLog(),
    ui: {
      sidebarCollapsed: false,
      activeBoardId: "board-1",
      activeViewId: "view-1",
      selectedItemIds: [],
      searchQuery: "",
      filterConditions: [],
      sortConditions: [],
      itemDetailOpenId: null,
      notificationsPanelOpen: false,
    },
  });
}
