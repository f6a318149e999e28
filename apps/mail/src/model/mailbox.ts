/** Changes to messages and folders. Each edits a draft of the state in place. */

import { edit, remove, toggled } from "./edits";
import { folder, folderIdAt, shownFolders, systemId } from "./folders";
import type { Folder, MailState, Message } from "./types";

export const isFlagged = (message: Message): boolean => message.flag.flagStatus === "flagged";

export function selectFolder(state: MailState, id: string): void {
  state.selectedFolderId = id;
  state.selectedMessageId = null;
  state.searchQuery = "";
}

export function openMessage(state: MailState, id: string): void {
  state.selectedMessageId = id;
  edit(state.messages, id, { isRead: true });
}

export function moveMessage(state: MailState, id: string, folderId: string): void {
  const message = state.messages.find((m) => m.id === id);
  if (!message || message.parentFolderId === folderId) return;
  message.parentFolderId = folderId;
  if (state.selectedMessageId === id) state.selectedMessageId = null;
}

export function eraseMessage(state: MailState, id: string): void {
  remove(state.messages, id);
  if (state.selectedMessageId === id) state.selectedMessageId = null;
}

export function deleteMessage(state: MailState, id: string): void {
  const bin = systemId(state, "deleteditems");
  if (state.messages.find((m) => m.id === id)?.parentFolderId === bin) eraseMessage(state, id);
  else moveMessage(state, id, bin);
}

/** The stored folder with this id. One that was only shown is stored now. */
export function storedFolder(state: MailState, id: string): Folder {
  const known = state.folders.find((f) => f.id === id);
  if (known) return known;
  const added = folder({ id });
  state.folders.push(added);
  return added;
}

export function createFolder(
  state: MailState,
  displayName: string,
  parentFolderId: string | null,
): void {
  const stem =
    displayName
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "new";
  const taken = shownFolders(state).map((f) => f.id);
  let slug = stem;
  for (let n = 2; taken.includes(`folder-${slug}`) || folderIdAt(state, slug); n++)
    slug = `${stem}-${n}`;
  const id = `folder-${slug}`;
  if (parentFolderId) storedFolder(state, parentFolderId).childFolders.push(id);
  state.folders.push(folder({ id, displayName, parentFolderId }));
}

/** Removes a folder with its subfolders. Their messages go to Deleted Items. */
export function deleteFolder(state: MailState, id: string): void {
  remove(state.folders, id);
  for (const child of state.folders.filter((f) => f.parentFolderId === id))
    deleteFolder(state, child.id);
  for (const parent of state.folders.filter((f) => f.childFolders.includes(id))) {
    parent.childFolders = toggled(parent.childFolders, id);
  }
  for (const message of state.messages.filter((m) => m.parentFolderId === id))
    deleteMessage(state, message.id);
  if (state.selectedFolderId === id) selectFolder(state, systemId(state, "inbox"));
}
