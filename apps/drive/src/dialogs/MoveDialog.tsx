import { FormDialog, toast } from "@apps/shared";
import { HardDrive } from "lucide-react";
import { useState } from "react";
import { relocate } from "../state/actions";
import { ancestors, canMove, findItem, isFolder, liveItems, subfolders } from "../state/select";
import { getState, useAppState } from "../state/store";
import type { Item, State } from "../state/types";
import { ItemIcon, nameAll } from "../ui/kinds";
import { closeDialog } from "./host";

export function moveItems(items: Item[], parentId: string | null): void {
  relocate(items, { parentId });
  toast(`Moved ${nameAll(items)} to ${findItem(getState(), parentId)?.name ?? "My Drive"}`, {
    label: "Undo",
    onSelect() {
      for (const item of items) relocate([item], { parentId: item.parentId });
    },
  });
}

/** Every folder that could take `moving`, each after its parent. */
function destinations(state: State, moving: Item[]): Item[] {
  const walk = (folders: Item[]): Item[] =>
    folders
      .filter((folder) => !moving.some((item) => item.id === folder.id))
      .flatMap((folder) => [folder, ...walk(subfolders(state, folder.id))]);
  const tops = liveItems(state).filter((item) => isFolder(item) && !findItem(state, item.parentId));
  return walk([...new Set([...subfolders(state, null), ...tops])]);
}

export function MoveDialog({ items }: { items: Item[] }) {
  const state = useAppState();
  const [target, setTarget] = useState(items[0]?.parentId ?? null);
  const choice = (folder?: Item) => (
    <label
      key={folder?.id}
      className="destination"
      data-row={folder ? "destination" : "top"}
      style={{ paddingLeft: 10 + (folder ? ancestors(state, folder).length + 1 : 0) * 20 }}
    >
      {folder ? <ItemIcon item={folder} size={18} /> : <HardDrive size={18} />}
      <span className="grow truncate">{folder?.name ?? "My Drive"}</span>
      <input
        type="radio"
        name="destination"
        checked={target === (folder?.id ?? null)}
        onChange={() => setTarget(folder?.id ?? null)}
      />
    </label>
  );
  return (
    <FormDialog
      title={`Move ${nameAll(items)}`}
      submitLabel="Move"
      canSubmit={canMove(state, items, target)}
      onSubmit={() => moveItems(items, target)}
      onClose={closeDialog}
    >
      <div className="destinations">
        {choice()}
        {destinations(state, items).map((folder) => choice(folder))}
      </div>
    </FormDialog>
  );
}
