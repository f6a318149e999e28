import { Button, download, SearchBox, useHotkeys } from "@apps/shared";
import { Download, Plus } from "lucide-react";
import { useRef } from "react";
import { toCsv } from "../state/csv";
import { criteriaOf } from "../state/select";
import { setUi, useAppState } from "../state/store";
import type { Board } from "../state/types";
import { Filters, Sorts } from "./Conditions";

export function Toolbar({ board, onNewItem }: { board: Board; onNewItem: () => void }) {
  const state = useAppState();
  const search = useRef<HTMLInputElement>(null);
  const columns = criteriaOf(state, board);
  useHotkeys({ "/": () => search.current?.focus() });
  return (
    <div className="row toolbar">
      <Button variant="primary" icon={Plus} onClick={onNewItem}>
        New Item
      </Button>
      <SearchBox
        ref={search}
        label="Search this board"
        value={state.ui.searchQuery}
        onChange={(searchQuery) => setUi({ searchQuery })}
      />
      <Filters columns={columns} />
      <Sorts columns={columns} />
      <span className="grow" />
      <Button
        variant="ghost"
        icon={Download}
        onClick={() => download(`${board.name}.csv`, toCsv(state, board))}
      >
        Export
      </Button>
    </div>
  );
}
