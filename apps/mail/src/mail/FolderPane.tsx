import {
  askFirst,
  Button,
  ContextMenu,
  IconButton,
  Menu,
  type MenuEntry,
  PromptDialog,
  toast,
} from "@apps/shared";
import { useDroppable } from "@dnd-kit/core";
import clsx from "clsx";
import {
  Archive,
  Ellipsis,
  FilePen,
  Folder as FolderIcon,
  FolderPlus,
  Inbox,
  type LucideIcon,
  MailOpen,
  Pencil,
  Send,
  ShieldAlert,
  Star,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import { folderTree, shownFolders } from "../model/folders";
import { createFolder, deleteFolder, storedFolder } from "../model/mailbox";
import type { Folder } from "../model/types";
import { useOpenFolder } from "../shell/navigation";
import { update, useAppState } from "../state/store";
import { SideItem } from "../ui/SideItem";

const ICONS: Record<string, LucideIcon> = {
  inbox: Inbox,
  drafts: FilePen,
  send: Send,
  trash: Trash2,
  warning: ShieldAlert,
  archive: Archive,
};

type Question = { ask: "create"; parentId: string | null } | { ask: "rename"; folder: Folder };

const editFolder = (id: string, fields: Partial<Folder>) =>
  update((state) => Object.assign(storedFolder(state, id), fields));

const markAllRead = (id: string) =>
  update((state) => {
    for (const message of state.messages) if (message.parentFolderId === id) message.isRead = true;
  });

const askDelete = ({ id, displayName }: Folder) =>
  askFirst({
    title: "Delete folder",
    text: `“${displayName}” and its subfolders will be removed. Their messages go to Deleted Items.`,
    onSubmit() {
      update((state) => deleteFolder(state, id));
      // This also withdraws any Undo, which could move messages back into the folder.
      toast(`Deleted the folder “${displayName}”`);
    },
  });

export function FolderPane({ currentId }: { currentId: string }) {
  const folders = shownFolders(useAppState());
  const favorites = folders.filter((folder) => folder.isFavorite);
  const [question, setQuestion] = useState<Question | null>(null);
  const onClose = () => setQuestion(null);

  const row = (section: string, folder: Folder, depth = 0) => (
    <FolderRow
      key={folder.id}
      {...{ section, folder, depth }}
      current={folder.id === currentId}
      onAsk={setQuestion}
    />
  );

  return (
    <aside className="sidebar">
      {favorites.length > 0 && (
        <nav aria-label="Favorites">
          <h2>Favorites</h2>
          {favorites.map((folder) => row("favorite", folder))}
        </nav>
      )}
      <nav aria-label="Folders">
        <h2>Folders</h2>
        {folderTree(folders).map(({ folder, depth }) => row("tree", folder, depth))}
        <Button
          variant="ghost"
          className="accent"
          icon={FolderPlus}
          onClick={() => setQuestion({ ask: "create", parentId: null })}
        >
          New folder
        </Button>
      </nav>
      {question?.ask === "create" && (
        <PromptDialog
          title="New folder"
          label="Folder name"
          submitLabel="Create"
          onClose={onClose}
          onSubmit={(name) => update((state) => createFolder(state, name, question.parentId))}
        />
      )}
      {question?.ask === "rename" && (
        <PromptDialog
          title="Rename folder"
          label="Folder name"
          submitLabel="Save"
          initial={question.folder.displayName}
          onClose={onClose}
          onSubmit={(displayName) => editFolder(question.folder.id, { displayName })}
        />
      )}
    </aside>
  );
}

interface FolderRowProps {
  section: string;
  folder: Folder;
  depth: number;
  current: boolean;
  onAsk: (question: Question) => void;
}

function FolderRow({ section, folder, depth, current, onAsk }: FolderRowProps) {
  const { id, displayName, isFavorite, isSystem } = folder;
  const { setNodeRef, isOver } = useDroppable({ id: `${section} ${id}`, data: { folderId: id } });
  const openFolder = useOpenFolder();
  const items: MenuEntry[] = [
    {
      label: isFavorite ? "Remove from Favorites" : "Add to Favorites",
      icon: Star,
      onSelect: () => editFolder(id, { isFavorite: !isFavorite }),
    },
    {
      label: "New subfolder",
      icon: FolderPlus,
      onSelect: () => onAsk({ ask: "create", parentId: id }),
    },
    {
      label: "Mark all as read",
      icon: MailOpen,
      disabled: folder.unreadItemCount === 0,
      onSelect: () => markAllRead(id),
    },
    !isSystem && {
      label: "Rename",
      icon: Pencil,
      onSelect: () => onAsk({ ask: "rename", folder }),
    },
    !isSystem && {
      label: "Delete folder",
      icon: Trash2,
      danger: true,
      onSelect: () => askDelete(folder),
    },
  ];
  return (
    <ContextMenu items={items}>
      <div
        ref={setNodeRef}
        data-row={isSystem ? "system folder" : "folder"}
        className={clsx("folder", isOver && "drop-target")}
        style={{ marginLeft: depth * 16 }}
      >
        <SideItem
          label={displayName}
          icon={ICONS[folder.icon] ?? FolderIcon}
          count={folder.wellKnownName === "drafts" ? folder.totalItemCount : folder.unreadItemCount}
          current={current}
          onSelect={() => openFolder(id)}
        />
        <Menu items={items}>
          <IconButton label={`Options for ${displayName}`} icon={Ellipsis} size={16} />
        </Menu>
      </div>
    </ContextMenu>
  );
}
