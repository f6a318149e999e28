import { matchesName } from "@apps/shared";
import { type KeyboardEvent, useId, useState } from "react";
import { knownAddresses } from "../model/compose";
import { sameText } from "../model/text";
import type { Address } from "../model/types";
import { useAppState } from "../state/store";
import { AddressFace } from "./Face";

interface RecipientsProps {
  label: string;
  value: string;
  onChange: (line: string) => void;
}

const MOST_SUGGESTIONS = 3;

/** A line of addresses. Suggestions go in the room that the `.address-lines` around it keeps free. */
export function Recipients({ label, value, onChange }: RecipientsProps) {
  const state = useAppState();
  const id = useId();
  const [typing, setTyping] = useState(false);
  const [active, setActive] = useState(0);
  const last = value.split(/[,;]/).at(-1) ?? "";
  const term = last.trim();
  const found =
    typing && term ? knownAddresses(state).filter((p) => matchesName(term, p.name, p.email)) : [];
  const offered = found.some((p) => sameText(p.email, term))
    ? []
    : found.slice(0, MOST_SUGGESTIONS);

  function pick(person: Address) {
    const before = value.slice(0, value.length - last.length);
    onChange(`${before}${before && " "}${person.email}, `);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: offered.length - 1 }[event.key];
    const person = offered[active];
    if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      if (person) pick(person);
      else if (term) onChange(`${value}, `);
    } else if (event.key === "Escape") {
      setTyping(false);
    } else if (step && person) {
      event.preventDefault();
      setActive((active + step) % offered.length);
    }
  }

  return (
    <div className="recipients field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        role="combobox"
        autoComplete="off"
        aria-expanded={offered.length > 0}
        aria-controls={`${id}-list`}
        aria-activedescendant={offered[active] && `${id}-${active}`}
        value={value}
        onKeyDown={onKeyDown}
        onBlur={() => setTyping(false)}
        onChange={(event) => {
          setTyping(true);
          setActive(0);
          onChange(event.target.value);
        }}
      />
      {offered.length > 0 && (
        <div id={`${id}-list`} role="listbox" aria-label="Suggestions" className="suggestions">
          {offered.map((person, index) => (
            <button
              key={person.email}
              id={`${id}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              data-row="suggestion"
              aria-selected={index === active}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => pick(person)}
            >
              <AddressFace address={person} size={24} />
              <span className="message-text">
                <span className="truncate">{person.name}</span>
                <small className="muted truncate">{person.email}</small>
              </span>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
