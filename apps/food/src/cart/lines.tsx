import { IconButton } from "@apps/shared";
import { Trash2 } from "lucide-react";
import { Stepper } from "../shell/parts";
import { setQuantity } from "../state/cartActions";
import { billRows, money } from "../state/pricing";
import { useAppState } from "../state/store";
import type { Bill } from "../state/types";
import { changeLines } from "./lapsedCode";

export function LineText({
  name,
  options,
  note,
}: {
  name: string;
  options: string[];
  note: string;
}) {
  return (
    <span className="grow">
      <span className="line-name">{name}</span>
      {options.length > 0 && <small>{options.join(", ")}</small>}
      {note && <small>“{note}”</small>}
    </span>
  );
}

export function CartLines() {
  return useAppState().cart.items.map(
    ({ id, name, quantity, selectedOptions, specialInstructions, totalPrice }) => {
      const set = (wanted: number) => changeLines((state) => setQuantity(state, id, wanted));
      return (
        <div key={id} className="row line" data-row="cart line">
          <LineText
            name={name}
            options={selectedOptions.map(({ optionName }) => optionName)}
            note={specialInstructions}
          />
          <Stepper name={name} value={quantity} least={0} onChange={set} />
          <span className="amount">{money(totalPrice)}</span>
          <IconButton label={`Remove ${name}`} icon={Trash2} size={16} onClick={() => set(0)} />
        </div>
      );
    },
  );
}

export function BillLines({ bill, mode }: { bill: Bill; mode: string }) {
  return (
    <dl className="bill">
      {billRows(bill, mode).map(([label, amount]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{amount}</dd>
        </div>
      ))}
    </dl>
  );
}
