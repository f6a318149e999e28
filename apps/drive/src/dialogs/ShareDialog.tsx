import { Avatar, Button, Dialog, Field, IconButton, matchesName } from "@apps/shared";
import { UserMinus } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { invite, share, unshare } from "../state/actions";
import { findItem, findUser } from "../state/select";
import { useAppState } from "../state/store";
import type { Role, User } from "../state/types";
import { closeDialog } from "./host";

const ROLES: Record<Role, string> = { viewer: "Viewer", commenter: "Commenter", editor: "Editor" };

function RoleSelect(props: { label: string; role: Role; onChange: (role: Role) => void }) {
  return (
    <select
      aria-label={props.label}
      value={props.role}
      onChange={(event) => props.onChange(event.target.value as Role)}
    >
      {Object.entries({ [props.role]: props.role, ...ROLES }).map(([role, label]) => (
        <option key={role} value={role}>
          {label}
        </option>
      ))}
    </select>
  );
}

function Person({ user, children }: { user: User; children?: ReactNode }) {
  return (
    <>
      <Avatar name={user.name} src={user.avatar} size={32} />
      <span className="grow person-text">
        <span className="truncate">{user.name}</span>
        <small className="truncate muted">{user.email}</small>
      </span>
      {children}
    </>
  );
}

export function ShareDialog({ id }: { id: string }) {
  const state = useAppState();
  const [text, setText] = useState("");
  const [role, setRole] = useState<Role>("viewer");
  const [problem, setProblem] = useState("");
  const item = findItem(state, id);
  if (!item) return null;

  const typed = text.trim();
  const users = [state.currentUser, ...Object.values(state.users)];
  const hasAccess = (user: User) =>
    user.id === item.ownerId || item.sharedWith.some((entry) => entry.userId === user.id);
  const named = (field: "email" | "name") =>
    users.filter((user) => typed && `${user[field]}`.toLowerCase() === typed.toLowerCase());
  const suggested = Object.values(state.users).filter(
    (user) => !hasAccess(user) && matchesName(typed, user.name, user.email),
  );
  const namesakes = new Set(named("name").map((user) => user.id)).size;
  const exact = named("email")[0] ?? (namesakes === 1 ? named("name")[0] : undefined);

  const submit = (event: FormEvent) => {
    event.preventDefault();
    const isAddress = /^[^\s@,;]+@[^\s@,;]+\.[^\s@,;]+$/.test(typed);
    const user = exact ?? (!isAddress && suggested.length === 1 ? suggested[0] : undefined);
    if (user?.id === item.ownerId) return setProblem(`${user.name} owns this item.`);
    if (!user && !isAddress) return setProblem("Pick one person, or type a whole email address.");
    share([item], user?.id ?? invite(typed), role);
    setText("");
  };
  const type = (value: string) => {
    setText(value);
    setProblem("");
  };

  return (
    <Dialog
      title={`Share “${item.name}”`}
      width={560}
      edited={typed !== ""}
      onClose={closeDialog}
      footer={<Button onClick={closeDialog}>{typed ? "Discard" : "Done"}</Button>}
    >
      <div className="stack">
        <form className="share-form" onSubmit={submit}>
          <Field label="Name or email">
            <input value={text} onChange={(event) => type(event.target.value)} />
          </Field>
          <RoleSelect label="Role" role={role} onChange={setRole} />
          <Button type="submit" variant="primary" disabled={!typed}>
            Share
          </Button>
        </form>
        {problem && (
          <p role="alert" className="problem">
            {problem}
          </p>
        )}
        {!exact && suggested.length > 0 && (
          <div className="suggestions">
            {suggested.slice(0, 8).map((user) => (
              <Button
                key={user.id}
                data-row="suggestion"
                title={user.email}
                onClick={() => type(user.email || user.name)}
              >
                <Avatar name={user.name} src={user.avatar} size={20} />
                {user.name}
              </Button>
            ))}
          </div>
        )}
        <h3>People with access</h3>
        <div className="row">
          <Person user={findUser(state, item.ownerId)}>
            <span className="muted">Owner</span>
          </Person>
        </div>
        {item.sharedWith.map((entry) => {
          const user = findUser(state, entry.userId);
          return (
            <div key={entry.userId} className="row" data-row="access">
              <Person user={user}>
                <RoleSelect
                  label={`Role of ${user.name}`}
                  role={entry.role}
                  onChange={(next) => share([item], entry.userId, next)}
                />
                <IconButton
                  label={`Remove ${user.name}`}
                  icon={UserMinus}
                  onClick={() => unshare(item, entry.userId)}
                />
              </Person>
            </div>
          );
        })}
      </div>
    </Dialog>
  );
}
