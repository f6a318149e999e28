import { Button, formatBytes, Menu, type MenuEntry, PromptDialog, pickFiles } from "@apps/shared";
import { Clock, Database, FileUp, HardDrive, Plus, Star, Trash2, Users } from "lucide-react";
import { NavLink, useMatch, useNavigate } from "react-router";
import { closeDialog, openDialog } from "../dialogs/host";
import { addItems, newItem } from "../state/actions";
import { CREATABLE } from "../state/fileTypes";
import { findItem, liveItems, subfolders } from "../state/select";
import { useAppState } from "../state/store";
import { upload } from "../state/transfer";
import type { Item, ItemType } from "../state/types";
import { folderPath } from "./commands";
import { useFolderDrop } from "./dragging";
import { ItemIcon, KINDS } from "./kinds";
import { Uploads } from "./Uploads";

const PLACES = [
  { to: "/shared", label: "Shared with me", icon: Users },
  { to: "/recent", label: "Recent", icon: Clock },
  { to: "/starred", label: "Starred", icon: Star },
  { to: "/trash", label: "Trash", icon: Trash2 },
  { to: "/storage", label: "Storage", icon: Database },
];

/** The folder that takes new items: the open one, else the top level. */
export function useTargetFolder(): Item | undefined {
  const state = useAppState();
  const folder = findItem(state, useMatch("/folder/:id")?.params.id);
  return folder && liveItems(state).includes(folder) ? folder : undefined;
}

function NewMenu() {
  const navigate = useNavigate();
  const folder = useTargetFolder();
  const atTop = useMatch("/");
  const parentId = folder?.id ?? null;
  const showResult = () => folder || atTop || navigate("/");

  function creator(type: ItemType, mimeType: string): MenuEntry {
    const { label, icon } = KINDS[type];
    const create = (name: string) => {
      addItems([newItem({ name, type, parentId, mimeType })]);
      showResult();
    };
    const dialog = (
      <PromptDialog
        title={`New ${label.toLowerCase()}`}
        label="Name"
        initial={`Untitled ${label.toLowerCase()}`}
        submitLabel="Create"
        onSubmit={create}
        onClose={closeDialog}
      />
    );
    return { label, icon, onSelect: () => openDialog(dialog) };
  }

  async function pickAndUpload() {
    const files = await pickFiles();
    upload(files, parentId);
    if (files.length > 0) showResult();
  }

  return (
    <Menu
      items={[
        creator("folder", "application/vnd.google-apps.folder"),
        { label: "Upload files", icon: FileUp, onSelect: pickAndUpload },
        "separator",
        ...Object.entries(CREATABLE).map(([type, mime]) => creator(type as ItemType, mime)),
      ]}
    >
      <Button className="new-button" icon={Plus}>
        New
      </Button>
    </Menu>
  );
}

function FolderLink({ folder }: { folder: Item }) {
  return (
    <NavLink to={folderPath(folder)} data-row="shortcut" {...useFolderDrop(folder.id)}>
      <ItemIcon item={folder} size={16} />
      <span className="truncate">{folder.name}</span>
    </NavLink>
  );
}

export function Sidebar() {
  const state = useAppState();
  const folders = subfolders(state, null);
  return (
    <aside className="sidebar">
      <div className="brand">
        <img src="/icon.svg" alt="" width={28} height={28} />
        Drive
      </div>
      <NewMenu />
      <nav aria-label="Places">
        <NavLink to="/" end {...useFolderDrop(null)}>
          <HardDrive size={18} />
          My Drive
        </NavLink>
        {PLACES.map(({ to, label, icon: Icon }) => (
          <NavLink key={to} to={to}>
            <Icon size={18} />
            {label}
          </NavLink>
        ))}
        {folders.length > 0 && <h2>Folders</h2>}
        {folders.map((folder) => (
          <FolderLink key={folder.id} folder={folder} />
        ))}
      </nav>
      <Uploads />
      <div className="quota">
        <progress aria-label="Storage used" value={state.storageUsed} max={state.storageTotal} />
        {formatBytes(state.storageUsed)} of {formatBytes(state.storageTotal)} used
      </div>
    </aside>
  );
}
