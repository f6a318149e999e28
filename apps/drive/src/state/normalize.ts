import { fill, isObject, mapList, mapRecord, type Raw } from "@apps/shared/data";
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

/** `seed` with whatever it leaves out. A missing top-level key takes the demo's value. */
export function normalize(seed: Raw): State {
  const demo = demoState();
  const maps = { items: keyed(seed.items, "item"), users: keyed(seed.users, "user") };
  const state = fill({ ...seed, ...maps }, demo);
  const users = mapRecord(state.users, user);
  const id = isObject(seed.currentUser) ? seed.currentUser.id : seed.currentUser;
  const myId = String(id ?? (users.user_001 ?? Object.values(users)[0] ?? demo.currentUser).id);
  const currentUser = fill(seed.currentUser, users[myId] ?? user({}, myId));
  return {
    ...state,
    users,
    currentUser,
    items: mapRecord(state.items, (raw, key) => item(raw, key, currentUser.id)),
    sortConfig: fill(state.sortConfig, demo.sortConfig),
    uploadQueue: mapList(state.uploadQueue, (raw, at) =>
      fill<Upload>(raw, { id: `upload_${at}`, name: "Untitled", progress: 0, status: "uploading" }),
    ),
  };
}
