import { fill, type Loose, text } from "./records";
import type { Folder, MailState } from "./types";

const SYSTEM = {
  inbox: { displayName: "Inbox", icon: "inbox", slug: "inbox" },
  drafts: { displayName: "Drafts", icon: "drafts", slug: "drafts" },
  sentitems: { displayName: "Sent Items", icon: "send", slug: "sent" },
  deleteditems: { displayName: "Deleted Items", icon: "trash", slug: "deleted" },
  junkemail: { displayName: "Junk Email", icon: "warning", slug: "junk" },
  archive: { displayName: "Archive", icon: "archive", slug: "archive" },
};
export type SystemName = keyof typeof SYSTEM;
export const SYSTEM_NAMES = Object.keys(SYSTEM) as SystemName[];

type Mailbox = Pick<MailState, "folders" | "messages">;

const bare = (id: string): string => id.replace(/^folder-/, "");

export function folder(given: Loose): Folder {
  const id = String(given.id);
  const name = SYSTEM_NAMES.find(
    (known) => given.wellKnownName === known || id === `folder-${known}`,
  );
  return fill<Folder>(
    {
      id,
      displayName: text(given.name, name ? SYSTEM[name].displayName : bare(id)),
      parentFolderId: null,
      wellKnownName: null,
      totalItemCount: 0,
      unreadItemCount: 0,
      isSystem: name !== undefined,
      icon: name ? SYSTEM[name].icon : "folder",
      childFolders: [],
      isFavorite: name === "inbox",
    },
    { wellKnownName: name, ...given },
  );
}

export function systemId(state: Mailbox, name: SystemName): string {
  return state.folders.find((f) => f.wellKnownName === name)?.id ?? `folder-${name}`;
}

export function recount({ folders, messages }: Mailbox): void {
  for (const each of folders) {
    const inside = messages.filter((m) => m.parentFolderId === each.id);
    each.totalItemCount = inside.length;
    each.unreadItemCount = inside.filter((m) => !m.isRead).length;
  }
}

/**
 * The folders to show. A seed may leave out a system folder, or one that its messages are in.
 * Those are shown but not stored, so a reward that counts `folders` sees only what it seeded.
 */
export function shownFolders(state: Mailbox): Folder[] {
  const system = SYSTEM_NAMES.map((name) => systemId(state, name));
  const ids = [
    ...system,
    ...state.folders.map((f) => f.id),
    ...state.messages.map((m) => m.parentFolderId),
  ];
  const folders = [...new Set(ids)].map((id) => ({
    ...(state.folders.find((f) => f.id === id) ?? folder({ id })),
  }));
  recount({ folders, messages: state.messages });
  return folders;
}

/** Folders in tree order. One whose parent is unknown, or in a cycle, goes at the top level. */
export function folderTree(folders: Folder[]): { folder: Folder; depth: number }[] {
  const rows = new Map<string, { folder: Folder; depth: number }>();
  const visit = (node: Folder, depth: number): void => {
    if (rows.has(node.id)) return;
    rows.set(node.id, { folder: node, depth });
    for (const child of folders) if (child.parentFolderId === node.id) visit(child, depth + 1);
  };
  for (const root of [...folders.filter((f) => !f.parentFolderId), ...folders]) visit(root, 0);
  return [...rows.values()];
}

export function folderIdAt(state: Mailbox, slug: string): string | undefined {
  const name = SYSTEM_NAMES.find((known) => SYSTEM[known].slug === slug);
  if (name) return systemId(state, name);
  const ids = shownFolders(state).map((f) => f.id);
  return [`folder-${slug}`, slug].find((id) => ids.includes(id));
}

export function folderPath(state: Mailbox, id: string): string {
  const name = SYSTEM_NAMES.find((known) => systemId(state, known) === id);
  if (name) return `/mail/${SYSTEM[name].slug}`;
  // A folder of the user's named "Sent" must not take the system folder's address.
  return `/mail/${encodeURIComponent(folderIdAt(state, bare(id)) === id ? bare(id) : id)}`;
}
