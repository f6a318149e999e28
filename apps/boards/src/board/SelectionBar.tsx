import { Button, IconButton, Menu } from "@apps/shared";
import { Copy, CornerDownRight, Trash2, X } from "lucide-react";
import { deleteItem, duplicateItem, selectItems } from "../state/itemActions";
import { countOf } from "../state/select";
import { act, useAppState } from "../state/store";
import type { Board, Item } from "../state/types";
import { actOnEach, moveTargets } from "./itemMenu";

export function SelectionBar({ board, items }: { board: Board; items: Item[] }) {
  const targets = moveTargets(useAppState(), board, items);
  if (items.length === 0) return null;
  return (
    <section className="selection-bar row" aria-label="Selected items">
      <strong className="grow">{countOf(items.length)} selected</strong>
      <Button variant="ghost" icon={Copy} onClick={() => actOnEach(items, duplicateItem)}>
        Duplicate
      </Button>
      <Menu items={targets}>
        <Button variant="ghost" icon={CornerDownRight} disabled={targets.length === 0}>
          Move to Group
        </Button>
      </Menu>
      <Button variant="ghost" icon={Trash2} onClick={() => actOnEach(items, deleteItem)}>
        Delete
      </Button>
      <IconButton label="Clear selection" icon={X} onClick={() => act(selectItems, items, false)} />
    </section>
  );
}
