import { askFirst, type MenuEntry, type MenuItem } from "@apps/shared";
import { Copy, CornerDownRight, PanelRightOpen, Pencil, Trash2 } from "lucide-react";
import { deleteItem, duplicateItem, moveItem } from "../state/itemActions";
import { countOf, groupsOf, titleOf } from "../state/select";
import { act, setUi, store } from "../state/store";
import type { Board, Item, State } from "../state/types";

/** The one item whose name is being edited in place. */
export interface Naming {
  renaming: string | null;
  setRenaming: (itemId: string | null) => void;
}

export function moveTargets(state: State, board: Board, items: Item[]): MenuItem[] {
  return groupsOf(state, board)
    .filter((group) => items.some(({ groupId }) => groupId !== group.id))
    .map(({ id, title, color }) => ({
      label: title,
      swatch: color,
      onSelect: () => actOnEach(items, (draft, itemId) => moveItem(draft, itemId, id)),
    }));
}

export function actOnEach(items: Item[], action: (state: State, itemId: string) => void): void {
  store.update((state) => {
    for (const { id } of items) action(state, id);
  });
}

export function askDelete(items: Item[]): void {
  askFirst({
    title: `Delete ${countOf(items.length)}?`,
    text: `${items.map((item) => `“${titleOf(item)}”`).join(", ")} will be deleted.`,
    onSubmit: () => actOnEach(items, deleteItem),
  });
}

export function itemMenu(
  state: State,
  board: Board,
  item: Item,
  onRename: () => void,
): MenuEntry[] {
  const targets = moveTargets(state, board, [item]);
  return [
    { label: "Open", icon: PanelRightOpen, onSelect: () => setUi({ itemDetailOpenId: item.id }) },
    { label: "Rename", icon: Pencil, onSelect: onRename },
    { label: "Duplicate", icon: Copy, onSelect: () => act(duplicateItem, item.id) },
    {
      label: "Move to Group",
      icon: CornerDownRight,
      disabled: targets.length === 0,
      items: targets,
    },
    "separator",
    { label: "Delete", icon: Trash2, danger: true, onSelect: () => askDelete([item]) },
  ];
}
