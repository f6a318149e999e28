// What can be done to items, for menus, the selection bar and the keyboard alike.
import { FormDialog, type MenuEntry, type MenuItem, PromptDialog, toast } from "@apps/shared";
import {
  ArchiveRestore,
  Copy,
  Download,
  Eye,
  FolderInput,
  Info,
  Palette,
  Pencil,
  Star,
  StarOff,
  Trash2,
  UserPlus,
} from "lucide-react";
import type { NavigateFunction } from "react-router";
import { DetailsDialog } from "../dialogs/DetailsDialog";
import { closeDialog, openDialog } from "../dialogs/host";
import { MoveDialog } from "../dialogs/MoveDialog";
import { PreviewDialog } from "../dialogs/PreviewDialog";
import { ShareDialog } from "../dialogs/ShareDialog";
import { copyItems, deleteForever, relocate, select, setFields } from "../state/actions";
import { ancestors, childrenOf, isFolder, wentWithFolder } from "../state/select";
import { getState } from "../state/store";
import { downloadItems } from "../state/transfer";
import type { Item } from "../state/types";
import { KINDS, nameAll } from "./kinds";

const COLORS = {
  Blue: "#4285F4",
  Red: "#EA4335",
  Yellow: "#FBBC04",
  Green: "#34A853",
  Orange: "#FF6D01",
  Purple: "#A142F4",
  Pink: "#F538A0",
  Teal: "#24C1E0",
  Gray: "#5F6368",
};

export const folderPath = (folder: Item) => `/folder/${encodeURIComponent(folder.id)}`;

export function openItem(item: Item, navigate: NavigateFunction): void {
  select([]);
  setFields([item], { accessedAt: Date.now() });
  if (isFolder(item)) navigate(folderPath(item));
  else openDialog(<PreviewDialog id={item.id} />);
}

export function toggleStar(items: Item[]): void {
  setFields(items, { starred: !items.every((item) => item.starred) });
}

export function askName(item: Item): void {
  openDialog(
    <PromptDialog
      title="Rename"
      label="Name"
      initial={`${item.name}`}
      submitLabel="Rename"
      onSubmit={(name) => {
        setFields([item], { name });
        toast(`Renamed to “${name}”`);
      }}
      onClose={closeDialog}
    />,
  );
}

export function trash(items: Item[]): void {
  relocate(items, { trashed: true });
  const undo = { label: "Undo", onSelect: () => relocate(items, { trashed: false }) };
  toast(`Moved ${nameAll(items)} to the trash`, undo);
}

export function restore(items: Item[]): void {
  const homeless = items.filter((item) => wentWithFolder(getState(), item));
  relocate(items, { trashed: false });
  if (homeless.length > 0) {
    relocate(homeless, { parentId: null });
    toast(`Restored ${nameAll(items)}. What was in a deleted folder is now in My Drive.`);
    return;
  }
  const holder = items.flatMap((item) => ancestors(getState(), item)).find((up) => up.trashed);
  const caveat = holder ? `, but the folder “${holder.name}” is still in the trash` : "";
  toast(`Restored ${nameAll(items)}${caveat}`);
}

export function askDelete(items: Item[], title = "Delete forever"): void {
  const holdsMore = items.some((item) => childrenOf(getState(), item.id).length > 0);
  openDialog(
    <FormDialog
      title={`${title}?`}
      submitLabel={title}
      danger
      onSubmit={() => {
        deleteForever(items);
        toast(`Deleted ${nameAll(items)} forever`);
      }}
      onClose={closeDialog}
    >
      <p>This deletes {nameAll(items)} and cannot be undone.</p>
      {holdsMore && <p>What a folder holds goes with it.</p>}
    </FormDialog>,
  );
}

function colorChoices(folders: Item[]): MenuItem[] {
  return Object.entries({ Default: null, ...COLORS }).map(([label, color]) => ({
    label,
    swatch: color ?? KINDS.folder.color,
    checked: folders.every((folder) => (folder.color?.toUpperCase() ?? null) === color),
    onSelect: () => setFields(folders, { color }),
  }));
}

export function commandsFor(items: Item[], navigate: NavigateFunction): MenuEntry[] {
  if (items.every((item) => item.trashed)) {
    return [
      { label: "Restore", icon: ArchiveRestore, onSelect: () => restore(items) },
      { label: "Delete forever", icon: Trash2, danger: true, onSelect: () => askDelete(items) },
    ];
  }
  const one = items.length === 1 ? items[0] : undefined;
  const starred = items.every((item) => item.starred);
  const copy = () => {
    copyItems(items);
    toast(`Copied ${nameAll(items)}`);
  };
  return [
    one && { label: "Open", icon: Eye, onSelect: () => openItem(one, navigate) },
    { label: "Download", icon: Download, onSelect: () => downloadItems(items) },
    one && { label: "Rename", icon: Pencil, shortcut: "F2", onSelect: () => askName(one) },
    !items.some(isFolder) && { label: "Make a copy", icon: Copy, onSelect: copy },
    "separator",
    one && {
      label: "Share",
      icon: UserPlus,
      onSelect: () => openDialog(<ShareDialog id={one.id} />),
    },
    { label: "Move", icon: FolderInput, onSelect: () => openDialog(<MoveDialog items={items} />) },
    {
      label: starred ? "Remove star" : "Add star",
      icon: starred ? StarOff : Star,
      shortcut: "S",
      onSelect: () => toggleStar(items),
    },
    items.every(isFolder) && { label: "Folder color", icon: Palette, items: colorChoices(items) },
    one && {
      label: "Details",
      icon: Info,
      onSelect: () => openDialog(<DetailsDialog item={one} />),
    },
    "separator",
    { label: "Move to trash", icon: Trash2, shortcut: "Del", onSelect: () => trash(items) },
  ];
}
