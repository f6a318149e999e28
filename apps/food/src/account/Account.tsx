import { Avatar, askFirst, Button, IconButton } from "@apps/shared";
import {
  CreditCard,
  type LucideIcon,
  MapPin,
  Pencil,
  Plus,
  Sparkles,
  Trash2,
  Wallet,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { addressLine, storePath } from "../state/select";
import { update, useAppState } from "../state/store";
import type { State } from "../state/types";
import {
  removeAddress,
  removePayment,
  setDefaultAddress,
  setDefaultPayment,
} from "../state/userActions";
import { AddressDialog, CardDialog, ProfileDialog } from "./dialogs";

interface SavedProps {
  kind: string;
  icon: LucideIcon;
  entry: { id: string; label: string };
  text?: string;
  defaultId: string;
  makeDefault: (state: State, id: string) => void;
  remove: (state: State, id: string) => void;
  onEdit?: () => void;
}

function Saved({
  kind,
  icon: Icon,
  entry: { id, label },
  text,
  defaultId,
  makeDefault,
  remove,
  onEdit,
}: SavedProps) {
  const isDefault = id === defaultId;
  return (
    <div className="row line detail" data-row={isDefault ? `default ${kind}` : kind}>
      <Icon size={20} />
      <strong className="grow">
        {label}
        <small>{text}</small>
      </strong>
      {isDefault ? (
        <span className="flag good">Default</span>
      ) : (
        <button
          type="button"
          className="link"
          aria-label={`Make ${label} the default`}
          onClick={() => update((state) => makeDefault(state, id))}
        >
          Make default
        </button>
      )}
      {onEdit && <IconButton label={`Edit ${label}`} icon={Pencil} size={16} onClick={onEdit} />}
      <IconButton
        label={`Remove ${label}`}
        icon={Trash2}
        size={16}
        onClick={() =>
          askFirst({
            title: `Remove this ${kind}?`,
            text: `“${label}” will be removed from your account.`,
            submitLabel: "Remove",
            onSubmit: () => update((state) => remove(state, id)),
          })
        }
      />
    </div>
  );
}

export function Account() {
  const { user, restaurants } = useAppState();
  const [dialog, setDialog] = useState<ReactNode>(null);
  const close = () => setDialog(null);
  const favorites = restaurants.filter(({ id }) => user.favoriteRestaurantIds.includes(id));
  const isMember = user.uberOneActive;
  return (
    <div className="page narrow">
      <h1>Account</h1>
      <div className="columns">
        <div className="stack">
          <section className="panel">
            <div className="row">
              <h2 className="grow">Addresses</h2>
              <Button icon={Plus} onClick={() => setDialog(<AddressDialog onClose={close} />)}>
                Add address
              </Button>
            </div>
            <div>
              {user.addresses.map((address) => (
                <Saved
                  key={address.id}
                  kind="address"
                  icon={MapPin}
                  entry={address}
                  text={addressLine(address)}
                  defaultId={user.defaultAddressId}
                  makeDefault={setDefaultAddress}
                  remove={removeAddress}
                  onEdit={() => setDialog(<AddressDialog address={address} onClose={close} />)}
                />
              ))}
            </div>
          </section>
          <section className="panel">
            <div className="row">
              <h2 className="grow">Payment methods</h2>
              <Button icon={Plus} onClick={() => setDialog(<CardDialog onClose={close} />)}>
                Add card
              </Button>
            </div>
            <div>
              {user.paymentMethods.map((method) => (
                <Saved
                  key={method.id}
                  kind="payment method"
                  icon={method.last4 ? CreditCard : Wallet}
                  entry={method}
                  defaultId={user.defaultPaymentId}
                  makeDefault={setDefaultPayment}
                  remove={removePayment}
                />
              ))}
            </div>
          </section>
        </div>
        <div className="stack">
          <section className="panel" aria-label="Profile">
            <div className="row detail">
              <Avatar name={user.name} src={user.avatarUrl} size={56} />
              <h2 className="grow">
                {user.name}
                <small>{user.email}</small>
                <small>{user.phone}</small>
              </h2>
            </div>
            <Button icon={Pencil} onClick={() => setDialog(<ProfileDialog onClose={close} />)}>
              Edit profile
            </Button>
          </section>
          <section className="panel membership">
            <h2 className="row">
              <Sparkles size={18} />
              Membership{isMember && <span className="flag good">Active</span>}
            </h2>
            <p>Members go first in line for a courier at busy times.</p>
            <Button
              variant={isMember ? "secondary" : "primary"}
              onClick={() =>
                update((state) => {
                  state.user.uberOneActive = !isMember;
                })
              }
            >
              {isMember ? "End membership" : "Become a member"}
            </Button>
          </section>
          <section className="panel">
            <h2>Favorite restaurants</h2>
            {favorites.length === 0 && <p className="muted">None yet.</p>}
            <div className="chips">
              {favorites.map(({ id, name }) => (
                <Link key={id} className="chip" data-row="favorite" to={storePath(id)}>
                  {name}
                </Link>
              ))}
            </div>
          </section>
        </div>
      </div>
      {dialog}
    </div>
  );
}
