import { Button, IconButton, Menu } from "@apps/shared";
import { Copy, CornerDownRight, Trash2, X } from "lucide-react";
import { duplicateItem, selectItems } from "../state/itemActions";
import { boardItems, countOf, groupsOf, itemsOf, shown, showsRows } from "../state/select";
import { act, useAppState } from "../state/store";
import type { Board } from "../state/types";
import { actOnEach, askDelete, moveTargets } from "./itemMenu";

/** Acts on the ticked rows that are on show, and never on those that a search, filter or group hides. */
export function SelectionBar({ board }: { board: Board }) {
  const state = useAppState();
  const ticked = boardItems(state, board).filter((item) => item.isSelected);
  const unfolded = groupsOf(state, board)
    .filter((group) => showsRows(state, board, group))
    .flatMap((group) => itemsOf(state, group));
  const items = shown(state, board, unfolded).filter((item) => item.isSelected);
  const hidden = ticked.length - items.length;
  const targets = moveTargets(state, board, items);
  if (items.length === 0) return null;
  return (
    <section className="selection-bar row" aria-label="Selected items">
      <strong>{countOf(items.length)} selected</strong>
      <span className="grow muted">{hidden > 0 && `${hidden} more hidden, and left alone`}</span>
      <Button variant="ghost" icon={Copy} onClick={() => actOnEach(items, duplicateItem)}>
        Duplicate
      </Button>
      <Menu items={targets}>
        <Button variant="ghost" icon={CornerDownRight} disabled={targets.length === 0}>
          Move to Group
        </Button>
      </Menu>
      <Button variant="ghost" icon={Trash2} onClick={() => askDelete(items)}>
        Delete
      </Button>
      <IconButton
        label="Clear selection"
        icon={X}
        onClick={() => act(selectItems, ticked, false)}
      />
    </section>
  );
}
