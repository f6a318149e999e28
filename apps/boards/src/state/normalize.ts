import { fill, isObject, mapList, mapRecord, merge, type Raw, withDemo } from "@apps/shared/data";
import { DEMO_CREATED, demoState, initialsOf } from "./demo";
import { COLORS, startingSettings, startingWidth } from "./palette";
import { defaultView } from "./select";
import type { Board, Cell, Column, State } from "./types";

/** What a record needs in order to stand on its own, if it does not carry its id. */
const ESSENTIALS = {
  workspaces: ["name", "boardIds"],
  boards: ["name", "groupIds"],
  groups: ["title", "itemIds"],
  items: ["name", "groupId"],
} as const;

/** Whether the seed holds a fragment of a demo record, and so describes changes to the demo data. */
function editsDemo(seed: Raw, demo: State): boolean {
  return Object.entries(ESSENTIALS).some(([kind, fields]) => {
    const known = demo[kind as keyof typeof ESSENTIALS];
    const fragments = mapRecord(
      seed[kind],
      (record, id) =>
        id in known && !("id" in record) && fields.some((field) => !(field in record)),
    );
    return Object.values(fragments).includes(true);
  });
}

/** `seed` with the demo records that it edits, and those that the demo's boards and items refer to. */
function overDemo(seed: Raw, demo: State): Raw {
  if (editsDemo(seed, demo)) return merge(demo, seed) as Raw;
  const edited = {
    ...seed,
    boards: withDemo(seed.boards, demo.boards, ...ESSENTIALS.boards),
    groups: withDemo(seed.groups, demo.groups, ...ESSENTIALS.groups),
    items: withDemo(seed.items, demo.items, ...ESSENTIALS.items),
    workspaces: withDemo(seed.workspaces, demo.workspaces, ...ESSENTIALS.workspaces),
    updates: withDemo(seed.updates, demo.updates, "itemId"),
    columns: withDemo(seed.columns, demo.columns, "type"),
  };
  const kept = (kind: "columns" | "users") => ({ [kind]: merge(demo[kind], seed[kind] ?? {}) });
  return { ...edited, ...(!seed.boards && kept("columns")), ...(!seed.items && kept("users")) };
}

/** The user that a seed names, or marks, or else brings of its own. */
function currentUserOf(seed: Raw, demo: State, users: object): string {
  const marked = mapRecord(seed.users, (user) => user.isCurrentUser === true);
  const seeded = Object.keys(marked);
  const own = demo.currentUserId in marked ? undefined : seeded.find((id) => !(id in demo.users));
  const usual = demo.currentUserId in users ? demo.currentUserId : seeded[0];
  return String(
    seed.currentUserId ?? seeded.find((id) => marked[id]) ?? own ?? usual ?? demo.currentUserId,
  );
}

const dates = { createdAt: DEMO_CREATED, updatedAt: DEMO_CREATED };

/** The id of the record that lists `id` as a child. */
function parentOf(parents: object, list: string, id: string): string {
  const lists = mapRecord(parents, (parent) => parent[list]);
  return Object.entries(lists).find(([, ids]) => Array.isArray(ids) && ids.includes(id))?.[0] ?? "";
}

function board(raw: Raw, id: string, state: State): Board {
  const workspaceId = parentOf(state.workspaces, "boardIds", id) || state.activeWorkspaceId;
  const filled = fill<Board>(raw, {
    id,
    name: "Untitled board",
    description: "",
    workspaceId,
    type: "board",
    isFavorite: false,
    groupIds: [],
    columnIds: [],
    views: [{ id: `${id}-table`, type: "table", name: "Table", isDefault: true }],
    ...dates,
  });
  const views = mapList(filled.views, (view, index) =>
    fill(view, {
      id: `${id}-view-${index + 1}`,
      type: "table",
      name: view.type === "kanban" ? "Kanban" : "Table",
      isDefault: false,
    }),
  );
  return { ...filled, views };
}

function column(raw: Raw, id: string): Column {
  const type = String(raw.type ?? "text");
  return fill(raw, {
    id,
    title: "Column",
    type,
    width: startingWidth(type),
    settings: startingSettings(type),
  });
}

/** A seed may give a bare value where `{value}` belongs. */
const cell = (raw: unknown) =>
  (isObject(raw) && !("start" in raw) ? fill(raw, { value: null }) : { value: raw }) as Cell;

