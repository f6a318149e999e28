import { useEffect } from "react";
import { matchPath, useNavigate } from "react-router";
import { folderIdAt, folderPath, shownFolders, systemId } from "../model/folders";
import { selectFolder } from "../model/mailbox";
import { type MailState, MODULES, type Module } from "../model/types";
import { getState, update } from "../state/store";

export function modulePath(state: MailState, module: Module): string {
  if (module !== "mail") return `/${module}`;
  const exists = shownFolders(state).some((folder) => folder.id === state.selectedFolderId);
  return folderPath(state, exists ? state.selectedFolderId : systemId(state, "inbox"));
}

export const moduleAt = (path: string): Module | undefined =>
  MODULES.find((name) => path.split("/")[1] === name);

export function useOpenFolder(): (id: string) => void {
  const navigate = useNavigate();
  return (id) => {
    update((state) => selectFolder(state, id));
    navigate(folderPath(getState(), id));
  };
}

/** Back and Forward are choices of the user's, which loading an address is not. */
export function useHistorySelection(): void {
  useEffect(() => {
    const follow = () =>
      update((state) => {
        const path = window.location.pathname;
        state.selectedModule = moduleAt(path) ?? state.selectedModule;
        const slug = matchPath("/mail/:slug", path)?.params.slug;
        const id = slug && folderIdAt(state, decodeURIComponent(slug));
        if (id && id !== state.selectedFolderId) selectFolder(state, id);
      });
    window.addEventListener("popstate", follow);
    return () => window.removeEventListener("popstate", follow);
  }, []);
}
