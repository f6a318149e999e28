import { Button, EmptyState, IconButton, Menu } from "@apps/shared";
import { ChevronDown, ChevronRight, FolderOpen, FolderX } from "lucide-react";
import { Link, useNavigate, useParams } from "react-router";
import { ancestors, childrenOf, findItem, isFolder, isMine, wentWithFolder } from "../state/select";
import { useAppState } from "../state/store";
import type { Item } from "../state/types";
import { commandsFor, folderPath, restore } from "../ui/commands";
import { useFolderDrop } from "../ui/dragging";
import { Listing } from "../ui/Listing";

const EMPTY = {
  icon: FolderOpen,
  title: "This folder is empty",
  hint: "Drop files here, or use the New button.",
};

function Crumb({ to, label, folderId }: { to: string; label: string; folderId?: string | null }) {
  const drop = useFolderDrop(folderId ?? null, folderId === undefined);
  return (
    <>
      <Link to={to} className="crumb truncate" {...drop}>
        {label}
      </Link>
      <ChevronRight size={18} className="muted" />
    </>
  );
}

function Breadcrumbs({ folder }: { folder: Item }) {
  const state = useAppState();
  const above = ancestors(state, folder);
  // The first command is Open, and this folder is open already.
  const commands = commandsFor([folder], useNavigate()).slice(folder.trashed ? 0 : 1);
  return (
    <>
      {isMine(state, above[0] ?? folder) ? (
        <Crumb to="/" label="My Drive" folderId={null} />
      ) : (
        <Crumb to="/shared" label="Shared with me" />
      )}
      {above.map((up) => (
        <Crumb key={up.id} to={folderPath(up)} label={up.name} folderId={up.id} />
      ))}
      <span className="truncate">{folder.name}</span>
      <Menu items={commands}>
        <IconButton label="Actions for this folder" icon={ChevronDown} />
      </Menu>
    </>
  );
}

export function NotFound() {
  const navigate = useNavigate();
  return (
    <EmptyState icon={FolderX} title="Nothing is here" hint="It may have been deleted.">
      <Button onClick={() => navigate("/")}>Go to My Drive</Button>
    </EmptyState>
  );
}

export function MyDrive() {
  const items = childrenOf(useAppState(), null);
  return <Listing title="My Drive" items={items} empty={EMPTY} located={false} />;
}

export function FolderPage() {
  const state = useAppState();
  const folder = findItem(state, useParams().id);
  if (!folder || !isFolder(folder)) return <NotFound />;
  const trashed = [...ancestors(state, folder), folder].filter((each) => each.trashed);
  if (trashed.length === 0 && wentWithFolder(state, folder)) return <NotFound />;
  return (
    <Listing
      key={folder.id}
      title={<Breadcrumbs folder={folder} />}
      items={childrenOf(state, folder.id)}
      empty={EMPTY}
      located={false}
    >
      {trashed.length > 0 && (
        <div className="banner">
          <span className="grow">This folder is in the trash.</span>
          <Button onClick={() => restore(trashed)}>Restore</Button>
        </div>
      )}
    </Listing>
  );
}
