import { Popover, parseNumber } from "@apps/shared";
import { type ComponentType, useState } from "react";
import { asText, cellOf } from "../state/cells";
import { setCell } from "../state/itemActions";
import { titleOf } from "../state/select";
import { act } from "../state/store";
import type { CellValue, Column, Item } from "../state/types";
import { DatePicker, TimelinePicker } from "./DatePickers";
import { InlineEditor } from "./inputs";
import { OptionPicker, PeoplePicker, type PickerProps, StatusPicker } from "./pickers";
import { Value } from "./Value";

const PICKERS: Record<string, ComponentType<PickerProps>> = {
  status: StatusPicker,
  people: PeoplePicker,
  dropdown: OptionPicker,
  tags: OptionPicker,
  date: DatePicker,
  timeline: TimelinePicker,
};

/** One value of an item. A click opens its type's picker, or else edits it as text in place. */
export function Cell({ item, column }: { item: Item; column: Column }) {
  const [editing, setEditing] = useState(false);
  const value = cellOf(item, column);
  const save = (next: CellValue) => act(setCell, item.id, column.id, next);
  const label = `${column.title} of ${titleOf(item)}`;
  const Picker = PICKERS[column.type];
  const face = (
    <button
      type="button"
      className="cell-face"
      aria-label={label}
      onClick={Picker ? undefined : () => setEditing(true)}
    >
      <Value column={column} value={value} />
    </button>
  );
  const numberIn = (text: string) => parseNumber(text, column.settings.unit);
  // A number field would drop letters unseen, and then save what was left.
  const editor =
    column.type === "numbers"
      ? {
          role: "spinbutton",
          problemWith: (text: string) =>
            text !== "" &&
            numberIn(text) === null &&
            `“${text}” is not a number, so ${label} was not changed.`,
          onSave: (text: string) => save(numberIn(text)),
        }
      : { onSave: save };
  return (
    <div className={`cell cell-${column.type}`} data-row={`${column.type} cell`}>
      {Picker ? (
        <Popover
          label={column.title}
          align="center"
          hasForm={Picker === DatePicker || Picker === TimelinePicker}
          trigger={face}
        >
          {(close) => (
            <Picker item={item} column={column} value={value} save={save} close={close} />
          )}
        </Popover>
      ) : editing ? (
        <InlineEditor
          label={label}
          value={asText(value)}
          onClose={() => setEditing(false)}
          {...editor}
        />
      ) : (
        face
      )}
    </div>
  );
}
