// The pages that gather items from every folder.
import { Button, formatBytes, matches } from "@apps/shared";
import { Clock, Database, SearchX, Star, Trash2, Users } from "lucide-react";
import { useSearchParams } from "react-router";
import { isFolder, isMine, liveItems, timeOf } from "../state/select";
import { useAppState } from "../state/store";
import { askDelete } from "../ui/commands";
import { Listing } from "../ui/Listing";

export function Shared() {
  const state = useAppState();
  const items = liveItems(state).filter((item) => !isMine(state, item));
  const empty = { icon: Users, title: "No one has shared anything with you" };
  return <Listing title="Shared with me" items={items} empty={empty} />;
}

export function Recent() {
  const items = liveItems(useAppState())
    .filter((item) => !isFolder(item))
    .sort((a, b) => timeOf(b.accessedAt) - timeOf(a.accessedAt));
  const empty = { icon: Clock, title: "Files that you open appear here" };
  return <Listing title="Recent" items={items} empty={empty} time="accessedAt" ordered />;
}

export function Starred() {
  const items = liveItems(useAppState()).filter((item) => item.starred);
  const empty = { icon: Star, title: "Nothing is starred", hint: "Star what you want at hand." };
  return <Listing title="Starred" items={items} empty={empty} />;
}

export function Trash() {
  const items = Object.values(useAppState().items).filter((item) => item.trashed);
  return (
    <Listing title="Trash" items={items} empty={{ icon: Trash2, title: "The trash is empty" }}>
      {items.length > 0 && (
        <div className="banner">
          <span className="grow">Items stay here until you restore or delete them.</span>
          <Button onClick={() => askDelete(items, "Empty trash")}>Empty trash</Button>
        </div>
      )}
    </Listing>
  );
}

export function Storage() {
  const state = useAppState();
  const items = liveItems(state)
    .filter((item) => !isFolder(item) && isMine(state, item))
    .sort((a, b) => b.size - a.size);
  const free = Math.max(state.storageTotal - state.storageUsed, 0);
  return (
    <Listing title="Storage" items={items} empty={{ icon: Database, title: "No files" }} ordered>
      <div className="banner">
        <strong>{formatBytes(state.storageUsed)} used</strong>
        <progress className="grow" value={state.storageUsed} max={state.storageTotal} />
        <span>{formatBytes(free)} free. Your largest files come first.</span>
      </div>
    </Listing>
  );
}

export function Search() {
  const query = useSearchParams()[0].get("q") ?? "";
  const items = liveItems(useAppState()).filter((item) =>
    matches(query, item.name, item.description, item.content),
  );
  const title = <span className="truncate">{query ? `Results for “${query}”` : "All items"}</span>;
  const empty = { icon: SearchX, title: "Nothing matches", hint: "Try fewer or other words." };
  return <Listing title={title} items={items} empty={empty} />;
}
