/** Which messages the list shows, and in what order. */

import { contains, mentions } from "@apps/shared/text";
import { instantOf } from "./dates";
import { isFlagged } from "./mailbox";
import { bodyText, nameOf, spelledOut } from "./text";
import type { Message } from "./types";

export const FILTERS = {
  All: () => true,
  Unread: (m: Message) => !m.isRead,
  Flagged: isFlagged,
  "Has attachments": (m: Message) => m.hasAttachments || m.attachments.length > 0,
  "High importance": (m: Message) => m.importance === "high",
};
export type Filter = keyof typeof FILTERS;

export const IMPORTANCE_RANK = { high: 0, normal: 1, low: 2 };

export const newestFirst = (a: Message, b: Message): number =>
  +instantOf(b.receivedDateTime) - +instantOf(a.receivedDateTime);

export const SORTS = {
  "Newest first": newestFirst,
  "Oldest first": (a: Message, b: Message) => newestFirst(b, a),
  Sender: (a: Message, b: Message) => nameOf(a.from).localeCompare(nameOf(b.from)),
  Subject: (a: Message, b: Message) => a.subject.localeCompare(b.subject),
  Importance: (a: Message, b: Message) =>
    IMPORTANCE_RANK[a.importance] - IMPORTANCE_RANK[b.importance],
};
export type Sort = keyof typeof SORTS;

/** Every term must match. `from:`, `to:`, `subject:` and `category:` narrow one to a field. */
export function isFound(message: Message, query: string): boolean {
  const fields: Record<string, string> = {
    from: spelledOut(message.from),
    to: [...message.toRecipients, ...message.ccRecipients].map(spelledOut).join(" "),
    subject: message.subject,
    category: message.categories.join(" "),
  };
  const files = message.attachments.map((file) => file.name);
  const all = [
    ...Object.values(fields),
    ...files,
    message.bodyPreview,
    bodyText(message.body),
  ].join("\n");
  return [
    ...query.toLowerCase().matchAll(/(?:(from|to|subject|category):\s*)?("[^"]*"|\S+)/g),
  ].every(([, field = "", term = ""]) => {
    const isExact = field === "from" || field === "to" || term.startsWith('"');
    return (isExact ? contains : mentions)(fields[field] ?? all, term.replaceAll('"', ""));
  });
}

export interface Row {
  message: Message;
  /** Listed under another message of the same conversation. */
  nested: boolean;
}

/** Pinned messages first. Conversations are kept together but never folded, so none is hidden. */
export function arrange(messages: Message[], sort: Sort, byConversation: boolean): Row[] {
  const sorted = [...messages].sort(
    (a, b) => +b.isPinned - +a.isPinned || SORTS[sort](a, b) || newestFirst(a, b),
  );
  const groups = new Map<unknown, Row[]>();
  for (const message of sorted) {
    const key = (byConversation && !message.isPinned && message.conversationId) || message;
    const group = groups.get(key) ?? [];
    groups.set(key, [...group, { message, nested: group.length > 0 }]);
  }
  return [...groups.values()].flat();
}
