import { Button, Dialog } from "@apps/shared";
import { Download, Pencil } from "lucide-react";
import { useState } from "react";
import { saveContent } from "../state/actions";
import { CREATABLE } from "../state/fileTypes";
import { findItem, findUser } from "../state/select";
import { useAppState } from "../state/store";
import { downloadItems } from "../state/transfer";
import type { Item } from "../state/types";
import { Content } from "../ui/Content";
import { formatDay, kindOf } from "../ui/kinds";
import { closeDialog } from "./host";

/** An upload whose text is unknown, such as a .docx, would be lost by an edit. */
function isEditable(item: Item): boolean {
  const textual = item.type in CREATABLE || item.type === "code";
  return textual && (typeof item.content === "string" || !item.url);
}

export function PreviewDialog({ id }: { id: string }) {
  const state = useAppState();
  const [draft, setDraft] = useState<string | null>(null);
  const item = findItem(state, id);
  if (!item) return null;

  const content = `${item.content ?? ""}`;
  const owner = findUser(state, item.ownerId).name;
  const viewing = (
    <>
      <span className="grow muted">
        {kindOf(item).label} · {owner} · {formatDay(item.modifiedAt)}
      </span>
      {isEditable(item) && (
        <Button icon={Pencil} onClick={() => setDraft(content)}>
          Edit
        </Button>
      )}
      <Button icon={Download} onClick={() => downloadItems([item])}>
        Download
      </Button>
    </>
  );
  const save = () => {
    saveContent(item, draft ?? content);
    setDraft(null);
  };
  const editing = (
    <>
      <Button onClick={() => setDraft(null)}>Cancel</Button>
      <Button variant="primary" disabled={draft === content} onClick={save}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog
      title={item.name}
      width={860}
      edited={draft !== null && draft !== content}
      onClose={closeDialog}
      footer={draft === null ? viewing : editing}
    >
      {draft === null ? (
        <div className="preview">
          <Content item={item} />
        </div>
      ) : (
        <textarea
          className="editor"
          aria-label="Content"
          autoFocus
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
      )}
    </Dialog>
  );
}
