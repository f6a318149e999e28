import { Button, EmptyState, IconButton, Menu, newId } from "@apps/shared";
import { Plus, SearchX, SquareKanban, Star, Table2 } from "lucide-react";
import { useState } from "react";
import { useParams } from "react-router";
import { LiveTitle } from "../cells/inputs";
import { createGroup, createView, editBoard, editGroup, openView } from "../state/boardActions";
import { createItem } from "../state/itemActions";
import { activeView, boardItems, groupsOf, shown } from "../state/select";
import { act, setUi, store, useAppState } from "../state/store";
import type { Board, Item } from "../state/types";
import { Kanban } from "./Kanban";
import { SelectionBar } from "./SelectionBar";
import { Table } from "./Table";
import { Toolbar } from "./Toolbar";

function Heading({ board }: { board: Board }) {
  const view = activeView(useAppState(), board);
  const { id, name, description, isFavorite } = board;
  return (
    <>
      <h1 className="row">
        <LiveTitle
          className="live-title"
          label="Board name"
          required
          value={name}
          onSave={(name) => act(editBoard, id, { name })}
        />
        <IconButton
          label={isFavorite ? "Remove from favorites" : "Add to favorites"}
          icon={Star}
          className={isFavorite ? "starred" : ""}
          onClick={() => act(editBoard, id, { isFavorite: !isFavorite })}
        />
      </h1>
      <LiveTitle
        className="live-title description"
        label="Board description"
        placeholder="Add a description"
        value={description}
        onSave={(description) => act(editBoard, id, { description })}
      />
      <div className="tabs">
        <div role="tablist" aria-label="Views">
          {board.views.map((other) => (
            <button
              key={other.id}
              type="button"
              role="tab"
              aria-selected={other === view}
              onClick={() => other !== view && act(openView, id, other.id)}
            >
              {other.type === "kanban" ? <SquareKanban size={16} /> : <Table2 size={16} />}
              {other.name}
            </button>
          ))}
        </div>
        <Menu
          items={[
            { label: "Table view", icon: Table2, onSelect: () => act(createView, id, "table") },
            {
              label: "Kanban view",
              icon: SquareKanban,
              onSelect: () => act(createView, id, "kanban"),
            },
          ]}
        >
          <IconButton label="Add view" icon={Plus} size={16} />
        </Menu>
      </div>
    </>
  );
}

function BoardView({ board }: { board: Board }) {
  const state = useAppState();
  const [renaming, setRenaming] = useState<string | null>(null);
  const groups = groupsOf(state, board);
  const items = boardItems(state, board);
  const view = activeView(state, board);
  const isKanban = view?.type === "kanban";

  function addItem(fields: Partial<Item>, wanted?: string) {
    const id = newId("item-");
    const groupId =
      wanted ?? (groups.find((group) => !group.isCollapsed) ?? groups[0])?.id ?? newId("group-");
    store.update((draft) => {
      if (groups.length === 0) createGroup(draft, board.id, "New Group", groupId);
      if (!isKanban) editGroup(draft, groupId, { isCollapsed: false });
      createItem(draft, groupId, fields, id);
    });
    setRenaming(id);
  }

  const naming = { renaming, setRenaming };
  const noMatch = items.length > 0 && !renaming && shown(state, board, items).length === 0;
  return (
    <>
      <div className="board-header">
        <Heading board={board} />
        <Toolbar board={board} onNewItem={() => addItem({ name: "New Item" })} />
      </div>
      <div className="board-body">
        {noMatch ? (
          <EmptyState
            icon={SearchX}
            title="No items match"
            hint="Try other words, or remove a filter."
          >
            <Button onClick={() => setUi({ searchQuery: "", filterConditions: [] })}>
              Show all items
            </Button>
          </EmptyState>
        ) : isKanban ? (
          <Kanban board={board} view={view} onAdd={addItem} {...naming} />
        ) : (
          <Table board={board} onAdd={(groupId) => addItem({}, groupId)} {...naming} />
        )}
      </div>
      {!isKanban && <SelectionBar board={board} />}
    </>
  );
}

export function BoardPage() {
  const board = useAppState().boards[useParams().boardId ?? ""];
  if (!board)
    return (
      <EmptyState
        icon={SearchX}
        title="This board does not exist"
        hint="Pick one from the sidebar."
      />
    );
  return <BoardView key={board.id} board={board} />;
}
