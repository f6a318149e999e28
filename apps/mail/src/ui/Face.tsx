import { Avatar } from "@apps/shared";
import { colorFor, nameOf, sameText } from "../model/text";
import type { Address, User } from "../model/types";
import { useAppState } from "../state/store";

export function Face({
  person,
  size,
}: {
  person: { displayName: string; avatarColor: string };
  size: number;
}) {
  return <Avatar name={person.displayName} color={person.avatarColor} size={size} />;
}

/** In the colour that this person has in People. */
export function AddressFace({ address, size }: { address: Address; size: number }) {
  const { user, contacts } = useAppState();
  const known = sameText(address.email, user.email)
    ? user
    : contacts.find((c) => c.emailAddresses.some((e) => sameText(e.address, address.email)));
  const name = nameOf(address);
  return <Avatar name={name} color={known?.avatarColor ?? colorFor(name)} size={size} />;
}

export function Profile({ user }: { user: User }) {
  return (
    <div className="profile">
      <Face person={user} size={52} />
      <div>
        <h3>{user.displayName}</h3>
        <p>{user.email}</p>
        <p className="muted">{[user.jobTitle, user.company].filter(Boolean).join(", ")}</p>
      </div>
    </div>
  );
}
