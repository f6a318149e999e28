import { EmptyState, IconButton } from "@apps/shared";
import { ArrowDown, ArrowUp, FunnelX, LayoutGrid, List } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { select, setViewMode, toggleSort } from "../state/actions";
import { isFolder, sortItems } from "../state/select";
import { useAppState } from "../state/store";
import type { Item, SortKey } from "../state/types";
import { type Columns, Entry } from "./Entry";
import { useSelection } from "./selection";
import { FilterBar, type Filters, SelectionBar, SORT_LABELS } from "./Toolbar";

interface ListingProps extends Partial<Columns> {
  title: ReactNode;
  items: Item[];
  empty: ComponentProps<typeof EmptyState>;
  /** The items, all of them files, come in an order of their own. */
  ordered?: boolean;
  /** Shown above the items. */
  children?: ReactNode;
}

function ColumnHeaders({ columns, sortable }: { columns: Columns; sortable: boolean }) {
  const { sortConfig } = useAppState();
  const Arrow = sortConfig.direction === "desc" ? ArrowDown : ArrowUp;
  const header = (key: SortKey) =>
    sortable ? (
      <button type="button" className="row" onClick={() => toggleSort(key)}>
        {SORT_LABELS[key]}
        {sortConfig.key === key && <Arrow size={14} />}
      </button>
    ) : (
      <span>{SORT_LABELS[key]}</span>
    );
  return (
    <div className="entry-row column-headers">
      <span />
      {header("name")}
      <span>Owner</span>
      {columns.located ? <span>Location</span> : header("type")}
      {columns.time === "accessedAt" ? <span>Opened</span> : header("modifiedAt")}
      {header("size")}
    </div>
  );
}

function ViewSwitch() {
  const isList = useAppState().viewMode === "list";
  return (
    <div className="view-switch">
      <IconButton
        label="List view"
        icon={List}
        aria-pressed={isList}
        onClick={() => setViewMode("list")}
      />
      <IconButton
        label="Grid view"
        icon={LayoutGrid}
        aria-pressed={!isList}
        onClick={() => setViewMode("grid")}
      />
    </div>
  );
}

/** A page of items, with its filters, its order and its selection. */
export function Listing(props: ListingProps) {
  const { title, items, empty, ordered, children, time = "modifiedAt", located = true } = props;
  const state = useAppState();
  const [filters, setFilters] = useState<Filters>({});
  const { type, ownerId } = filters;
  const kept = items.filter(
    (i) => (!type || i.type === type) && (!ownerId || i.ownerId === ownerId),
  );
  const shown = ordered ? kept : sortItems(kept, state.sortConfig);
  const selection = useSelection(shown);
  const columns = state.viewMode === "list" ? { time, located } : undefined;

  const group = (label: string, members: Item[]) =>
    members.length > 0 && (
      <>
        {columns ? <ColumnHeaders columns={columns} sortable={!ordered} /> : <h2>{label}</h2>}
        <ul className={columns ? "rows" : "cards"} aria-label={label}>
          {members.map((item) => (
            <Entry key={item.id} {...{ item, selection, columns }} />
          ))}
        </ul>
      </>
    );

  return (
    <>
      <div className="page-title">
        <h1 className="grow row">{title}</h1>
        <ViewSwitch />
      </div>
      {selection.items.length > 0 ? (
        <SelectionBar items={selection.items} />
      ) : (
        <FilterBar items={items} filters={filters} onChange={setFilters} sortable={!ordered} />
      )}
      <div
        className="listing"
        onPointerUp={({ target }) => (target as Element).matches(".listing, .cards") && select([])}
      >
        {children}
        {columns ? group("Items", shown) : group("Folders", shown.filter(isFolder))}
        {!columns &&
          group(
            "Files",
            shown.filter((item) => !isFolder(item)),
          )}
        {items.length === 0 && <EmptyState {...empty} />}
        {items.length > 0 && shown.length === 0 && (
          <EmptyState icon={FunnelX} title="Nothing here fits the filters" />
        )}
      </div>
    </>
  );
}
