import { Button, Dialog, Field } from "@apps/shared";
import { useState } from "react";
import { Picture, Stepper } from "../shell/parts";
import { pictureFor } from "../shell/pictures";
import { type NewLine, optionsOf } from "../state/cartActions";
import { money, unitPrice } from "../state/pricing";
import type { MenuItem, OptionGroup } from "../state/types";
import { toggled } from "../state/userActions";

const leastOf = ({ required, minSelections }: OptionGroup): number =>
  required ? Math.max(minSelections, 1) : 0;

function Choices({
  group,
  chosen,
  onChange,
}: {
  group: OptionGroup;
  chosen: string[];
  onChange: (ids: string[]) => void;
}) {
  const { name, maxSelections, options } = group;
  const least = leastOf(group);
  const isSingle = maxSelections === 1;
  // An optional choice must be able to go back to nothing, which a radio button cannot.
  const type = isSingle && least ? "radio" : "checkbox";
  const rule =
    least === maxSelections
      ? `choose ${least}`
      : least
        ? `choose ${least} to ${maxSelections}`
        : `up to ${maxSelections}`;
  return (
    <fieldset className="choices">
      <legend>
        {name}{" "}
        <span className={chosen.length < least ? "problem" : "muted"}>
          {least ? "Required" : "Optional"}, {rule}
        </span>
      </legend>
      {options.map(({ id, name: label, priceModifier, isAvailable }) => {
        const checked = chosen.includes(id);
        return (
          <label key={id} className="row" data-row={checked ? "chosen option" : `${type} option`}>
            <input
              type={type}
              name={group.id}
              checked={checked}
              disabled={!isAvailable || (!checked && !isSingle && chosen.length >= maxSelections)}
              onChange={() => onChange(isSingle && !checked ? [id] : toggled(chosen, id))}
            />
            <span className="grow">{label}</span>
            <span className="muted">
              {!isAvailable
                ? "Sold out"
                : priceModifier !== 0 && `${priceModifier > 0 ? "+" : ""}${money(priceModifier)}`}
            </span>
          </label>
        );
      })}
    </fieldset>
  );
}

export function DishDialog({
  item,
  onAdd,
  onClose,
}: {
  item: MenuItem;
  onAdd: (line: NewLine) => void;
  onClose: () => void;
}) {
  const groups = item.customizationGroups;
  const [usual] = useState(() =>
    Object.fromEntries(
      groups.map(({ id, options }) => [
        id,
        options
          .filter((option) => option.isDefault && option.isAvailable)
          .map((option) => option.id),
      ]),
    ),
  );
  const [chosen, setChosen] = useState(usual);
  const [quantity, setQuantity] = useState(1);
  const [note, setNote] = useState("");
  const line: NewLine = {
    menuItemId: item.id,
    restaurantId: item.restaurantId,
    name: item.name,
    quantity,
    basePrice: item.price,
    selectedOptions: optionsOf(item).filter(({ groupId, optionId }) =>
      chosen[groupId]?.includes(optionId),
    ),
    specialInstructions: note.trim(),
  };
  const isComplete = groups.every((group) => (chosen[group.id]?.length ?? 0) >= leastOf(group));
  const footer = (
    <>
      <Stepper name="portion" value={quantity} least={1} onChange={setQuantity} />
      <Button
        variant="primary"
        className="wide"
        disabled={!isComplete}
        onClick={() => {
          onClose();
          onAdd(line);
        }}
      >
        Add to cart · {money(unitPrice(line) * quantity)}
      </Button>
    </>
  );
  return (
    <Dialog
      title={item.name}
      width={520}
      footer={footer}
      edited={chosen !== usual || quantity > 1 || note !== ""}
      onClose={onClose}
    >
      <div className="stack">
        <div className="row dish-summary">
          <Picture
            id={item.id}
            photo={item.imageUrl}
            drawings={[pictureFor(item.name, item.category)]}
          />
          <div className="grow">
            <strong>{money(item.price)}</strong>
            <p className="muted">{item.description}</p>
            <p className="found">{item.dietaryTags.join(" · ")}</p>
          </div>
        </div>
        {groups.map((group) => (
          <Choices
            key={group.id}
            group={group}
            chosen={chosen[group.id] ?? []}
            onChange={(ids) => setChosen({ ...chosen, [group.id]: ids })}
          />
        ))}
        <Field label="Special instructions">
          <input
            placeholder="Anything the kitchen should know"
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
        </Field>
      </div>
    </Dialog>
  );
}
