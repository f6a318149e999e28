import { useEffect } from "react";
import { matchPath, Navigate, Route, Routes } from "react-router";
import { BoardPage } from "../board/BoardPage";
import { ItemPanel } from "../item/ItemPanel";
import { openBoard } from "../state/boardActions";
import { boardPath } from "../state/select";
import { act, useAppState } from "../state/store";
import { MyWork } from "./MyWork";
import { Sidebar } from "./Sidebar";
import { TopBar } from "./TopBar";

function followHistory(): void {
  const boardId = matchPath("/board/:boardId", window.location.pathname)?.params.boardId;
  if (boardId) act(openBoard, decodeURIComponent(boardId));
}

export function App() {
  const { boards, items, ui } = useAppState();
  const home = boards[ui.activeBoardId]?.id ?? Object.keys(boards)[0];
  const detail = items[ui.itemDetailOpenId ?? ""];

  // Loading an address must change no state, but Back and Forward are the user's own moves.
  useEffect(() => {
    window.addEventListener("popstate", followHistory);
    return () => window.removeEventListener("popstate", followHistory);
  }, []);

  return (
    <div className="shell">
      <TopBar />
      <Sidebar />
      <main>
        <Routes>
          <Route path="/board/:boardId" element={<BoardPage />} />
          <Route path="/my-work" element={<MyWork />} />
          <Route path="*" element={<Navigate replace to={home ? boardPath(home) : "/my-work"} />} />
        </Routes>
      </main>
      {detail && <ItemPanel key={detail.id} item={detail} />}
    </div>
  );
}
