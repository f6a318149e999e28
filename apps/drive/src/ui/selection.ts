import { useHotkeys } from "@apps/shared";
import { type MouseEvent, useRef } from "react";
import { select } from "../state/actions";
import { useAppState } from "../state/store";
import type { Item } from "../state/types";
import { askDelete, askName, toggleStar, trash } from "./commands";

export interface Selection {
  /** The selected items that are on the screen: commands never reach any other. */
  items: Item[];
  toggle(item: Item): void;
  click(item: Item, event: MouseEvent): void;
}

const selectItems = (items: Item[]) => select(items.map((item) => item.id));

/** Selection by mouse and keyboard, among `shown` in the order of the screen. */
export function useSelection(shown: Item[]): Selection {
  const ids = useAppState().selectedItems;
  const anchor = useRef<string>(undefined);
  const items = shown.filter((item) => ids.includes(item.id));
  const [first] = items;

  function toggle({ id }: Item): void {
    anchor.current = id;
    select(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);
  }

  function click(item: Item, event: MouseEvent): void {
    const [from, to] = [shown.findIndex(({ id }) => id === anchor.current), shown.indexOf(item)];
    if (event.ctrlKey || event.metaKey) toggle(item);
    else if (event.shiftKey && from >= 0) {
      selectItems(shown.slice(Math.min(from, to), Math.max(from, to) + 1));
    } else {
      anchor.current = item.id;
      select([item.id]);
    }
  }

  const step = (by: number) => () => {
    const at = first ? shown.indexOf(first) + by : 0;
    const next = shown[at];
    if (!next) return;
    anchor.current = next.id;
    select([next.id]);
    document.querySelectorAll<HTMLElement>(".entry")[at]?.focus();
  };

  useHotkeys({
    ArrowDown: step(1),
    ArrowRight: step(1),
    ArrowUp: step(-1),
    ArrowLeft: step(-1),
    Escape: () => select([]),
    "mod+a": () => selectItems(shown),
    ...(first && { Delete: () => (first.trashed ? askDelete(items) : trash(items)) }),
    ...(first && !first.trashed && { s: () => toggleStar(items), F2: () => askName(first) }),
  });

  return { items, toggle, click };
}
