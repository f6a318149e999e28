import { Button } from "@apps/shared";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { createGroup } from "../state/boardActions";
import { moveItem } from "../state/itemActions";
import { placeColumn, placeGroup, placeItem } from "../state/order";
import { groupsOf } from "../state/select";
import { act, useAppState } from "../state/store";
import type { Board } from "../state/types";
import { allowsOrdering, Dragging, type Drop, type Piece, useList } from "./dragging";
import { GroupTable } from "./GroupTable";
import type { Naming } from "./itemMenu";

function Groups({ board, children }: { board: Board; children: ReactNode }) {
  return (
    <div ref={useList(board.id, "group", "column").setNodeRef} className="groups">
      {children}
    </div>
  );
}

export function Table({
  board,
  onAdd,
  ...naming
}: Naming & { board: Board; onAdd: (groupId: string) => void }) {
  const state = useAppState();

  function onDrop({ kind, id, list }: Piece, drop: Drop) {
    if (kind === "group") act(placeGroup, board.id, id, drop);
    else if (kind === "column") act(placeColumn, board.id, id, drop);
    else if (drop.list !== list && state.ui.sortConditions.length > 0) act(moveItem, id, drop.list);
    else if (allowsOrdering()) act(placeItem, id, drop.list, drop);
  }

  return (
    <Dragging onDrop={onDrop}>
      <Groups board={board}>
        {groupsOf(state, board).map((group, index) => (
          <GroupTable
            key={group.id}
            {...{ board, group, index }}
            onAdd={() => onAdd(group.id)}
            {...naming}
          />
        ))}
        <Button icon={Plus} onClick={() => act(createGroup, board.id, "New Group")}>
          Add new group
        </Button>
      </Groups>
    </Dragging>
  );
}
