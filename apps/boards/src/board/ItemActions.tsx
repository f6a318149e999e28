import { ContextMenu, IconButton, Menu, PromptDialog } from "@apps/shared";
import { Ellipsis } from "lucide-react";
import { type ReactElement, useState } from "react";
import { InlineEditor } from "../cells/inputs";
import { renameItem } from "../state/itemActions";
import { titleOf } from "../state/select";
import { act, useAppState } from "../state/store";
import type { Board, Item } from "../state/types";
import { itemMenu } from "./itemMenu";

interface ItemActionsProps {
  board: Board;
  item: Item;
  /** Draws the row or card, given the button that opens the same menu as a right-click. */
  children: (menuButton: ReactElement) => ReactElement;
}

export function ItemActions({ board, item, children }: ItemActionsProps) {
  const [asking, setAsking] = useState(false);
  const menu = itemMenu(useAppState(), board, item, () => setAsking(true));
  return (
    <>
      <ContextMenu items={menu}>
        {children(
          <Menu items={menu}>
            <IconButton label={`Actions for ${titleOf(item)}`} icon={Ellipsis} size={16} />
          </Menu>,
        )}
      </ContextMenu>
      {asking && (
        <PromptDialog
          title="Rename item"
          label="Item name"
          initial={item.name}
          submitLabel="Rename"
          onSubmit={(name) => act(renameItem, item.id, name)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

export function NameEditor({ item, onClose }: { item: Item; onClose: () => void }) {
  return (
    <InlineEditor
      label="Item name"
      placeholder="Name this item"
      value={item.name}
      onSave={(name) => name && act(renameItem, item.id, name)}
      onClose={onClose}
    />
  );
}
