import { Button, DateInput, IconButton, Menu, Popover, parseNumber } from "@apps/shared";
import { ArrowUpDown, ChevronDown, ListFilter, type LucideIcon, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { holdsDays, labelOf, labelsOf, optionsOf, parseDay } from "../state/cells";
import { setUi, useAppState } from "../state/store";
import type { Column, Comparison, FilterCondition, State } from "../state/types";

type Choices = [value: string, label: string][];

const TESTS: Choices = [
  ["is", "is"],
  ["is_not", "is not"],
  ["contains", "contains"],
  ["is_empty", "is empty"],
  ["is_not_empty", "is not empty"],
];
const BY_DATE: Choices = [
  ["before", "is before"],
  ["after", "is after"],
];
const COMPARISONS: Record<string, Choices> = {
  numbers: [
    ["greater_than", "is greater than"],
    ["less_than", "is less than"],
  ],
  date: BY_DATE,
  timeline: BY_DATE,
};
const DIRECTIONS: Choices = [
  ["asc", "Ascending"],
  ["desc", "Descending"],
];
const titles = (columns: Column[]): Choices => columns.map(({ id, title }) => [id, title]);

function Pick({
  label,
  value,
  choices,
  onPick,
}: {
  label: string;
  value: string;
  choices: Choices;
  onPick: (value: string) => void;
}) {
  const items = choices.map(([id, text]) => ({
    label: text,
    checked: id === value,
    onSelect: () => id !== value && onPick(id),
  }));
  return (
    <Menu items={items}>
      <Button className="pick" aria-label={label}>
        <span className="grow truncate">
          {choices.find(([id]) => id === value)?.[1] ?? (value || "Choose…")}
        </span>
        <ChevronDown size={14} />
      </Button>
    </Menu>
  );
}

interface ListProps<T> {
  name: string;
  icon: LucideIcon;
  conditions: T[];
  /** What Add appends, if there is anything left to add. */
  blank: T | undefined;
  problem?: string;
  onChange: (conditions: T[]) => void;
  children: (condition: T, edit: (fields: Partial<T>) => void) => ReactNode;
}

function ConditionList<T>({
  name,
  icon,
  conditions,
  blank,
  problem,
  onChange,
  children,
}: ListProps<T>) {
  const noun = name.toLowerCase();
  const count = conditions.length;
  return (
    <Popover
      label={name}
      trigger={
        <Button variant="ghost" icon={icon} className={count ? "active" : ""} aria-label={name}>
          {name}
          {count > 0 && ` · ${count}`}
        </Button>
      }
    >
      <div className="stack conditions">
        <h3>{name} items</h3>
        {count === 0 && <p className="muted">No {noun} is applied to this board.</p>}
        {conditions.map((condition, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a condition has no id
          <div key={index} className="row" data-row={noun}>
            {children(condition, (fields) =>
              onChange(conditions.with(index, { ...condition, ...fields })),
            )}
            <IconButton
              label={`Remove ${noun}`}
              icon={X}
              size={16}
              onClick={() => onChange(conditions.toSpliced(index, 1))}
            />
          </div>
        ))}
        <div className="row">
          <Button
            icon={Plus}
            disabled={!blank}
            onClick={() => blank && onChange([...conditions, blank])}
          >
            Add {noun}
          </Button>
          {count > 0 && (
            <Button variant="ghost" onClick={() => onChange([])}>
              Clear all
            </Button>
          )}
        </div>
        {problem && (
          <p className="problem" role="alert">
            {problem}
          </p>
        )}
      </div>
    </Popover>
  );
}

function knownValues(state: State, column: Column): string[] {
  if (column.type === "people") return Object.values(state.users).map(({ name }) => name);
  return [
    ...labelsOf(column).map(({ text }) => text),
    ...optionsOf(column).map(({ name }) => name),
  ].filter(Boolean);
}

function FilterValue({
  column,
  filter,
  onChange,
}: {
  column?: Column;
  filter: FilterCondition;
  onChange: (value: string) => void;
}) {
  const state = useAppState();
  const { condition, comparison } = filter;
  if (condition.endsWith("empty") && !comparison) return <span className="grow" />;
  if (comparison === "before" || comparison === "after") {
    const day = parseDay(String(filter.value)) ?? filter.value;
    return <DateInput className="pick" aria-label="Value" value={day} onChange={onChange} />;
  }
  const known = column ? knownValues(state, column) : [];
  if (column && known.length > 0 && condition !== "contains") {
    const value =
      labelOf(column, filter.value)?.text ?? state.users[filter.value]?.name ?? filter.value;
    return (
      <Pick
        label="Value"
        value={value}
        choices={known.map((text) => [text, text])}
        onPick={onChange}
      />
    );
  }
  const placeholder = column && holdsDays(column) ? "MM/DD/YYYY" : "Value";
  return (
    <input
      className="pick"
      aria-label="Value"
      placeholder={placeholder}
      value={filter.value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

/** Why a value can find nothing, if it cannot be read as its column's. */
function problemWith(column: Column | undefined, filter: FilterCondition): string | undefined {
  const typed = String(filter.value).trim();
  const isWhole = filter.condition === "is" || filter.condition === "is_not";
  if (!column || !typed) return undefined;
  // A timeline may also be given as its cell shows it.
  if (isWhole && holdsDays(column) && !parseDay(typed) && !typed.includes("–"))
    return `“${typed}” is not a date. Write it like 01/22/2027 or Jan 22, 2027.`;
  const isNumber = parseNumber(typed, column.settings.unit) !== null;
  if ((isWhole || filter.comparison) && column.type === "numbers" && !isNumber)
    return `“${typed}” is not a number.`;
  return undefined;
}

const testOf = (choice: string): Partial<FilterCondition> =>
  TESTS.some(([id]) => id === choice)
    ? { condition: choice, comparison: undefined }
    : { condition: "is_not_empty", comparison: choice as Comparison };

export function Filters({ columns }: { columns: Column[] }) {
  const filters = useAppState().ui.filterConditions;
  const blank = columns[0] && { columnId: columns[0].id, condition: "is", value: "" };
  const columnOf = (filter: FilterCondition) => columns.find(({ id }) => id === filter.columnId);
  return (
    <ConditionList<FilterCondition>
      name="Filter"
      icon={ListFilter}
      conditions={filters}
      blank={blank}
      problem={filters.map((filter) => problemWith(columnOf(filter), filter)).find(Boolean)}
      onChange={(filterConditions) => setUi({ filterConditions })}
    >
      {(filter, edit) => (
        <>
          <Pick
            label="Column"
            value={filter.columnId}
            choices={titles(columns)}
            onPick={(columnId) =>
              edit({ columnId, value: "", ...(filter.comparison && testOf("is")) })
            }
          />
          <Pick
            label="Condition"
            value={filter.comparison ?? filter.condition}
            choices={[...TESTS, ...(COMPARISONS[columnOf(filter)?.type ?? ""] ?? [])]}
            onPick={(choice) => edit(testOf(choice))}
          />
          <FilterValue
            column={columnOf(filter)}
            filter={filter}
            onChange={(value) => edit({ value })}
          />
        </>
      )}
    </ConditionList>
  );
}

export function Sorts({ columns }: { columns: Column[] }) {
  const sorts = useAppState().ui.sortConditions;
  const unused = columns.find(({ id }) => sorts.every(({ columnId }) => columnId !== id));
  return (
    <ConditionList
      name="Sort"
      icon={ArrowUpDown}
      conditions={sorts}
      blank={unused && { columnId: unused.id, direction: "asc" }}
      onChange={(sortConditions) => setUi({ sortConditions })}
    >
      {(sort, edit) => (
        <>
          <Pick
            label="Column"
            value={sort.columnId}
            choices={titles(columns)}
            onPick={(columnId) => edit({ columnId })}
          />
          <Pick
            label="Direction"
            value={sort.direction}
            choices={DIRECTIONS}
            onPick={(direction) => edit({ direction })}
          />
        </>
      )}
    </ConditionList>
  );
}
