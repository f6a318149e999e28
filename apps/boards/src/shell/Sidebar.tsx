import { IconButton, newId, PromptDialog } from "@apps/shared";
import { CalendarCheck, PanelLeftClose, PanelLeftOpen, Plus, Star, Table2 } from "lucide-react";
import { useState } from "react";
import { NavLink, useNavigate } from "react-router";
import { createBoard, openBoard } from "../state/boardActions";
import { paint } from "../state/palette";
import { boardPath, boardsOf } from "../state/select";
import { act, setUi, useAppState } from "../state/store";
import type { Board } from "../state/types";

function BoardLinks({ boards, kind }: { boards: Board[]; kind: string }) {
  return boards.map(({ id, name }) => (
    <div key={id} data-row={kind}>
      <NavLink
        className="nav-link"
        to={boardPath(id)}
        title={name}
        onClick={() => act(openBoard, id)}
      >
        <Table2 size={16} />
        <span className="truncate">{name}</span>
      </NavLink>
    </div>
  ));
}

export function Sidebar() {
  const state = useAppState();
  const navigate = useNavigate();
  const [addingTo, setAddingTo] = useState<string | null>(null);
  const favorites = Object.values(state.boards).filter((board) => board.isFavorite);

  if (state.ui.sidebarCollapsed) {
    return (
      <nav className="sidebar collapsed" aria-label="Boards">
        <IconButton
          label="Expand sidebar"
          icon={PanelLeftOpen}
          onClick={() => setUi({ sidebarCollapsed: false })}
        />
      </nav>
    );
  }

  function addBoard(workspaceId: string, name: string) {
    const id = newId("board-");
    act(createBoard, id, workspaceId, name);
    navigate(boardPath(id));
  }

  return (
    <nav className="sidebar" aria-label="Boards">
      <div className="row">
        <NavLink className="nav-link grow" to="/my-work">
          <CalendarCheck size={16} />
          My work
        </NavLink>
        <IconButton
          label="Collapse sidebar"
          icon={PanelLeftClose}
          onClick={() => setUi({ sidebarCollapsed: true })}
        />
      </div>
      {favorites.length > 0 && (
        <section aria-label="Favorites">
          <h2>
            <Star size={16} className="starred" />
            Favorites
          </h2>
          <BoardLinks boards={favorites} kind="favorite" />
        </section>
      )}
      {Object.values(state.workspaces).map(({ id, name, icon, color }) => (
        <section key={id} aria-label={name}>
          <h2 data-row="workspace">
            <span className="workspace-icon" style={paint(color)} aria-hidden>
              {icon}
            </span>
            <span className="grow truncate">{name}</span>
            <IconButton
              label={`Add a board to ${name}`}
              icon={Plus}
              size={16}
              onClick={() => setAddingTo(id)}
            />
          </h2>
          <BoardLinks boards={boardsOf(state, id)} kind="board" />
        </section>
      ))}
      {addingTo && (
        <PromptDialog
          title="New board"
          label="Board name"
          submitLabel="Create board"
          onSubmit={(name) => addBoard(addingTo, name)}
          onClose={() => setAddingTo(null)}
        />
      )}
    </nav>
  );
}
