import { Button, matches, matchesName, SearchBox } from "@apps/shared";
import { Check, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Person } from "../shell/Person";
import { addOption } from "../state/boardActions";
import { asList, labelOf, labelsOf, optionsOf } from "../state/cells";
import { toggled } from "../state/itemActions";
import { paint } from "../state/palette";
import { act, useAppState } from "../state/store";
import type { CellValue, Column, Item } from "../state/types";

export interface PickerProps {
  item: Item;
  column: Column;
  value: CellValue;
  save: (value: CellValue) => void;
  close: () => void;
}

export function StatusPicker({ column, value, save, close }: PickerProps) {
  return (
    <div className="picker">
      {labelsOf(column).map(({ index, text, color }) => (
        <button
          key={index}
          type="button"
          data-row="label"
          className="status"
          style={paint(color)}
          aria-label={text || "No label"}
          aria-pressed={labelOf(column, value)?.index === index}
          onClick={() => {
            save(index);
            close();
          }}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

function Choice({
  kind,
  chosen,
  onClick,
  children,
}: {
  kind: string;
  chosen: boolean;
  onClick: () => void;
  children: ReactNode;
}) {
  return (
    <button
      type="button"
      className="choice"
      data-row={`${chosen ? "chosen " : ""}${kind}`}
      aria-pressed={chosen}
      onClick={onClick}
    >
      {children}
      {chosen && <Check size={16} />}
    </button>
  );
}

export function PeoplePicker({ value, save }: PickerProps) {
  const { users } = useAppState();
  const [query, setQuery] = useState("");
  const ids = asList(value);
  const found = Object.values(users).filter(({ name, email }) => matchesName(query, name, email));
  return (
    <div className="picker wide">
      <SearchBox label="Search people" value={query} onChange={setQuery} />
      {found.length === 0 && <p className="muted">No one matches.</p>}
      {found.map(({ id, name }) => (
        <Choice
          key={id}
          kind="person"
          chosen={ids.includes(id)}
          onClick={() => save(toggled(ids, id))}
        >
          <Person id={id} />
          <span className="grow truncate">{name}</span>
        </Choice>
      ))}
    </div>
  );
}

/** Picks one option of a dropdown column, or any number of a tags column. */
export function OptionPicker({ item, column, value, save, close }: PickerProps) {
  const [query, setQuery] = useState("");
  const isTags = column.type === "tags";
  const ids = asList(value);
  const typed = query.trim();

  function pick(id: string) {
    save(isTags ? toggled(ids, id) : id);
    if (!isTags) close();
  }

  return (
    <div className="picker wide">
      <SearchBox label="Find or create" value={query} onChange={setQuery} />
      {optionsOf(column)
        .filter(({ name }) => matches(query, name))
        .map(({ id, name, color }) => (
          <Choice key={id} kind={column.type} chosen={ids.includes(id)} onClick={() => pick(id)}>
            {isTags && <span className="swatch" style={{ background: color }} />}
            <span className="grow truncate">{name}</span>
          </Choice>
        ))}
      {typed && !optionsOf(column).some(({ name }) => name === typed) && (
        <Button
          icon={Plus}
          onClick={() => {
            act(addOption, item.id, column.id, typed);
            close();
          }}
        >
          <span className="truncate">Create “{typed}”</span>
        </Button>
      )}
      {!isTags && ids.length > 0 && (
        <Button variant="ghost" onClick={() => pick("")}>
          Clear
        </Button>
      )}
    </div>
  );
}