function content(state: State): Pick<State, "boards" | "columns" | "groups" | "items"> {
  const groups = mapRecord(state.groups, (raw, id) =>
    fill(raw, {
      id,
      boardId: parentOf(state.boards, "groupIds", id),
      title: "Group",
      color: COLORS.blue,
      isCollapsed: false,
      itemIds: [],
      position: 0,
    }),
  );
  const items = mapRecord(state.items, (raw, id) => {
    const groupId = String(raw.groupId ?? parentOf(groups, "itemIds", id));
    const item = fill(raw, {
      id,
      boardId: groups[groupId]?.boardId ?? "",
      groupId,
      name: "",
      columnValues: {},
      subitemIds: [],
      isSelected: false,
      ...dates,
      creatorId: state.currentUserId,
    });
    const cells = Object.entries(item.columnValues).map(([key, value]) => [key, cell(value)]);
    const files = mapList(raw.files, (file, index) =>
      fill(file, { id: `file-${index + 1}`, name: "File", size: 0, url: "" }),
    );
    return { ...item, columnValues: Object.fromEntries(cells), ...("files" in raw && { files }) };
  });
  return {
    boards: mapRecord(state.boards, (raw, id) => board(raw, id, state)),
    columns: mapRecord(state.columns, column),
    groups,
    items,
  };
}

function conversation(state: State): Pick<State, "updates" | "notifications" | "activityLog"> {
  const common = { itemId: "", createdAt: DEMO_CREATED };
  const userId = state.currentUserId;
  return {
    updates: mapRecord(state.updates, (raw, id) =>
      fill(raw, {
        id,
        ...common,
        authorId: userId,
        body: "",
        likes: [],
        isReply: Boolean(raw.parentUpdateId),
        parentUpdateId: null,
      }),
    ),
    notifications: mapList(state.notifications, (raw, index) =>
      fill(raw, {
        id: `notif-${index + 1}`,
        ...common,
        type: "update",
        message: "",
        userId,
        actorId: "",
        boardId: "",
        isRead: false,
      }),
    ),
    activityLog: mapList(state.activityLog, (raw, index) =>
      fill(raw, {
        id: `activity-${index + 1}`,
        ...common,
        boardId: "",
        userId,
        columnId: "",
        action: "column_change",
        previousValue: null,
        newValue: null,
      }),
    ),
  };
}

export function normalize(given: Raw): State {
  const demo = demoState();
  const seed = overDemo(given, demo);
  const state = fill(seed, demo);
  state.currentUserId = currentUserOf(given, demo, state.users);
  // A demo user who stays is marked as current only if they still are.
  const seededMarks = mapRecord(given.users, (user) => "isCurrentUser" in user);
  // The demo's ids may name nothing in a seed that brings its own records.
  const existing = (records: object, id: string) =>
    id in records ? id : (Object.keys(records)[0] ?? id);
  state.activeWorkspaceId = String(
    seed.activeWorkspaceId ?? existing(state.workspaces, demo.activeWorkspaceId),
  );
  const ui = isObject(seed.ui) ? seed.ui : {};
  state.activeBoardId = String(
    seed.activeBoardId ?? ui.activeBoardId ?? existing(state.boards, demo.activeBoardId),
  );
  Object.assign(state, content(state), conversation(state));
  state.users = mapRecord(state.users, (raw, id) =>
    fill(seededMarks[id] ? raw : { ...raw, isCurrentUser: undefined }, {
      id,
      name: id,
      email: "",
      initials: initialsOf(String(raw.name ?? id)),
      color: COLORS.indigo,
      role: "Member",
      isCurrentUser: id === state.currentUserId,
    }),
  );
  state.workspaces = mapRecord(state.workspaces, (raw, id) =>
    fill(raw, {
      id,
      name: "Workspace",
      icon: initialsOf(String(raw.name ?? "W")).slice(0, 1),
      color: COLORS.indigo,
      boardIds: [],
    }),
  );
  const active = state.boards[String(ui.activeBoardId ?? state.activeBoardId)];
  state.ui = fill(ui, {
    ...demo.ui,
    activeBoardId: state.activeBoardId,
    activeViewId: (active && defaultView(active)?.id) ?? "",
  });
  state.ui.filterConditions = mapList(state.ui.filterConditions, (raw) =>
    fill(raw, { columnId: "", condition: "is", value: "" }),
  );
  state.ui.sortConditions = mapList(state.ui.sortConditions, (raw) =>
    fill(raw, { columnId: "", direction: "asc" }),
  );
  return state;
}
