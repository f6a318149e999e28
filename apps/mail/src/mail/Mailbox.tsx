import {
  Button,
  droppedOn,
  EDGE_SCROLL,
  EmptyState,
  IconButton,
  Menu,
  useHotkeys,
  usePointerDrag,
} from "@apps/shared";
import { DndContext, DragOverlay, pointerWithin, useSensors } from "@dnd-kit/core";
import { ChevronDown, MailOpen, Mails, PanelLeft, SquarePen } from "lucide-react";
import { useState } from "react";
import { blankCompose } from "../model/compose";
import { openMessage } from "../model/mailbox";
import type { Folder, Message } from "../model/types";
import { assign, update, useAppState } from "../state/store";
import { answerCommands, type Command, filingCommands, moveAll } from "./commands";
import { FolderPane } from "./FolderPane";
import { MessageList } from "./MessageList";
import { ReadingPane } from "./ReadingPane";
import { useListing } from "./useListing";

const startMessage = () => assign({ composeState: blankCompose() });

export function Mailbox({ folder }: { folder: Folder }) {
  const state = useAppState();
  const listing = useListing(folder);
  const sensors = useSensors(usePointerDrag());
  const [dragged, setDragged] = useState<Message[]>([]);
  const ticked = listing.tickedMessages;
  const layout = state.settings.readingPanePosition;
  const selected = state.messages.find((m) => m.id === state.selectedMessageId);
  const open = layout !== "off" || listing.reading ? selected : undefined;
  const commands = filingCommands(state, ticked.length > 0 || !open ? ticked : [open]);

  function show(id: string) {
    listing.choose({ ticked: [], reading: true });
    update((draft) => openMessage(draft, id));
  }

  function step(by: number) {
    const row = listing.rows[listing.rows.findIndex(({ message }) => message === open) + by];
    if (row) show(row.message.id);
  }

  const keyed = [...commands, ...(open ? answerCommands(state, open) : [])].filter(
    (c) => c.shortcut && !c.disabled,
  );
  useHotkeys({
    ...Object.fromEntries(keyed.map((command) => [command.shortcut, command.onSelect])),
    n: startMessage,
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
  });

  function reading() {
    if (ticked.length > 0 && layout !== "off") {
      return (
        <EmptyState
          icon={Mails}
          title={`${ticked.length} selected`}
          hint="The toolbar acts on every ticked message."
        />
      );
    }
    if (open) return <ReadingPane key={open.id} message={open} onOpen={show} />;
    return (
      <EmptyState
        icon={MailOpen}
        title="No message is open"
        hint="Choose one from the list to read it here."
      />
    );
  }

  return (
    <DndContext
      sensors={sensors}
      autoScroll={EDGE_SCROLL}
      collisionDetection={pointerWithin}
      onDragStart={({ active }) =>
        setDragged(
          ticked.some((m) => m.id === active.id)
            ? ticked
            : state.messages.filter((m) => m.id === active.id),
        )
      }
      onDragEnd={(event) => {
        const target = droppedOn(event);
        if (target) moveAll(dragged, target.folderId);
      }}
    >
      <div className="toolbar wrap" role="toolbar" aria-label="Mail actions">
        <IconButton
          label={state.folderPaneCollapsed ? "Show folder pane" : "Hide folder pane"}
          icon={PanelLeft}
          onClick={() => assign({ folderPaneCollapsed: !state.folderPaneCollapsed })}
        />
        <Button variant="primary" icon={SquarePen} onClick={startMessage}>
          New message
        </Button>
        <span className="divider" />
        {commands.map((command) => (
          <CommandButton key={command.shortcut ?? command.label} command={command} />
        ))}
      </div>
      <div className="page">
        {!state.folderPaneCollapsed && <FolderPane currentId={folder.id} />}
        <main className={`mailbox layout-${layout}`}>
          <div className="card list-card" hidden={layout === "off" && Boolean(open)}>
            <MessageList folder={folder} listing={listing} onOpen={show} />
          </div>
          {(layout !== "off" || open) && <div className="card reading-card">{reading()}</div>}
        </main>
      </div>
      <DragOverlay dropAnimation={null}>
        <div className="drag-note truncate">
          {dragged.length > 1 ? `${dragged.length} messages` : dragged[0]?.subject}
        </div>
      </DragOverlay>
    </DndContext>
  );
}

function CommandButton({
  command: { label, icon, disabled, items, onSelect },
}: {
  command: Command;
}) {
  const button = (
    <Button variant="ghost" icon={icon} disabled={disabled} onClick={onSelect}>
      {label}
      {items && <ChevronDown size={14} />}
    </Button>
  );
  return items ? <Menu items={items}>{button}</Menu> : button;
}
