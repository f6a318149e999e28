import { ContextMenu, IconButton } from "@apps/shared";
import { useDraggable } from "@dnd-kit/core";
import clsx from "clsx";
import { ArrowDown, CircleAlert, Flag, Paperclip, Pin } from "lucide-react";
import { useEffect } from "react";
import { listTime } from "../model/dates";
import { systemId } from "../model/folders";
import { FILTERS } from "../model/listing";
import { isFlagged } from "../model/mailbox";
import { nameOf } from "../model/text";
import type { Message } from "../model/types";
import { useAppState } from "../state/store";
import { CategoryChips } from "../ui/Categories";
import { AddressFace } from "../ui/Face";
import { answerCommands, filingCommands, focusCommands, quickCommands } from "./commands";

interface MessageRowProps {
  message: Message;
  nested: boolean;
  /** The name of its folder, where the list spans several. */
  place?: string;
  ticked: Message[];
  onTick: () => void;
  onOpen: () => void;
}

export function MessageRow({ message, nested, place, ticked, onTick, onOpen }: MessageRowProps) {
  const state = useAppState();
  const { setNodeRef, listeners, node } = useDraggable({ id: message.id });
  const isOpen = message.id === state.selectedMessageId;
  const isTicked = ticked.includes(message);
  const outgoing = message.isDraft || message.parentFolderId === systemId(state, "sentitems");
  const people =
    outgoing && message.toRecipients.length > 0 ? message.toRecipients : [message.from];
  const subject = message.subject || "(No subject)";

  useEffect(() => {
    if (isOpen) node.current?.scrollIntoView({ block: "nearest" });
  }, [isOpen, node]);

  const menu = [
    ...answerCommands(state, message),
    ...filingCommands(state, isTicked ? ticked : [message]),
    ...focusCommands(state, message),
  ];
  return (
    <ContextMenu items={menu}>
      <li
        ref={setNodeRef}
        data-row={message.isDraft ? "draft" : "message"}
        className={clsx("message", { unread: !message.isRead, chosen: isOpen || isTicked, nested })}
      >
        <input
          type="checkbox"
          aria-label={`Select ${subject}`}
          checked={isTicked}
          onChange={onTick}
        />
        <button
          type="button"
          className="message-main"
          aria-current={isOpen}
          onClick={onOpen}
          {...listeners}
        >
          <AddressFace address={people[0] ?? message.from} size={32} />
          <span className="message-text">
            <span className="row">
              {message.isDraft && <span className="alarm">Draft</span>}
              <span className="truncate grow sender">{people.map(nameOf).join(", ")}</span>
              <time>{listTime(message.receivedDateTime)}</time>
            </span>
            <span className="row">
              <span className="truncate grow subject">{subject}</span>
              <Marks message={message} />
            </span>
            {state.settings.previewText && (
              <span className="truncate muted preview">{message.bodyPreview}</span>
            )}
            {(place || message.categories.length > 0) && (
              <span className="chips">
                {place && <span className="chip">{place}</span>}
                <CategoryChips names={message.categories} />
              </span>
            )}
          </span>
        </button>
        <span className="quick">
          {Object.values(quickCommands([message])).map(({ label, icon, shortcut, onSelect }) => (
            <IconButton key={shortcut} label={label} icon={icon} size={14} onClick={onSelect} />
          ))}
        </span>
      </li>
    </ContextMenu>
  );
}

export function Marks({ message }: { message: Message }) {
  return (
    <span className="marks">
      {message.importance === "high" && (
        <CircleAlert role="img" aria-label="High importance" size={14} className="alarm" />
      )}
      {message.importance === "low" && (
        <ArrowDown role="img" aria-label="Low importance" size={14} />
      )}
      {FILTERS["Has attachments"](message) && (
        <Paperclip role="img" aria-label="Has attachments" size={14} />
      )}
      {isFlagged(message) && (
        <Flag role="img" aria-label="Flagged" size={14} className="alarm" fill="currentColor" />
      )}
      {message.isPinned && (
        <Pin role="img" aria-label="Pinned" size={14} className="accent" fill="currentColor" />
      )}
    </span>
  );
}
