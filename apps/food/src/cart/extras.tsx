import { Button, DateInput, Field, FormDialog, parseNumber } from "@apps/shared";
import { Tag } from "lucide-react";
import { useRef, useState } from "react";
import { Chip } from "../shell/parts";
import { applyPromotion, removePromotion } from "../state/cartActions";
import { cents, findPromotion, money, promotionProblem } from "../state/pricing";
import { msUntil, showDate } from "../state/select";
import { editCart, update, useAppState } from "../state/store";
import type { Cart } from "../state/types";
import { forgetLapse, lapseNote } from "./lapsedCode";

const TIPS = [0, 15, 18, 20, 25];

/** What is typed in a field. Checkout holds it, so that no order is placed past it. */
interface TypedProps {
  typed: string;
  setTyped: (text: string) => void;
}

type TipFields = Pick<Cart, "tipPercentage" | "tipAmount">;

/** Dollars, or a percentage. Null for any other text. */
export function tipOf(typed: string): TipFields | null {
  const number = typed.trim() === "" ? 0 : parseNumber(typed, "%");
  if (number === null || number < 0) return null;
  return typed.includes("%")
    ? { tipPercentage: number, tipAmount: 0 }
    : { tipPercentage: 0, tipAmount: cents(number) };
}

/** A tip that no chip shows. */
export function customTip({ tipPercentage, tipAmount }: Cart): string {
  if (tipPercentage) return TIPS.includes(tipPercentage) ? "" : `${tipPercentage}%`;
  return tipAmount ? String(tipAmount) : "";
}

export function Tip({ typed, setTyped }: TypedProps) {
  const { tipPercentage, tipAmount } = useAppState().cart;
  // Text that is no tip leaves this one, and not the 4 that was typed on the way to "4,50".
  const earlier = useRef({ tipPercentage, tipAmount });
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
        onFocus={() => {
          earlier.current = { tipPercentage, tipAmount };
        }}
        onChange={({ target: { value } }) => {
          setTyped(value);
          editCart(tipOf(value) ?? earlier.current);
        }}
      />
      {!tipOf(typed) && (
        <span className="problem" role="alert">
          Write it like 4.50 or 10%
        </span>
      )}
    </div>
  );
}

export function PromoCode({ typed: code, setTyped: setCode }: TypedProps) {
  const state = useAppState();
  const { promoCode, promoDiscount } = state.cart;
  const [refusal, setRefusal] = useState<string | null>(null);
  const problem = refusal ?? lapseNote(state);

  function apply() {
    const promotion = findPromotion(state, code);
    const reason = promotion
      ? promotionProblem(state.cart, promotion)
      : `There is no offer with the code “${code.trim()}”.`;
    setRefusal(reason);
    if (reason) return;
    forgetLapse();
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
