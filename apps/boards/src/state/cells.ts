// Reading a cell. Seeds are loose about a value's form, so every reader goes through here.
import { matches, parseNumber } from "@apps/shared/text";
import { format, isValid, parse, parseISO } from "date-fns";
import { COLORS } from "./palette";
import type {
  CellValue,
  Column,
  Comparison,
  FilterCondition,
  Item,
  Label,
  State,
  Tag,
  Timeline,
} from "./types";

/** An item's name, as a column to sort and filter by. It is not stored in `columns`. */
export const NAME_COLUMN: Column = {
  id: "name",
  title: "Item",
  type: "text",
  width: 0,
  settings: {},
};

export const cellOf = (item: Item, column: Column): CellValue =>
  column === NAME_COLUMN ? item.name : (item.columnValues[column.id]?.value ?? null);

export const asList = (value: CellValue): string[] =>
  Array.isArray(value) ? value : value === null || value === "" ? [] : [String(value)];

export const asText = (value: CellValue): string =>
  value === null ? "" : typeof value === "object" ? Object.values(value).join(", ") : String(value);

export function asTimeline(value: CellValue): Timeline | null {
  return value && typeof value === "object" && "start" in value && value.start
    ? { start: value.start, end: value.end || value.start }
    : null;
}

export const labelsOf = (column: Column): (Label & { index: number })[] =>
  Object.entries(column.settings.labels ?? {}).map(([index, label]) => ({
    ...label,
    index: Number(index),
  }));

export const labelOf = (column: Column, value: CellValue) =>
  labelsOf(column).find(
    (label) => String(label.index) === String(value) || (label.text !== "" && label.text === value),
  );

export const optionsOf = (column: Column): Tag[] =>
  (column.settings.options ?? []).map((option) =>
    typeof option === "string" ? { id: option, name: option, color: COLORS.blue } : option,
  );

export const tagsOf = (column: Column, value: CellValue): Tag[] =>
  asList(value).map(
    (id) => optionsOf(column).find((tag) => tag.id === id) ?? { id, name: id, color: COLORS.grey },
  );

export function showDate(iso: string, pattern = "MMM d, yyyy"): string {
  const date = parseISO(String(iso));
  return isValid(date) ? format(date, pattern) : iso;
}

const DAY_PATTERNS = ["M d yy", "M d yyyy", "yyyy M d", "MMMM d yyyy", "d MMMM yyyy"];

/** The day in "01/22/2027", "Jan 22, 2027" and the like, as YYYY-MM-DD. Null for any other text. */
export function parseDay(text: string): string | null {
  const words = text
    .replace(/(?<=\d)(st|nd|rd|th)\b/i, "")
    .replace(/[\s,./-]+/g, " ")
    .trim();
  const days = DAY_PATTERNS.map((pattern) => parse(words, pattern, new Date()));
  const day = days.find((each) => each.getFullYear() >= 1000);
  return day ? format(day, "yyyy-MM-dd") : null;
}

export const holdsDays = ({ type }: Column): boolean => type === "date" || type === "timeline";

function daysOf(cell: CellValue): Timeline {
  const { start, end } = asTimeline(cell) ?? { start: asText(cell), end: asText(cell) };
  return { start: start.slice(0, 10), end: end.slice(0, 10) };
}

/** A timeline is on each of its days. */
function isOn(cell: CellValue, day: string): boolean {
  const { start, end } = daysOf(cell);
  return start <= day && day <= end;
}

export const showMoment = (iso: string): string => showDate(iso, "MMM d, yyyy, h:mm a");

export function showNumber(column: Column, value: number): string {
  const { unit = "", direction } = column.settings;
  const hasCents = /\p{Sc}/u.test(unit) && !Number.isInteger(value);
  const digits = value.toLocaleString("en-US", {
    minimumFractionDigits: hasCents ? 2 : 0,
    maximumFractionDigits: 6,
  });
  return direction === "right" ? `${digits}${unit}` : `${unit}${digits}`;
}

