import { Navigate, useParams } from "react-router";
import { folderIdAt, shownFolders } from "../model/folders";
import { Header } from "../shell/Header";
import { modulePath } from "../shell/navigation";
import { assign, useAppState } from "../state/store";
import { Mailbox } from "./Mailbox";

export function MailPage() {
  const state = useAppState();
  const id = folderIdAt(state, useParams().slug ?? "");
  const folder = shownFolders(state).find((each) => each.id === id);
  if (!folder) return <Navigate replace to={modulePath(state, "mail")} />;
  return (
    <>
      <Header
        title="Mail"
        query={state.searchQuery}
        onSearch={(searchQuery) => assign({ searchQuery })}
      />
      <Mailbox folder={folder} />
    </>
  );
}
