import { Button, SearchBox, useHotkeys } from "@apps/shared";
import {
  ChevronDown,
  Compass,
  Heart,
  MapPin,
  ReceiptText,
  ShoppingBag,
  Soup,
  UserRound,
} from "lucide-react";
import { useRef, useState } from "react";
import { NavLink, useMatch } from "react-router";
import { useSearch } from "../browse/useSearch";
import { CartDrawer } from "../cart/CartDrawer";
import { selectedAddress } from "../state/select";
import { useAppState } from "../state/store";
import { AddressMenu, ModeSwitch } from "./delivery";

const LINKS = [
  ["/search?q=", "Browse", Compass],
  ["/favorites", "Favorites", Heart],
  ["/orders", "Orders", ReceiptText],
  ["/account", "Account", UserRound],
] as const;

function SearchForm({ query, onSearch }: { query: string; onSearch: (query: string) => void }) {
  const [text, setText] = useState(query);
  const field = useRef<HTMLInputElement>(null);
  useHotkeys({ "/": () => field.current?.focus() });

  function type(next: string) {
    setText(next);
    if (query && !next) onSearch("");
  }

  const [shown, setShown] = useState(query);
  if (shown !== query) {
    setShown(query);
    setText(query);
  }

  return (
    <form
      className="grow"
      onSubmit={(event) => {
        event.preventDefault();
        onSearch(text.trim());
      }}
    >
      <SearchBox ref={field} label="Search restaurants and dishes" value={text} onChange={type} />
    </form>
  );
}

export function Header() {
  const state = useAppState();
  const [query, search] = useSearch();
  const [cartOpen, setCartOpen] = useState(false);
  const isSearching = useMatch("/search");
  const address = selectedAddress(state);
  const count = state.cart.items.reduce((sum, { quantity }) => sum + quantity, 0);
  return (
    <header className="header">
      <NavLink className="brand" to="/" end>
        <Soup size={24} />
        Food
      </NavLink>
      <ModeSwitch />
      <AddressMenu>
        <Button variant="ghost" icon={MapPin} className="address" aria-label="Delivery address">
          <span className="truncate">
            {address ? address.street || address.label : "Add an address"}
          </span>
          <ChevronDown size={14} />
        </Button>
      </AddressMenu>
      <SearchForm query={isSearching ? query : ""} onSearch={search} />
      <nav aria-label="Main">
        {LINKS.map(([to, label, Icon]) => (
          <NavLink key={to} to={to} end aria-label={label}>
            <Icon size={17} />
            <span>{label}</span>
          </NavLink>
        ))}
      </nav>
      <Button
        variant="primary"
        icon={ShoppingBag}
        aria-label="Cart"
        onClick={() => setCartOpen(true)}
      >
        Cart · {count}
      </Button>
      {cartOpen && <CartDrawer onClose={() => setCartOpen(false)} />}
    </header>
  );
}