/** What a cell shows: one entry for each person or tag, none if it is empty. */
export function wordsOf(state: State, column: Column, value: CellValue): string[] {
  if (value === null || value === "") return [];
  switch (column.type) {
    case "people":
      return asList(value).map((id) => state.users[id]?.name ?? id);
    case "tags":
      return tagsOf(column, value).map((tag) => tag.name);
    case "status":
      return [labelOf(column, value)?.text ?? ""].filter(Boolean);
    case "date":
      return [showDate(asText(value).slice(0, 10))];
    case "timeline": {
      const span = asTimeline(value);
      return span ? [`${showDate(span.start, "MMM d")} – ${showDate(span.end, "MMM d")}`] : [];
    }
    case "numbers":
      return [Number.isFinite(Number(value)) ? showNumber(column, Number(value)) : asText(value)];
    default:
      return [asText(value)];
  }
}

export const textOf = (state: State, column: Column, item: Item): string =>
  wordsOf(state, column, cellOf(item, column)).join(", ");

export function isFound(state: State, columns: Column[], item: Item, query: string): boolean {
  if (matches(query, item.name, ...columns.map((column) => textOf(state, column, item))))
    return true;
  const day = parseDay(query);
  return day !== null && columns.some((each) => holdsDays(each) && isOn(cellOf(item, each), day));
}

/** A timeline is before a day if it ends before it, and after a day if it starts after it. */
function compares(
  column: Column,
  cell: CellValue,
  comparison: Comparison,
  wanted: string,
): boolean {
  if (comparison === "before" || comparison === "after") {
    const [{ start, end }, day] = [daysOf(cell), parseDay(wanted) ?? wanted];
    return comparison === "before" ? end < day : start > day;
  }
  const limit = parseNumber(wanted, column.settings.unit) ?? Number.NaN;
  return comparison === "greater_than" ? Number(cell) > limit : Number(cell) < limit;
}

/** A filter's value may be what the cell shows or what it stores: a label's index, an id, a date. */
export function passes(
  state: State,
  column: Column,
  item: Item,
  { condition, value, comparison }: FilterCondition,
): boolean {
  const cell = cellOf(item, column);
  const words = wordsOf(state, column, cell);
  if (condition === "is_empty") return words.length === 0;
  const typed = String(value).trim();
  if (condition === "is_not_empty")
    return words.length > 0 && (!comparison || !typed || compares(column, cell, comparison, typed));
  const wanted = typed.toLowerCase();
  if (wanted === "") return true;
  const number = column.type === "numbers" ? parseNumber(typed, column.settings.unit) : null;
  if (number !== null && condition !== "contains")
    return (words.length > 0 && Number(cell) === number) !== (condition === "is_not");
  const day = holdsDays(column) && parseDay(typed);
  if (day) return isOn(cell, day) !== (condition === "is_not");
  const lower = (texts: string[]) => texts.map((text) => text.toLowerCase());
  const forms = lower([...words, ...(Array.isArray(cell) ? cell : [asText(cell)])]);
  if (condition === "contains") {
    const storesIds = ["people", "tags", "status"].includes(column.type);
    return (storesIds ? lower(words) : forms).some((form) => form.includes(wanted));
  }
  return forms.includes(wanted) !== (condition === "is_not");
}

function sortKey(state: State, column: Column, item: Item): string | number | null {
  const value = cellOf(item, column);
  const text = textOf(state, column, item);
  if (text === "") return null;
  if (column.type === "status") return labelOf(column, value)?.index ?? null;
  if (column.type === "numbers") return Number(value);
  return holdsDays(column) ? (asTimeline(value)?.start ?? asText(value)) : text;
}

/** Empty cells come last in both directions. */
export function sortItems(state: State, columns: Column[], items: Item[]): Item[] {
  return [...items].sort((first, second) => {
    for (const { columnId, direction } of state.ui.sortConditions) {
      const column = columns.find(({ id }) => id === columnId);
      if (!column) continue;
      const [a, b] = [sortKey(state, column, first), sortKey(state, column, second)];
      if (a === b) continue;
      if (a === null || b === null) return a === null ? 1 : -1;
      const order =
        typeof a === "number" && typeof b === "number"
          ? a - b
          : String(a).localeCompare(String(b), "en", { numeric: true });
      if (order) return direction === "desc" ? -order : order;
    }
    return 0;
  });
}
