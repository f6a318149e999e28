import { fill, isObject, mapList, mapRecord, type Raw, withDemo } from "@apps/shared/data";
import { DEMO_TIME, demoState } from "./demo";
import { typeOfFile } from "./fileTypes";
import type { Item, Share, State, Upload, User } from "./types";

/** A list where a map belongs is keyed by its ids, so that none of it is lost. */
function keyed(raw: unknown, prefix: string): unknown {
  if (!Array.isArray(raw)) return raw;
  return Object.fromEntries(mapList(raw, (entry, at) => [entry.id ?? `${prefix}_${at}`, entry]));
}

function user(raw: unknown, id: string): User {
  return fill<User>(raw, { id, name: id, email: "", avatar: "" });
}

function item(raw: Raw, id: string, ownerId: string): Item {
  const time = (raw.modifiedAt ?? raw.createdAt ?? DEMO_TIME) as number;
  const filled = fill<Item>(raw, {
    id,
    parentId: null,
    name: "Untitled",
    type: typeOfFile(String(raw.name), String(raw.mimeType)),
    size: 0,
    ownerId,
    sharedWith: [],
    starred: false,
    trashed: false,
    color: null,
    createdAt: time,
    modifiedAt: time,
    accessedAt: time,
  });
  const sharedWith = filled.sharedWith.map((share: unknown) =>
    fill<Share>(isObject(share) ? share : { userId: share }, { userId: "", role: "viewer" }),
  );
  return { ...filled, sharedWith };
}

/** The demo's items as `me` has them, so that a seed of other people does not empty My Drive. */
function handedTo(me: string, { items, currentUser }: State): State["items"] {
  const swap = (id: string) => (id === currentUser.id ? me : id);
  const handed = Object.values(items).map((each) => ({
    ...each,
    ownerId: swap(each.ownerId),
    sharedWith: each.sharedWith.map((share) => ({ ...share, userId: swap(share.userId) })),
  }));
  return Object.fromEntries(handed.map((each) => [each.id, each]));
}

/** A state that the app saved has every key. In any other, a missing parent was never there. */
function unseededFolders(seed: Raw, demo: State, items: Item[]): Partial<State> {
  if (Object.keys(demo).every((key) => key in seed)) return {};
  const known = new Set(items.map(({ id }) => id));
  const missing = items.flatMap(({ parentId }) =>
    parentId && !known.has(parentId) ? parentId : [],
  );
  return missing.length > 0 ? { unseededFolderIds: [...new Set(missing)] } : {};
}

/** `seed` with whatever it leaves out. A missing top-level key takes the demo's value. */
export function normalize(seed: Raw): State {
  const demo = demoState();
  const state = fill(seed, demo);
  const users = mapRecord(withDemo(keyed(seed.users, "user"), demo.users, "name", "email"), user);
  const id = isObject(seed.currentUser) ? seed.currentUser.id : seed.currentUser;
  const myId = String(id ?? (users.user_001 ?? Object.values(users)[0] ?? demo.currentUser).id);
  const currentUser = fill(seed.currentUser, users[myId] ?? user({}, myId));
  const isDemoCast = currentUser.id in demo.users && demo.currentUser.id in users;
  const demoItems = isDemoCast ? demo.items : handedTo(currentUser.id, demo);
  const items = mapRecord(withDemo(keyed(seed.items, "item"), demoItems, "name"), (raw, key) =>
    item(raw, key, currentUser.id),
  );
  return {
    ...state,
    ...unseededFolders(seed, demo, Object.values(items)),
    users,
    currentUser,
    items,
    sortConfig: fill(state.sortConfig, demo.sortConfig),
    uploadQueue: mapList(state.uploadQueue, (raw, at) =>
      fill<Upload>(raw, { id: `upload_${at}`, name: "Untitled", progress: 0, status: "uploading" }),
    ),
  };
}
