import { Field, FormDialog, newId } from "@apps/shared";
import { type ComponentProps, useState } from "react";
import { update, useAppState } from "../state/store";
import type { Address } from "../state/types";
import { addPayment, saveAddress } from "../state/userActions";

interface DialogProps {
  onSaved?: (id: string) => void;
  onClose: () => void;
}

/** A form's values, and a maker of the labelled input for each. */
function useFields<Key extends string>(initial: Record<Key, string>) {
  const [values, setValues] = useState(initial);
  const field = (key: Key, label: string, input?: ComponentProps<"input">) => (
    <Field label={label}>
      <input
        value={values[key]}
        onChange={(event) => setValues({ ...values, [key]: event.target.value })}
        {...input}
      />
    </Field>
  );
  return [values, field] as const;
}

export function ProfileDialog({ onClose }: DialogProps) {
  const { name, email, phone } = useAppState().user;
  const [values, field] = useFields({ name, email, phone });
  return (
    <FormDialog
      title="Edit profile"
      submitLabel="Save"
      canSubmit={values.name.trim() !== ""}
      onSubmit={() => update(({ user }) => Object.assign(user, values))}
      onClose={onClose}
    >
      {field("name", "Name")}
      {field("email", "Email", { type: "email" })}
      {field("phone", "Phone", { type: "tel" })}
    </FormDialog>
  );
}

const BLANK = { label: "", street: "", apt: "", city: "", state: "", zip: "", instructions: "" };

export function AddressDialog({ address, onSaved, onClose }: DialogProps & { address?: Address }) {
  const [values, field] = useFields<keyof typeof BLANK>(address ?? BLANK);

  function save() {
    const saved = {
      id: newId("addr_"),
      isDefault: false,
      ...values,
      label: values.label.trim() || "Other",
    };
    update((state) => saveAddress(state, saved));
    onSaved?.(saved.id);
  }

  return (
    <FormDialog
      title={address ? "Edit address" : "New address"}
      submitLabel="Save address"
      canSubmit={values.street.trim() !== ""}
      onSubmit={save}
      onClose={onClose}
    >
      {field("street", "Street")}
      <div className="row">
        {field("apt", "Apartment or floor")}
        {field("label", "Label", { placeholder: "Home, Work…" })}
      </div>
      <div className="row">
        {field("city", "City")}
        {field("state", "State")}
        {field("zip", "ZIP code")}
      </div>
      {field("instructions", "Notes for the courier")}
    </FormDialog>
  );
}

/** A card's network follows from its first digit. */
const NETWORKS: Record<string, string> = {
  2: "mastercard",
  3: "amex",
  4: "visa",
  5: "mastercard",
  6: "discover",
};

export function CardDialog({ onSaved, onClose }: DialogProps) {
  const [{ number }, field] = useFields({ number: "" });
  const digits = number.replace(/[\s-]/g, "");
  const isValid = /^\d{13,19}$/.test(digits);

  function save() {
    const last4 = digits.slice(-4);
    const card = {
      id: newId("pay_"),
      type: NETWORKS[digits.charAt(0)] ?? "card",
      label: `Card ••••${last4}`,
      last4,
      isDefault: false,
    };
    update((state) => addPayment(state, card));
    onSaved?.(card.id);
  }

  return (
    <FormDialog
      title="New card"
      submitLabel="Save card"
      canSubmit={isValid}
      onSubmit={save}
      onClose={onClose}
    >
      {field("number", "Card number", { inputMode: "numeric", autoComplete: "off" })}
      <p className={digits && !isValid ? "problem" : "muted"}>
        Enter 13 to 19 digits. Only the last four are kept.
      </p>
    </FormDialog>
  );
}
