import { Button, EmptyState, IconButton, Menu } from "@apps/shared";
import { ArrowDownUp, Inbox, ListFilter, SearchX } from "lucide-react";
import { toggled } from "../model/edits";
import { shownFolders } from "../model/folders";
import { FILTERS, type Filter, SORTS, type Sort } from "../model/listing";
import type { Folder } from "../model/types";
import { useAppState } from "../state/store";
import { MessageRow } from "./MessageRow";
import { type Listing, TABS, tabOf } from "./useListing";

interface MessageListProps {
  folder: Folder;
  listing: Listing;
  onOpen: (id: string) => void;
}

export function MessageList({ folder, listing, onOpen }: MessageListProps) {
  const state = useAppState();
  const { rows, query, choose, tickedMessages } = listing;
  const folders = query ? shownFolders(state) : [];
  const filters = (Object.keys(FILTERS) as Filter[]).map((filter) => ({
    label: filter,
    checked: filter === listing.filter,
    onSelect: () => choose({ filter }),
  }));
  const sorts = (Object.keys(SORTS) as Sort[]).map((sort) => ({
    label: sort,
    checked: sort === listing.sort,
    onSelect: () => listing.setSort(sort),
  }));
  return (
    <>
      <div className="list-head">
        <input
          type="checkbox"
          aria-label="Select all"
          disabled={rows.length === 0}
          checked={rows.length > 0 && tickedMessages.length === rows.length}
          onChange={(event) =>
            choose({ ticked: event.target.checked ? rows.map((row) => row.message.id) : [] })
          }
        />
        {listing.hasTabs ? (
          <Tabs listing={listing} />
        ) : (
          <h2 className="truncate grow">
            {query ? `Results (${rows.length})` : folder.displayName}
          </h2>
        )}
        <Menu items={filters} align="end">
          <Button
            variant="ghost"
            icon={ListFilter}
            className={listing.filter === "All" ? "muted" : "accent"}
          >
            {listing.filter === "All" ? "Filter" : listing.filter}
          </Button>
        </Menu>
        <Menu items={sorts} align="end">
          <IconButton label="Sort" icon={ArrowDownUp} size={16} />
        </Menu>
      </div>
      {state.settings.autoReply.enabled && <p className="notice">Automatic replies are on.</p>}
      {rows.length === 0 &&
        (query ? (
          <EmptyState icon={SearchX} title="No results" hint="No message in any folder matches." />
        ) : (
          <EmptyState icon={Inbox} title="No messages here" />
        ))}
      <ul key={`${folder.id} ${listing.tab}`} className="messages" aria-label="Messages">
        {rows.map(({ message, nested }) => (
          <MessageRow
            key={message.id}
            message={message}
            nested={nested}
            place={folders.find((each) => each.id === message.parentFolderId)?.displayName}
            ticked={tickedMessages}
            onTick={() => choose({ ticked: toggled(listing.ticked, message.id) })}
            onOpen={() => onOpen(message.id)}
          />
        ))}
      </ul>
    </>
  );
}

function Tabs({ listing }: { listing: Listing }) {
  return (
    <div role="tablist" aria-label="Inbox" className="tabs grow">
      {TABS.map((tab) => {
        const unread = listing.inScope.filter((m) => !m.isRead && tabOf(m) === tab).length;
        return (
          <button
            key={tab}
            type="button"
            role="tab"
            aria-selected={tab === listing.tab}
            onClick={() => listing.choose({ tab })}
          >
            {tab}
            {unread > 0 && tab !== listing.tab && <span className="count">{unread}</span>}
          </button>
        );
      })}
    </div>
  );
}
