import { Button, DateInput, Field, FormDialog, parseNumber, useKept } from "@apps/shared";
import { Tag } from "lucide-react";
import { useState } from "react";
import { Chip } from "../shell/parts";
import { applyPromotion, removePromotion } from "../state/cartActions";
import { cents, findPromotion, money, promotionProblem } from "../state/pricing";
import { msUntil, showDate } from "../state/select";
import { editCart, update, useAppState } from "../state/store";

const TIPS = [0, 15, 18, 20, 25];

export function Tip() {
  const { tipPercentage, tipAmount } = useAppState().cart;
  const [typed, setTyped] = useState(!tipPercentage && tipAmount ? String(tipAmount) : "");
  const amountOf = (text: string) => (text.trim() === "" ? 0 : (parseNumber(text) ?? -1));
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
        inputMode="decimal"
        aria-label="Custom tip in dollars"
        placeholder="Custom $"
        value={typed}
        onChange={({ target: { value } }) => {
          setTyped(value);
          const amount = amountOf(value);
          if (amount >= 0) editCart({ tipPercentage: 0, tipAmount: cents(amount) });
        }}
      />
      {amountOf(typed) < 0 && (
        <span className="problem" role="alert">
          Not an amount
        </span>
      )}
    </div>
  );
}

export function PromoCode() {
  const state = useAppState();
  const { promoCode, promoDiscount } = state.cart;
  const [code, setCode] = useKept("promo code", "");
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
    // Only a seed can hold a code that does not apply.
    const promotion = findPromotion(state, promoCode);
    const reason = !promoDiscount && promotion && promotionProblem(state.cart, promotion);
    return (
      <div className="row found">
        <Tag size={16} />
        <span className="grow">{reason || `${promoCode} saves you ${money(promoDiscount)}`}</span>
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
  // A year of two digits is completed when the field is left, so Schedule has to take that click.
  const isPast = msUntil(time) < 0 && !time.startsWith("00");
  return (
    <FormDialog
      title="Schedule your order"
      submitLabel="Schedule"
      canSubmit={!Number.isNaN(Date.parse(time)) && !isPast}
      onSubmit={() => editCart({ scheduledTime: new Date(time).toISOString() })}
      onClose={onClose}
    >
      <Field label="Date and time">
        <DateInput withTime value={time} onChange={setTime} />
      </Field>
      <p className={isPast ? "problem" : "muted"} role={isPast ? "alert" : undefined}>
        {isPast && "That time has passed. "}It is now{" "}
        {showDate(new Date().toISOString(), "EEEE, MMM d, yyyy, h:mm a")}.
      </p>
    </FormDialog>
  );
}
