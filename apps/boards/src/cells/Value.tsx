import { CircleUserRound } from "lucide-react";
import { Person } from "../shell/Person";
import { asList, labelOf, tagsOf, wordsOf } from "../state/cells";
import { paint } from "../state/palette";
import { useAppState } from "../state/store";
import type { CellValue, Column } from "../state/types";

const MOST_AVATARS = 3;

/** How a cell's value looks, in the table, on a card and in the activity log. */
export function Value({ column, value }: { column: Column; value: CellValue }) {
  const words = wordsOf(useAppState(), column, value);
  const text = words.join(", ");
  if (column.type === "status") {
    return (
      <span className="status truncate" style={paint(labelOf(column, value)?.color ?? "#DFE2EA")}>
        {text}
      </span>
    );
  }
  if (column.type === "people") {
    const ids = asList(value);
    return (
      <span className="people" title={text}>
        {ids.length === 0 && <CircleUserRound size={24} strokeWidth={1.25} />}
        {ids.slice(0, MOST_AVATARS).map((id) => (
          <Person key={id} id={id} />
        ))}
        {ids.length > MOST_AVATARS && <small>+{ids.length - MOST_AVATARS}</small>}
      </span>
    );
  }
  if (column.type === "tags") {
    return tagsOf(column, value).map(({ id, name, color }) => (
      <span
        key={id}
        className="tag"
        style={{ background: `color-mix(in srgb, ${color} 20%, white)` }}
      >
        {name}
      </span>
    ));
  }
  const look = { timeline: "span", dropdown: "tag" }[column.type] ?? "";
  return (
    text && (
      <span className={`truncate ${look}`} title={text}>
        {text}
      </span>
    )
  );
}
