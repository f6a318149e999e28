/** What can be done to messages, for the toolbar, rows, context menu and keys alike. */

import { askFirst, type MenuItem, toast } from "@apps/shared";
import {
  Archive,
  Flag,
  FlagOff,
  FolderInput,
  Forward,
  Inbox,
  Mail,
  MailOpen,
  Pin,
  PinOff,
  Reply,
  ReplyAll,
  ShieldAlert,
  Tag,
  Trash2,
} from "lucide-react";
import { composeAnswer } from "../model/compose";
import { folderTree, shownFolders, systemId } from "../model/folders";
import { deleteMessage, isFlagged, moveMessage } from "../model/mailbox";
import type { MailState, Message } from "../model/types";
import { assign, getState, update } from "../state/store";
import { categoryItems } from "../ui/Categories";

export type Command = MenuItem & Required<Pick<MenuItem, "icon">>;

function change(targets: Message[], each: (message: Message, state: MailState) => void): void {
  const ids = new Set(targets.map((m) => m.id));
  update((state) => {
    for (const message of state.messages.filter((m) => ids.has(m.id))) each(message, state);
  });
}

function offerUndo(text: string, moved: Message[]): void {
  const onSelect = () =>
    update((state) => {
      for (const { id, parentFolderId } of moved) moveMessage(state, id, parentFolderId);
    });
  toast(text, { label: "Undo", onSelect });
}

export function moveAll(targets: Message[], folderId: string): void {
  if (targets.every((m) => m.parentFolderId === folderId)) return;
  change(targets, (m, state) => moveMessage(state, m.id, folderId));
  offerUndo(
    `Moved to ${shownFolders(getState()).find((f) => f.id === folderId)?.displayName}`,
    targets,
  );
}

const countOf = (messages: Message[]): string =>
  messages.length === 1
    ? `“${messages[0]?.subject || "(No subject)"}”`
    : `${messages.length} messages`;

function deleteAll(targets: Message[]): void {
  const bin = systemId(getState(), "deleteditems");
  const erased = targets.filter((m) => m.parentFolderId === bin);
  const moved = targets.filter((m) => m.parentFolderId !== bin);
  const apply = () => change(targets, (m, state) => deleteMessage(state, m.id));
  if (erased.length === 0) {
    apply();
    offerUndo("Moved to Deleted Items", moved);
    return;
  }
  const alsoMoved = (verb: string) =>
    moved.length > 0 ? `${countOf(moved)} ${verb} to Deleted Items. ` : "";
  askFirst({
    title: "Delete permanently?",
    text: `${alsoMoved("will move")}${countOf(erased)}, already in Deleted Items, will be erased.`,
    submitLabel: "Delete permanently",
    onSubmit() {
      apply();
      toast(`${alsoMoved("moved")}${countOf(erased)} deleted permanently.`);
    },
  });
}

/** The few that every row shows. */
export function quickCommands(targets: Message[]) {
  const disabled = targets.length === 0;
  const all = (test: (message: Message) => boolean) => !disabled && targets.every(test);
  const [read, flagged, pinned] = [all((m) => m.isRead), all(isFlagged), all((m) => m.isPinned)];
  return {
    read: {
      label: read ? "Mark as unread" : "Mark as read",
      icon: read ? Mail : MailOpen,
      shortcut: "u",
      disabled,
      onSelect: () => change(targets, (m) => Object.assign(m, { isRead: !read })),
    },
    flag: {
      label: flagged ? "Unflag" : "Flag",
      icon: flagged ? FlagOff : Flag,
      shortcut: "s",
      disabled,
      onSelect: () =>
        change(targets, (m) =>
          Object.assign(m.flag, { flagStatus: flagged ? "notFlagged" : "flagged" }),
        ),
    },
    pin: {
      label: pinned ? "Unpin" : "Pin",
      icon: pinned ? PinOff : Pin,
      shortcut: "p",
      disabled,
      onSelect: () => change(targets, (m) => Object.assign(m, { isPinned: !pinned })),
    },
    remove: {
      label: "Delete",
      icon: Trash2,
      shortcut: "Delete",
      disabled,
      onSelect: () => deleteAll(targets),
    },
  };
}

export function filingCommands(state: MailState, targets: Message[]): Command[] {
  const { read, flag, pin, remove } = quickCommands(targets);
  const allIn = (id: string) => targets.every((m) => m.parentFolderId === id);
  const moveTo = (id: string) => ({ disabled: allIn(id), onSelect: () => moveAll(targets, id) });
  const shared = (targets[0]?.categories ?? []).filter((name) =>
    targets.every((m) => m.categories.includes(name)),
  );
  const categories = categoryItems(state.categories, shared, (name) =>
    change(targets, (m) => {
      if (shared.includes(name)) m.categories = m.categories.filter((other) => other !== name);
      else if (!m.categories.includes(name)) m.categories.push(name);
    }),
  );
  const folders = folderTree(shownFolders(state)).map(({ folder }) => ({
    label: folder.displayName,
    ...moveTo(folder.id),
  }));
  return [
    remove,
    { label: "Archive", icon: Archive, shortcut: "e", ...moveTo(systemId(state, "archive")) },
    { label: "Report junk", icon: ShieldAlert, ...moveTo(systemId(state, "junkemail")) },
    { label: "Move to", icon: FolderInput, disabled: remove.disabled, items: folders },
    {
      label: "Categorize",
      icon: Tag,
      disabled: remove.disabled || categories.length === 0,
      items: categories,
    },
    read,
    flag,
    pin,
  ];
}

export function answerCommands(state: MailState, message: Message): Command[] {
  if (message.isDraft) return [];
  const start = (mode: "reply" | "replyAll" | "forward") => () =>
    assign({ composeState: composeAnswer(state, mode, message) });
  return [
    { label: "Reply", icon: Reply, shortcut: "r", onSelect: start("reply") },
    { label: "Reply all", icon: ReplyAll, shortcut: "a", onSelect: start("replyAll") },
    { label: "Forward", icon: Forward, shortcut: "f", onSelect: start("forward") },
  ];
}

export function focusCommands(state: MailState, message: Message): Command[] {
  if (!state.settings.focusedInbox || message.parentFolderId !== systemId(state, "inbox"))
    return [];
  const tab = message.inferenceClassification === "other" ? "Focused" : "Other";
  const onSelect = () =>
    change([message], (m) => Object.assign(m, { inferenceClassification: tab.toLowerCase() }));
  return [{ label: `Move to ${tab}`, icon: Inbox, onSelect }];
}
