import { EmptyState, matches, SearchBox } from "@apps/shared";
import { CalendarCheck } from "lucide-react";
import { type CSSProperties, useState } from "react";
import { Cell } from "../cells/Cell";
import { asList, asText, cellOf, textOf } from "../state/cells";
import { boardItems, columnsOf, titleOf } from "../state/select";
import { setUi, useAppState } from "../state/store";
import type { State } from "../state/types";

const SHOWN = { people: "People", status: "Status", date: "Date" };

/** The items that name the user in a people column, soonest date first. */
function assignments(state: State) {
  const rows = Object.values(state.boards).flatMap((board) => {
    const columns = columnsOf(state, board);
    const date = columns.find(({ type }) => type === "date");
    const people = columns.filter(({ type }) => type === "people");
    return boardItems(state, board)
      .filter((item) =>
        people.some((column) => asList(cellOf(item, column)).includes(state.currentUserId)),
      )
      .map((item) => ({
        item,
        board,
        columns,
        due: (date && asText(cellOf(item, date))) || "9999",
      }));
  });
  return rows.sort((a, b) => a.due.localeCompare(b.due));
}

export function MyWork() {
  const state = useAppState();
  const [query, setQuery] = useState("");
  const rows = assignments(state).filter(({ item, board, columns }) =>
    matches(query, item.name, board.name, ...columns.map((column) => textOf(state, column, item))),
  );
  return (
    <>
      <div className="board-header my-work">
        <h1>My work</h1>
        <p className="muted">Everything assigned to you, across all boards</p>
        <SearchBox label="Search my work" value={query} onChange={setQuery} />
      </div>
      <div className="board-body">
        {rows.length === 0 ? (
          <EmptyState
            icon={CalendarCheck}
            title={query ? "No items match" : "Nothing is assigned to you"}
          />
        ) : (
          <table className="grid" style={{ "--group": "var(--accent)" } as CSSProperties}>
            <thead>
              <tr>
                <th className="name">Item</th>
                <th>Board</th>
                <th>Group</th>
                {Object.values(SHOWN).map((title) => (
                  <th key={title} style={{ width: 136 }}>
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ item, board, columns }) => (
                <tr key={item.id} data-row="assignment">
                  <td className="name">
                    <button
                      type="button"
                      className="item-name truncate"
                      onClick={() => setUi({ itemDetailOpenId: item.id })}
                    >
                      {titleOf(item)}
                    </button>
                  </td>
                  <td className="plain truncate">{board.name}</td>
                  <td className="plain truncate">{state.groups[item.groupId]?.title}</td>
                  {Object.keys(SHOWN).map((type) => {
                    const column = columns.find((other) => other.type === type);
                    return <td key={type}>{column && <Cell item={item} column={column} />}</td>;
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
    </>
  );
}
