import { Button, IconButton, Popover, SCREEN_MARGIN } from "@apps/shared";
import * as Radix from "@radix-ui/react-popover";
import clsx from "clsx";
import { Bell, SquareKanban, Users } from "lucide-react";
import { useNavigate } from "react-router";
import { markRead, openBoard } from "../state/boardActions";
import { showMoment } from "../state/cells";
import { boardPath } from "../state/select";
import { act, setUi, store, useAppState } from "../state/store";
import type { Notification } from "../state/types";
import { Person } from "./Person";

function Notifications() {
  const { notifications, currentUserId, items, boards, ui } = useAppState();
  const navigate = useNavigate();
  const mine = notifications.filter(({ userId }) => userId === currentUserId);
  const unread = mine.filter(({ isRead }) => !isRead).map(({ id }) => id);

  function follow({ id, itemId, boardId }: Notification) {
    const board = boards[items[itemId]?.boardId ?? boardId];
    store.update((state) => {
      markRead(state, [id]);
      state.ui.notificationsPanelOpen = false;
      if (board) openBoard(state, board.id);
      if (items[itemId]) state.ui.itemDetailOpenId = itemId;
    });
    if (board) navigate(boardPath(board.id));
  }

  return (
    <Radix.Root
      open={ui.notificationsPanelOpen}
      onOpenChange={(notificationsPanelOpen) => setUi({ notificationsPanelOpen })}
    >
      <Radix.Trigger className="icon-button bell" aria-label="Notifications" title="Notifications">
        <Bell size={18} />
        {unread.length > 0 && <span className="badge">{unread.length}</span>}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="popover notifications"
          aria-label="Notifications"
          align="end"
          sideOffset={6}
          collisionPadding={SCREEN_MARGIN}
        >
          <div className="row">
            <h3 className="grow">Notifications</h3>
            <Button
              variant="ghost"
              disabled={unread.length === 0}
              onClick={() => act(markRead, unread)}
            >
              Mark all as read
            </Button>
          </div>
          {mine.length === 0 && <p className="muted">You are all caught up.</p>}
          {mine.map((note) => (
            <button
              key={note.id}
              type="button"
              data-row="notification"
              className={clsx("choice", !note.isRead && "unread")}
              onClick={() => follow(note)}
            >
              <Person id={note.actorId} size={32} />
              <span className="grow">
                {note.message}
                <small>{showMoment(note.createdAt)}</small>
              </span>
              {!note.isRead && <span className="dot" role="img" aria-label="Unread" />}
            </button>
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function TopBar() {
  const { users, currentUserId } = useAppState();
  return (
    <header className="top-bar">
      <span className="brand">
        <SquareKanban size={22} />
        Boards
      </span>
      <Notifications />
      <Popover label="Team" align="end" trigger={<IconButton label="Team" icon={Users} />}>
        <div className="stack">
          <h3>Team</h3>
          {Object.values(users).map(({ id, name, email, role }) => (
            <div key={id} className="row">
              <Person id={id} size={32} />
              <span className="grow">
                {name}
                {id === currentUserId && " (you)"}
                <small>{email}</small>
              </span>
              <span className="muted">{role}</span>
            </div>
          ))}
        </div>
      </Popover>
      <Person id={currentUserId} size={30} />
    </header>
  );
}
