import { Button, IconButton, Menu, type MenuItem } from "@apps/shared";
import { ArrowDown, ArrowUp, ChevronDown, X } from "lucide-react";
import { useNavigate } from "react-router";
import { select, setSort } from "../state/actions";
import { findUser } from "../state/select";
import { useAppState } from "../state/store";
import type { Item, SortKey } from "../state/types";
import { commandsFor } from "./commands";
import { kindOf } from "./kinds";

export const SORT_LABELS: Record<SortKey, string> = {
  name: "Name",
  type: "Type",
  modifiedAt: "Modified",
  size: "Size",
};

export type Filters = Partial<Record<"type" | "ownerId", string>>;

export function SelectionBar({ items }: { items: Item[] }) {
  const commands = commandsFor(items, useNavigate()).filter(
    (entry): entry is MenuItem => typeof entry === "object" && entry !== null,
  );
  return (
    <div className="toolbar toolbar-selection" role="toolbar" aria-label="Selection">
      <IconButton label="Clear selection" icon={X} onClick={() => select([])} />
      <strong>{items.length} selected</strong>
      {commands.map(({ label, icon, onSelect, items: choices }) => {
        const button = icon && <IconButton key={label} {...{ label, icon }} onClick={onSelect} />;
        if (!button || !choices) return button;
        return (
          <Menu key={label} items={choices}>
            {button}
          </Menu>
        );
      })}
    </div>
  );
}

interface FilterBarProps {
  items: Item[];
  filters: Filters;
  onChange: (filters: Filters) => void;
  sortable: boolean;
}

export function FilterBar({ items, filters, onChange, sortable }: FilterBarProps) {
  const state = useAppState();
  const { key, direction } = state.sortConfig;

  function filter(title: string, field: keyof Filters, labelOf: (item: Item) => string) {
    const labels = new Map<string | undefined, string>(items.map((i) => [i[field], labelOf(i)]));
    const chosen = filters[field];
    const choices = [[undefined, "Any"] as const, ...labels].map(([value, label]) => ({
      label,
      checked: value === chosen,
      onSelect: () => onChange({ ...filters, [field]: value }),
    }));
    return (
      <Menu items={choices}>
        <Button className={chosen && "filter-on"}>
          {labels.has(chosen) ? `${title}: ${labels.get(chosen)}` : title}
          <ChevronDown size={14} />
        </Button>
      </Menu>
    );
  }

  const sorts = Object.entries(SORT_LABELS).map(([value, label]) => ({
    label,
    checked: value === key,
    onSelect: () => setSort({ key: value as SortKey }),
  }));
  const descending = direction === "desc";
  return (
    <div className="toolbar">
      {filter("File type", "type", (item) => kindOf(item).label)}
      {filter("Owner", "ownerId", (item) => findUser(state, item.ownerId).name)}
      <span className="grow" />
      {sortable && (
        <>
          <Menu items={sorts} align="end">
            <Button variant="ghost">
              Sort by {(SORT_LABELS[key] ?? "Name").toLowerCase()}
              <ChevronDown size={14} />
            </Button>
          </Menu>
          <IconButton
            label={descending ? "Sort ascending" : "Sort descending"}
            icon={descending ? ArrowDown : ArrowUp}
            onClick={() => setSort({ direction: descending ? "asc" : "desc" })}
          />
        </>
      )}
    </div>
  );
}
