import { fullTime } from "./dates";
import { systemId } from "./folders";
import { eraseMessage } from "./mailbox";
import { addressOf, message } from "./records";
import { asHtml, bodyHtml, escapeHtml, isEmail, parseAddress, sameText, spelledOut } from "./text";
import type {
  Address,
  Attachment,
  ComposeMode,
  ComposeState,
  Importance,
  MailState,
  Message,
} from "./types";

/** What the compose window holds. It reaches the state only when it is sent or saved. */
export interface Letter {
  to: string;
  cc: string;
  bcc: string;
  subject: string;
  html: string;
  /** These two follow `html`. They are outside the editor, so that typing cannot change them. */
  signature: string;
  forwarded: string;
  importance: Importance;
  attachments: Attachment[];
}

const FORWARDED_START = "<blockquote><p>From: ";

export const emailsOf = (people: Address[]): string =>
  [...new Set(people.map((p) => p.email).filter(Boolean))].join(", ");

/** Reads a list of recipients, each once. A contact's name stands for their first address. */
export function parseRecipients(state: MailState, line: string): Address[] {
  const known = knownAddresses(state);
  const parts = (line.match(/(?:"[^"]*"|[^,;])+/g) ?? [])
    .map((part) => part.trim())
    .filter(Boolean);
  const people = parts.map(parseAddress).map((typed) => {
    const match = known.find(
      (k) => sameText(k.email, typed.email) || sameText(k.name, typed.email),
    );
    return match && typed.name === typed.email ? { name: match.name, email: match.email } : typed;
  });
  return people.filter((one, at) => people.findIndex((p) => sameText(p.email, one.email)) === at);
}

/** What is wrong with these lines of recipients, if anything. */
export function recipientError(state: MailState, ...lines: string[]): string {
  const bad = lines.flatMap((line) => parseRecipients(state, line)).find((p) => !isEmail(p.email));
  return bad ? `“${bad.email}” is not an email address or the name of a contact.` : "";
}

/** Contacts, then everyone the mailbox has heard from or written to, each once. */
export function knownAddresses(state: MailState): Address[] {
  const people = new Map<string, Address>();
  for (const address of [
    ...state.contacts.flatMap((c) =>
      c.emailAddresses.map((e) => ({ name: c.displayName, email: e.address })),
    ),
    addressOf(state.user),
    ...state.messages.flatMap((m) => [m.from, ...m.toRecipients, ...m.ccRecipients]),
  ]) {
    const key = address.email.toLowerCase();
    if (key && !people.has(key)) people.set(key, address);
  }
  return [...people.values()];
}

export const blankCompose = (to = ""): ComposeState => ({ mode: "new", to, subject: "", body: "" });

export function composeFromDraft(draft: Message): ComposeState {
  const { id, subject, toRecipients, body } = draft;
  return { mode: "new", to: emailsOf(toRecipients), subject, body: bodyHtml(body), draftId: id };
}

export function composeAnswer(
  state: MailState,
  mode: Exclude<ComposeMode, "new">,
  source: Message,
): ComposeState {
  if (mode === "forward") {
    const subject = /^fwd?:/i.test(source.subject) ? source.subject : `Fw: ${source.subject}`;
    const header = [
      `From: ${spelledOut(source.from)}`,
      `Sent: ${fullTime(source.sentDateTime)}`,
      `Subject: ${source.subject}`,
    ];
    const body = `<blockquote><p>${header.map(escapeHtml).join("<br>")}</p>${bodyHtml(source.body)}</blockquote>`;
    return { mode, to: "", subject, body, forwardFrom: source };
  }
  const others = (people: Address[]): Address[] =>
    people.filter((p) => !sameText(p.email, state.user.email));
  const everyone = others([source.from, ...source.toRecipients]);
  const fromMe = sameText(source.from.email, state.user.email);
  const to = (mode === "replyAll" || fromMe) && everyone.length > 0 ? everyone : [source.from];
  const subject = /^re:/i.test(source.subject) ? source.subject : `Re: ${source.subject}`;
  const reply: ComposeState = { mode, to: emailsOf(to), subject, body: "", replyTo: source };
  return mode === "replyAll" ? { ...reply, cc: emailsOf(others(source.ccRecipients)) } : reply;
}

function startBody(state: MailState, compose: ComposeState, isDraft: boolean) {
  const { html, useForNew, useForReply } = state.settings.signature;
  const own = html && asHtml(html);
  const body = asHtml(compose.body);
  if (!isDraft) {
    const signature = (compose.mode === "new" ? useForNew : useForReply) ? own : "";
    return compose.mode === "forward"
      ? { html: "", signature, forwarded: body }
      : { html: body, signature, forwarded: "" };
  }
  const [written = ""] = body.split(FORWARDED_START);
  const signature = written.endsWith(own) ? own : "";
  return {
    html: written.slice(0, written.length - signature.length),
    signature,
    forwarded: body.slice(written.length),
  };
}

export function startLetter(state: MailState, compose: ComposeState): Letter {
  const draft = state.messages.find((m) => m.id === compose.draftId);
  return {
    to: compose.to,
    cc: compose.cc ?? emailsOf(draft?.ccRecipients ?? []),
    bcc: emailsOf(draft?.bccRecipients ?? []),
    subject: compose.subject,
    ...startBody(state, compose, draft !== undefined),
    importance: draft?.importance ?? "normal",
    attachments: (draft ?? compose.forwardFrom)?.attachments ?? [],
  };
}

/** Sends the letter or saves it as a draft, and closes the compose window. */
export function fileLetter(
  state: MailState,
  letter: Letter,
  how: { id: string; now: Date; isDraft: boolean },
): void {
  const { id, now, isDraft } = how;
  const draft = state.messages.find((m) => m.id === state.composeState?.draftId);
  const filed = message(
    {
      id,
      conversationId: (draft ?? state.composeState?.replyTo)?.conversationId,
      parentFolderId: systemId(state, isDraft ? "drafts" : "sentitems"),
      subject: letter.subject.trim(),
      body: { contentType: "html", content: letter.html + letter.signature + letter.forwarded },
      from: addressOf(state.user),
      toRecipients: parseRecipients(state, letter.to),
      ccRecipients: parseRecipients(state, letter.cc),
      bccRecipients: parseRecipients(state, letter.bcc),
      importance: letter.importance,
      attachments: letter.attachments,
      isRead: true,
      isDraft,
    },
    state.user,
    now.toISOString(),
  );
  state.composeState = null;
  if (draft && isDraft) {
    const { id: _, flag, categories, isPinned, parentFolderId, ...written } = filed;
    Object.assign(draft, written);
    return;
  }
  if (draft) eraseMessage(state, draft.id);
  state.messages.push(filed);
}
