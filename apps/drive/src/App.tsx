import { type DragEvent, useEffect, useRef } from "react";
import { Route, Routes, useLocation } from "react-router";
import { closeDialog, DialogHost } from "./dialogs/host";
import { Recent, Search, Shared, Starred, Storage, Trash } from "./pages/collections";
import { FolderPage, MyDrive, NotFound } from "./pages/FolderPage";
import { select } from "./state/actions";
import { upload } from "./state/transfer";
import { Dragging } from "./ui/dragging";
import { Header } from "./ui/Header";
import { Sidebar, useTargetFolder } from "./ui/Sidebar";

/** Leaving a page ends its selection. Loading one does not: a seed may have made it. */
function useLeavingPage(): void {
  const { pathname } = useLocation();
  const previous = useRef(pathname);
  useEffect(() => {
    if (previous.current === pathname) return;
    previous.current = pathname;
    select([]);
    closeDialog();
  }, [pathname]);
}

export function App() {
  const folder = useTargetFolder();
  useLeavingPage();

  function uploadDropped(event: DragEvent) {
    event.preventDefault();
    upload([...event.dataTransfer.files], folder?.id ?? null);
  }

  return (
    <Dragging>
      <div className="shell">
        <Sidebar />
        <Header />
        <main onDragOver={(event) => event.preventDefault()} onDrop={uploadDropped}>
          <Routes>
            <Route path="/" element={<MyDrive />} />
            <Route path="/folder/:id" element={<FolderPage />} />
            <Route path="/shared" element={<Shared />} />
            <Route path="/recent" element={<Recent />} />
            <Route path="/starred" element={<Starred />} />
            <Route path="/trash" element={<Trash />} />
            <Route path="/storage" element={<Storage />} />
            <Route path="/search" element={<Search />} />
            <Route path="*" element={<NotFound />} />
          </Routes>
        </main>
      </div>
      <DialogHost />
    </Dragging>
  );
}
