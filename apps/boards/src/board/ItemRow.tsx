import clsx from "clsx";
import { MessageCircle } from "lucide-react";
import { useRef } from "react";
import { Cell } from "../cells/Cell";
import { selectItems } from "../state/itemActions";
import { columnsOf, titleOf, updatesOf } from "../state/select";
import { act, setUi, useAppState } from "../state/store";
import type { Board, Item } from "../state/types";
import { usePiece } from "./dragging";
import { ItemActions, NameEditor } from "./ItemActions";
import type { Naming } from "./itemMenu";

export function ItemRow({
  board,
  item,
  groupId,
  index,
  renaming,
  setRenaming,
}: Naming & { board: Board; item: Item; groupId: string; index: number }) {
  const state = useAppState();
  const openBefore = useRef<string | null>(null);
  const title = titleOf(item);
  const { handle, place } = usePiece({
    kind: "item",
    id: item.id,
    list: groupId,
    index,
    face: title,
  });
  const updates = updatesOf(state, item).length;
  const name = (
    <button
      type="button"
      className={clsx("item-name", !item.name && "muted")}
      aria-label={title}
      title={title}
      onClick={(event) => {
        if (event.detail < 2) openBefore.current = state.ui.itemDetailOpenId;
        setUi({ itemDetailOpenId: item.id });
      }}
      onDoubleClick={() => {
        // The first click of the two opened the item, which a rename should not do.
        setUi({ itemDetailOpenId: openBefore.current });
        setRenaming(item.id);
      }}
      onKeyDown={(event) => event.key === "F2" && setRenaming(item.id)}
    >
      <span className="grow truncate">{title}</span>
      {updates > 0 && (
        <span className="count" title="Updates">
          <MessageCircle size={15} />
          {updates}
        </span>
      )}
    </button>
  );
  return (
    <ItemActions board={board} item={item}>
      {(menuButton) => (
        <tr
          data-row="item"
          {...handle}
          {...place}
          className={clsx((item.isSelected || state.ui.itemDetailOpenId === item.id) && "selected")}
        >
          <td className="tick">
            <input
              type="checkbox"
              aria-label={`Select ${title}`}
              checked={item.isSelected}
              onChange={(event) => act(selectItems, [item], event.target.checked)}
            />
          </td>
          <td className="name">
            <div>
              {renaming === item.id ? (
                <NameEditor item={item} onClose={() => setRenaming(null)} />
              ) : (
                name
              )}
              {menuButton}
            </div>
          </td>
          {columnsOf(state, board).map((column) => (
            <td key={column.id}>
              <Cell item={item} column={column} />
            </td>
          ))}
          <td />
        </tr>
      )}
    </ItemActions>
  );
}
