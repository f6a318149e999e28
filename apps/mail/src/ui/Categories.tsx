import { Button, Menu, type MenuItem } from "@apps/shared";
import { Tag } from "lucide-react";
import type { CSSProperties } from "react";
import { toggled } from "../model/edits";
import { colorFor } from "../model/text";
import type { Category } from "../model/types";
import { useAppState } from "../state/store";

export const tinted = (color: string) => ({ "--tint": color }) as CSSProperties;

export function CategoryChips({ names }: { names: string[] }) {
  const { categories } = useAppState();
  return [...new Set(names)].map((name) => (
    <span
      key={name}
      className="chip"
      style={tinted(categories.find((c) => c.displayName === name)?.color ?? colorFor(name))}
    >
      {name}
    </span>
  ));
}

/** The known categories, and any other in `chosen` so that it can be taken off. */
export function categoryItems(
  known: Category[],
  chosen: string[],
  onToggle: (name: string) => void,
): MenuItem[] {
  return [...new Set([...known.map((c) => c.displayName), ...chosen])].map((name) => ({
    label: name,
    swatch: known.find((c) => c.displayName === name)?.color ?? colorFor(name),
    checked: chosen.includes(name),
    onSelect: () => onToggle(name),
  }));
}

export function CategoryPicker({
  names,
  onChange,
}: {
  names: string[];
  onChange: (names: string[]) => void;
}) {
  const items = categoryItems(useAppState().categories, names, (name) =>
    onChange(toggled(names, name)),
  );
  return (
    <div className="row wrap grow">
      <Menu items={items}>
        <Button icon={Tag} disabled={items.length === 0}>
          Categorize
        </Button>
      </Menu>
      <CategoryChips names={names} />
    </div>
  );
}
