import { askFirst, Button, EmptyState, Menu, matchesName, newId } from "@apps/shared";
import clsx from "clsx";
import {
  ArrowDownUp,
  Contact as ContactIcon,
  Mail,
  Pencil,
  SearchX,
  Star,
  Trash2,
  UserPlus,
  Users,
} from "lucide-react";
import { useState } from "react";
import { blankCompose } from "../model/compose";
import { edit, remove } from "../model/edits";
import * as records from "../model/records";
import type { Contact } from "../model/types";
import { Header } from "../shell/Header";
import { assign, update, useAppState } from "../state/store";
import { Face } from "../ui/Face";
import { SideItem } from "../ui/SideItem";
import { ContactCard } from "./ContactCard";
import { ContactEditor } from "./ContactEditor";

const SORTS = {
  "First name": "displayName",
  "Last name": "surname",
  Company: "companyName",
} as const;

const askDelete = ({ id, displayName }: Contact) =>
  askFirst({
    title: "Delete contact",
    text: `${displayName} will be removed from your contacts.`,
    onSubmit: () => update((state) => remove(state.contacts, id)),
  });

export function PeoplePage() {
  const { contacts } = useAppState();
  const [query, setQuery] = useState("");
  const [onlyFavorites, setOnlyFavorites] = useState(false);
  const [sortKey, setSortKey] = useState<keyof Contact>("displayName");
  const [openId, setOpenId] = useState<string | null>(null);
  const [edited, setEdited] = useState<Contact | null>(null);
  const favorites = contacts.filter((c) => c.isFavorite);
  const shown = (onlyFavorites ? favorites : contacts)
    .filter((c) =>
      matchesName(
        query,
        c.displayName,
        c.companyName,
        c.jobTitle,
        c.department,
        c.mobilePhone,
        c.officeLocation,
        ...c.businessPhones,
        ...c.homePhones,
        ...c.categories,
        ...c.emailAddresses.map((e) => e.address),
      ),
    )
    .sort((a, b) => String(a[sortKey] ?? "").localeCompare(String(b[sortKey] ?? "")));
  const open = contacts.find((c) => c.id === openId);
  const address = open?.emailAddresses[0]?.address;
  const sorts = Object.entries(SORTS).map(([label, key]) => ({
    label,
    checked: key === sortKey,
    onSelect: () => setSortKey(key),
  }));

  return (
    <>
      <Header title="People" query={query} onSearch={setQuery} />
      <div className="toolbar" role="toolbar" aria-label="Contact actions">
        <Button
          variant="primary"
          icon={UserPlus}
          onClick={() => setEdited(records.contact({ id: newId("contact-") }))}
        >
          New contact
        </Button>
        <span className="divider" />
        <Button
          variant="ghost"
          icon={Mail}
          disabled={!address}
          onClick={() => assign({ composeState: blankCompose(address) })}
        >
          Send email
        </Button>
        <Button
          variant="ghost"
          icon={Pencil}
          disabled={!open}
          onClick={() => open && setEdited(open)}
        >
          Edit
        </Button>
        <Button
          variant="ghost"
          icon={Trash2}
          disabled={!open}
          onClick={() => open && askDelete(open)}
        >
          Delete
        </Button>
        <Button
          variant="ghost"
          icon={Star}
          disabled={!open}
          onClick={() =>
            open &&
            update((state) => edit(state.contacts, open.id, { isFavorite: !open.isFavorite }))
          }
        >
          {open?.isFavorite ? "Remove from Favorites" : "Add to Favorites"}
        </Button>
      </div>
      <div className="page">
        <aside className="sidebar">
          <nav aria-label="Contact lists">
            <h2>Contacts</h2>
            <SideItem
              label="All contacts"
              icon={Users}
              count={contacts.length}
              current={!onlyFavorites}
              onSelect={() => setOnlyFavorites(false)}
            />
            <SideItem
              label="Favorites"
              icon={Star}
              count={favorites.length}
              current={onlyFavorites}
              onSelect={() => setOnlyFavorites(true)}
            />
          </nav>
        </aside>
        <main className="mailbox">
          <div className="card list-card">
            <div className="list-head">
              <h2 className="grow">{onlyFavorites ? "Favorites" : "All contacts"}</h2>
              <Menu items={sorts} align="end">
                <Button variant="ghost" className="muted" icon={ArrowDownUp}>
                  Sort
                </Button>
              </Menu>
            </div>
            {shown.length === 0 && <EmptyState icon={SearchX} title="No contacts found" />}
            <ul className="messages" aria-label="Contacts">
              {shown.map((contact) => (
                <li key={contact.id} data-row="contact">
                  <button
                    type="button"
                    className={clsx("contact", contact === open && "chosen")}
                    aria-current={contact === open}
                    onClick={() => setOpenId(contact.id)}
                  >
                    <Face person={contact} size={36} />
                    <span className="message-text">
                      <strong className="truncate">{contact.displayName}</strong>
                      <span className="truncate muted preview">
                        {contact.emailAddresses[0]?.address}
                      </span>
                    </span>
                    {contact.isFavorite && (
                      <Star role="img" aria-label="Favorite" size={15} className="starred" />
                    )}
                  </button>
                </li>
              ))}
            </ul>
          </div>
          <div className="card reading-card">
            {open ? (
              <ContactCard contact={open} />
            ) : (
              <EmptyState
                icon={ContactIcon}
                title="No contact is open"
                hint="Choose someone from the list to see their details."
              />
            )}
          </div>
        </main>
      </div>
      {edited && (
        <ContactEditor contact={edited} onSaved={setOpenId} onClose={() => setEdited(null)} />
      )}
    </>
  );
}
