import { Button, Field, FormDialog } from "@apps/shared";
import { Tag } from "lucide-react";
import { useState } from "react";
import { Chip } from "../shell/parts";
import { applyPromotion, removePromotion } from "../state/cartActions";
import { cents, findPromotion, money, promotionProblem } from "../state/pricing";
import { showDate } from "../state/select";
import { editCart, update, useAppState } from "../state/store";

const TIPS = [0, 15, 18, 20, 25];

export function Tip() {
  const { tipPercentage, tipAmount } = useAppState().cart;
  const [typed, setTyped] = useState(!tipPercentage && tipAmount ? String(tipAmount) : "");
  return (
    <div className="chips">
      {TIPS.map((percent) => (
        <Chip
          key={percent}
          data-row="tip"
          on={percent === tipPercentage && (percent > 0 || !tipAmount)}
          onClick={() => {
            setTyped("");
            editCart({ tipPercentage: percent, tipAmount: 0 });
          }}
        >
          {percent ? `${percent}%` : "No tip"}
        </Chip>
      ))}
      <input
        className="custom-tip"
        type="number"
        min={0}
        step={0.01}
        aria-label="Custom tip in dollars"
        placeholder="Custom $"
        value={typed}
        onChange={({ target: { value } }) => {
          setTyped(value);
          editCart({ tipPercentage: 0, tipAmount: cents(Math.max(Number(value), 0)) });
        }}
      />
    </div>
  );
}

export function PromoCode() {
  const state = useAppState();
  const { promoCode, promoDiscount } = state.cart;
  const [code, setCode] = useState("");
  const [problem, setProblem] = useState<string | null>(null);

  function apply() {
    const promotion = findPromotion(state, code);
    const reason = promotion
      ? promotionProblem(state.cart, promotion)
      : `There is no offer with the code “${code.trim()}”.`;
    setProblem(reason);
    if (reason) return;
    update((draft) => applyPromotion(draft, code));
    setCode("");
  }

  if (promoCode) {
    return (
      <div className="row found">
        <Tag size={16} />
        <span className="grow">
          {promoCode} saves you {money(promoDiscount)}
        </span>
        <Button onClick={() => update(removePromotion)}>Remove code</Button>
      </div>
    );
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        apply();
      }}
    >
      <div className="row">
        <input
          className="grow"
          aria-label="Promo code"
          placeholder="Promo code"
          value={code}
          onChange={(event) => setCode(event.target.value)}
        />
        <Button type="submit" disabled={!code.trim()}>
          Apply
        </Button>
      </div>
      {problem && (
        <p className="problem" role="alert">
          {problem}
        </p>
      )}
    </form>
  );
}

export function ScheduleDialog({ onClose }: { onClose: () => void }) {
  const [time, setTime] = useState(
    showDate(useAppState().cart.scheduledTime, "yyyy-MM-dd'T'HH:mm"),
  );
  return (
    <FormDialog
      title="Schedule your order"
      submitLabel="Schedule"
      canSubmit={!Number.isNaN(Date.parse(time))}
      onSubmit={() => editCart({ scheduledTime: new Date(time).toISOString() })}
      onClose={onClose}
    >
      <Field label="Date and time">
        <input
          type="datetime-local"
          max="9999-12-31T23:59"
          value={time}
          onChange={(event) => setTime(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
