import { Avatar, IconButton, Popover, SearchBox, useHotkeys } from "@apps/shared";
import { Keyboard } from "lucide-react";
import { useRef } from "react";
import { useMatch, useNavigate, useSearchParams } from "react-router";
import { Facts } from "../dialogs/Facts";
import { useAppState } from "../state/store";

const SHORTCUTS = {
  "/": "Search",
  Arrows: "Select the next or previous item",
  Space: "Add to the selection",
  "Ctrl+A": "Select all",
  Esc: "Clear the selection",
  Enter: "Open",
  F2: "Rename",
  S: "Add or remove a star",
  Del: "Move to trash",
};

export function Header() {
  const { currentUser } = useAppState();
  const navigate = useNavigate();
  const searching = useMatch("/search") !== null;
  const [params] = useSearchParams();
  const input = useRef<HTMLInputElement>(null);
  useHotkeys({ "/": () => input.current?.focus() });

  return (
    <header className="header">
      <SearchBox
        ref={input}
        label="Search files and folders"
        value={searching ? (params.get("q") ?? "") : ""}
        onChange={(q) =>
          navigate(q ? `/search?${new URLSearchParams({ q })}` : "/", { replace: searching })
        }
      />
      <span className="grow" />
      <Popover
        label="Keyboard shortcuts"
        align="end"
        trigger={<IconButton label="Keyboard shortcuts" icon={Keyboard} />}
      >
        <Facts facts={SHORTCUTS} />
      </Popover>
      <Popover
        label="Account"
        align="end"
        trigger={
          <button type="button" className="row account" aria-label={`Account: ${currentUser.name}`}>
            <Avatar name={currentUser.name} src={currentUser.avatar} size={30} />
            {currentUser.name}
          </button>
        }
      >
        <Facts facts={{ "Signed in as": currentUser.name, Email: currentUser.email }} />
      </Popover>
    </header>
  );
}
