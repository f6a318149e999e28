import { Button, IconButton, SafeHtml } from "@apps/shared";
import { Pencil, X } from "lucide-react";
import { composeFromDraft } from "../model/compose";
import { fullTime, listTime } from "../model/dates";
import { newestFirst } from "../model/listing";
import { bodyHtml, nameOf, spelledOut } from "../model/text";
import type { Message } from "../model/types";
import { assign, useAppState } from "../state/store";
import { CategoryChips } from "../ui/Categories";
import { AddressFace } from "../ui/Face";
import { Attachments } from "./Attachments";
import { answerCommands } from "./commands";
import { Marks } from "./MessageRow";

export function ReadingPane({
  message,
  onOpen,
}: {
  message: Message;
  onOpen: (id: string) => void;
}) {
  const state = useAppState();
  const recipients = {
    To: message.toRecipients,
    Cc: message.ccRecipients,
    Bcc: message.bccRecipients,
  };
  const related = state.messages
    .filter(
      (other) =>
        other !== message &&
        other.conversationId &&
        other.conversationId === message.conversationId,
    )
    .sort(newestFirst);
  return (
    <article className="reading" aria-label="Open message">
      <div className="reading-head">
        <div className="row wrap grow">
          <h2>{message.subject || "(No subject)"}</h2>
          <Marks message={message} />
          <CategoryChips names={message.categories} />
        </div>
        <IconButton
          label="Close message"
          icon={X}
          onClick={() => assign({ selectedMessageId: null })}
        />
      </div>
      <div className="envelope">
        <AddressFace address={message.from} size={40} />
        <div className="grow">
          <p className="from">
            <strong>{nameOf(message.from)}</strong>{" "}
            <span className="muted">{message.from.email}</span>
          </p>
          {Object.entries(recipients).map(
            ([label, people]) =>
              people.length > 0 && (
                <p key={label} className="muted">
                  {label}: {people.map(spelledOut).join(", ")}
                </p>
              ),
          )}
          <p className="muted">{fullTime(message.receivedDateTime)}</p>
        </div>
      </div>
      <div className="row wrap">
        {message.isDraft && (
          <Button
            variant="primary"
            icon={Pencil}
            onClick={() => assign({ composeState: composeFromDraft(message) })}
          >
            Edit draft
          </Button>
        )}
        {answerCommands(state, message).map(({ label, icon, onSelect }) => (
          <Button key={label} icon={icon} onClick={onSelect}>
            {label}
          </Button>
        ))}
      </div>
      <Attachments files={message.attachments} />
      <SafeHtml className="letter" html={bodyHtml(message.body)} />
      {state.settings.conversationView && related.length > 0 && (
        <section className="related">
          <h3>Also in this conversation</h3>
          {related.map((other) => (
            <button
              key={other.id}
              type="button"
              data-row="related"
              onClick={() => onOpen(other.id)}
            >
              <AddressFace address={other.from} size={26} />
              <strong>{nameOf(other.from)}</strong>
              <span className="truncate grow muted">{other.bodyPreview}</span>
              <time>{listTime(other.receivedDateTime)}</time>
            </button>
          ))}
        </section>
      )}
    </article>
  );
}
