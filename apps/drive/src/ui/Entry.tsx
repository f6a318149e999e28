import { Avatar, ContextMenu, IconButton, Menu } from "@apps/shared";
import { useDraggable } from "@dnd-kit/core";
import { EllipsisVertical, Star, Users } from "lucide-react";
import type { KeyboardEvent, MouseEvent } from "react";
import { useNavigate } from "react-router";
import { findUser, isFolder, isMine, locationOf } from "../state/select";
import { useAppState } from "../state/store";
import type { Item } from "../state/types";
import { Thumbnail } from "./Content";
import { commandsFor, openItem, toggleStar } from "./commands";
import { useFolderDrop } from "./dragging";
import { formatDay, formatSize, ItemIcon, kindOf } from "./kinds";
import type { Selection } from "./selection";

export interface Columns {
  time: "modifiedAt" | "accessedAt";
  /** Shows where each item is, in place of its type. */
  located: boolean;
}

interface EntryProps {
  item: Item;
  selection: Selection;
  /** Makes the entry a row of a table. Without it, it is a card. */
  columns?: Columns;
}

const onControl = (event: MouseEvent) => (event.target as Element).closest("button, input");

function Cells({ item, columns }: { item: Item; columns: Columns }) {
  const state = useAppState();
  const owner = findUser(state, item.ownerId);
  return (
    <>
      <span className="row cell">
        <Avatar name={owner.name} src={owner.avatar} size={22} />
        <span className="truncate">{isMine(state, item) ? "me" : owner.name}</span>
      </span>
      <span className="cell truncate">
        {columns.located ? locationOf(state, item) : kindOf(item).label}
      </span>
      <span className="cell">{formatDay(item[columns.time])}</span>
      <span className="cell">{formatSize(item)}</span>
    </>
  );
}

export function Entry({ item, selection, columns }: EntryProps) {
  const navigate = useNavigate();
  const selected = selection.items.includes(item);
  const subjects = selected ? selection.items : [item];
  const drag = useDraggable({ id: item.id, data: { items: subjects }, disabled: item.trashed });
  const drop = useFolderDrop(item.id, !isFolder(item) || item.trashed);

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    if (event.key === " ") selection.toggle(item);
    else openItem(item, navigate);
  }

  return (
    <ContextMenu items={commandsFor(subjects, navigate)}>
      <li
        {...drop}
        ref={(node) => {
          drag.setNodeRef(node);
          drop.ref(node);
        }}
        className={columns ? "entry entry-row" : "entry entry-card"}
        aria-label={item.name}
        aria-current={selected}
        data-row={item.trashed ? "trashed" : isFolder(item) ? "folder" : "file"}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: Enter opens it and Space selects it
        tabIndex={0}
        onPointerDown={(event) => {
          // Presses inside this entry's menus bubble here too, through their portal.
          const inside = event.currentTarget.contains(event.target as Node);
          if (inside && !onControl(event)) drag.listeners?.onPointerDown?.(event);
        }}
        onClick={(event) => onControl(event) || selection.click(item, event)}
        onDoubleClick={(event) => onControl(event) || openItem(item, navigate)}
        onKeyDown={onKeyDown}
      >
        {!columns && !isFolder(item) && <Thumbnail item={item} />}
        <input
          type="checkbox"
          aria-label={`Select ${item.name}`}
          checked={selected}
          onChange={() => selection.toggle(item)}
        />
        <span className="row entry-name">
          <ItemIcon item={item} />
          <span className="truncate" title={item.name}>
            {item.name}
          </span>
          {item.sharedWith.length > 0 && <Users size={14} className="muted" aria-label="Shared" />}
        </span>
        {columns && <Cells item={item} columns={columns} />}
        <span className="entry-tools">
          {!item.trashed && (
            <IconButton
              label={`${item.starred ? "Unstar" : "Star"} ${item.name}`}
              icon={Star}
              size={16}
              className={item.starred ? "starred" : undefined}
              onClick={() => toggleStar([item])}
            />
          )}
          <Menu items={commandsFor([item], navigate)} align="end">
            <IconButton label={`Actions for ${item.name}`} icon={EllipsisVertical} size={16} />
          </Menu>
        </span>
      </li>
    </ContextMenu>
  );
}
