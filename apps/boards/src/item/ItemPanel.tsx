import { EmptyState, IconButton, useHotkeys } from "@apps/shared";
import { ArrowRight, History, X } from "lucide-react";
import { Fragment, useState } from "react";
import { Cell } from "../cells/Cell";
import { LiveTitle } from "../cells/inputs";
import { Value } from "../cells/Value";
import { Person } from "../shell/Person";
import { showMoment } from "../state/cells";
import { renameItem } from "../state/itemActions";
import { columnsOf } from "../state/select";
import { act, setUi, useAppState } from "../state/store";
import type { Item } from "../state/types";
import { Files } from "./Files";
import { Updates } from "./Updates";

function Details({ item }: { item: Item }) {
  const state = useAppState();
  return (
    <dl className="details">
      {columnsOf(state, state.boards[item.boardId]).map((column) => (
        <Fragment key={column.id}>
          <dt>{column.title}</dt>
          <dd>
            <Cell item={item} column={column} />
          </dd>
        </Fragment>
      ))}
      <dt>Created</dt>
      <dd>
        {showMoment(item.createdAt)} by {state.users[item.creatorId]?.name ?? item.creatorId}
      </dd>
    </dl>
  );
}

function Activity({ item }: { item: Item }) {
  const { activityLog, columns, users } = useAppState();
  const entries = activityLog.filter(({ itemId }) => itemId === item.id).reverse();
  if (entries.length === 0) return <EmptyState icon={History} title="No changes yet" />;
  return entries.map(({ id, userId, columnId, createdAt, previousValue, newValue }) => {
    const column = columns[columnId];
    return (
      <div key={id} className="row activity">
        <Person id={userId} />
        <span className="grow">
          {users[userId]?.name ?? userId} changed {column?.title ?? "a column"}
          <small>{showMoment(createdAt)}</small>
        </span>
        {column && (
          <>
            <Value column={column} value={previousValue?.value ?? null} />
            <ArrowRight size={14} />
            <Value column={column} value={newValue?.value ?? null} />
          </>
        )}
      </div>
    );
  });
}

const TABS = { Updates, Details, Files, Activity };

export function ItemPanel({ item }: { item: Item }) {
  const { boards, groups } = useAppState();
  const [tab, setTab] = useState<keyof typeof TABS>("Updates");
  const Content = TABS[tab];
  const close = () => setUi({ itemDetailOpenId: null });
  useHotkeys({ Escape: close });
  return (
    <aside className="item-panel" aria-label="Item details">
      <h2 className="row">
        <LiveTitle
          className="live-title grow"
          label="Item title"
          placeholder="Untitled item"
          required
          value={item.name}
          onSave={(name) => act(renameItem, item.id, name)}
        />
        <IconButton label="Close item" icon={X} onClick={close} />
      </h2>
      <p className="muted">
        {boards[item.boardId]?.name} › {groups[item.groupId]?.title}
      </p>
      <div className="tabs">
        <div role="tablist" aria-label="Item sections">
          {(Object.keys(TABS) as (typeof tab)[]).map((name) => (
            <button
              key={name}
              type="button"
              role="tab"
              aria-selected={name === tab}
              onClick={() => setTab(name)}
            >
              {name}
            </button>
          ))}
        </div>
      </div>
      <div className="stack panel-body" role="tabpanel" aria-label={tab}>
        <Content item={item} />
      </div>
    </aside>
  );
}
