import { IconButton, Popover, SearchBox, useHotkeys } from "@apps/shared";
import { Settings } from "lucide-react";
import { useRef } from "react";
import { assign, useAppState } from "../state/store";
import { Face, Profile } from "../ui/Face";

interface HeaderProps {
  title: string;
  query: string;
  onSearch: (query: string) => void;
}

export function Header({ title, query, onSearch }: HeaderProps) {
  const { user } = useAppState();
  const input = useRef<HTMLInputElement>(null);
  useHotkeys({ "/": () => input.current?.focus() });
  return (
    <header className="topbar">
      <title>{title}</title>
      <h1>{title}</h1>
      <SearchBox
        ref={input}
        label={`Search ${title.toLowerCase()}`}
        value={query}
        onChange={onSearch}
      />
      <span className="grow" />
      <IconButton label="Settings" icon={Settings} onClick={() => assign({ settingsOpen: true })} />
      <Popover
        label="Account"
        align="end"
        trigger={
          <button type="button" className="row" aria-label="Account">
            <Face person={user} size={32} />
          </button>
        }
      >
        <Profile user={user} />
      </Popover>
    </header>
  );
}
