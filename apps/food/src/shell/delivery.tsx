import { Menu } from "@apps/shared";
import { Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { AddressDialog } from "../account/dialogs";
import { setDeliveryMode } from "../state/cartActions";
import { selectedAddress } from "../state/select";
import { update, useAppState } from "../state/store";

export function ModeSwitch() {
  const { deliveryMode } = useAppState().cart;
  return (
    <div className="switch">
      {Object.entries({ delivery: "Delivery", pickup: "Pickup" }).map(([mode, label]) => (
        <button
          key={mode}
          type="button"
          aria-pressed={mode === deliveryMode}
          onClick={() => update((state) => setDeliveryMode(state, mode))}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

export function AddressMenu({ children }: { children: ReactElement }) {
  const state = useAppState();
  const [adding, setAdding] = useState(false);
  const select = (id: string) =>
    update(({ ui }) => {
      ui.selectedAddressId = id;
    });
  const saved = state.user.addresses.map(({ id, label, street }) => ({
    label: `${label}: ${street}`,
    checked: id === selectedAddress(state)?.id,
    onSelect: () => select(id),
  }));
  return (
    <>
      <Menu
        items={[
          ...saved,
          saved.length > 0 && "separator",
          { label: "Add an address", icon: Plus, onSelect: () => setAdding(true) },
        ]}
      >
        {children}
      </Menu>
      {adding && <AddressDialog onSaved={select} onClose={() => setAdding(false)} />}
    </>
  );
}
