import { useState } from "react";
import { systemId } from "../model/folders";
import { arrange, FILTERS, type Filter, isFound, type Sort } from "../model/listing";
import type { Folder, Message } from "../model/types";
import { useAppState } from "../state/store";

export const TABS = ["Focused", "Other"] as const;
type Tab = (typeof TABS)[number];
export const tabOf = (message: Message): Tab =>
  message.inferenceClassification === "other" ? "Other" : "Focused";

interface Choices {
  tab: Tab;
  filter: Filter;
  ticked: string[];
  /** With the reading pane off: the open message, if there is one, takes the list's place. */
  reading: boolean;
}
const FRESH: Choices = { tab: "Focused", filter: "All", ticked: [], reading: false };

/** The rows of a folder or a search, and the choices behind them, which are no part of the state. */
export function useListing(folder: Folder) {
  const state = useAppState();
  const query = state.searchQuery.trim();
  const scope = `${folder.id}\n${query}`;
  const [sort, setSort] = useState<Sort>("Newest first");
  const [choices, setChoices] = useState({ ...FRESH, scope, reading: true });
  if (choices.scope !== scope) setChoices({ ...FRESH, scope });

  const hasTabs = !query && state.settings.focusedInbox && folder.id === systemId(state, "inbox");
  const inScope = state.messages.filter((m) =>
    query ? isFound(m, query) : m.parentFolderId === folder.id,
  );
  // Opening a message marks it read, which must not take it out from under the pointer.
  const passes = (m: Message) =>
    FILTERS[choices.filter](m) || (choices.filter === "Unread" && m.id === state.selectedMessageId);
  const shown = inScope.filter((m) => passes(m) && (!hasTabs || tabOf(m) === choices.tab));
  return {
    ...choices,
    query,
    hasTabs,
    inScope,
    sort,
    setSort,
    rows: arrange(shown, sort, state.settings.conversationView),
    tickedMessages: shown.filter((m) => choices.ticked.includes(m.id)),
    choose: (fields: Partial<Choices>) => setChoices({ ...choices, ...fields }),
  };
}
export type Listing = ReturnType<typeof useListing>;
