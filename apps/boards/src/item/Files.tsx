import {
  askFirst,
  Button,
  download,
  EmptyState,
  fetchFile,
  formatBytes,
  IconButton,
  localUrl,
  newId,
  pickFiles,
  toastError,
  uploadFile,
} from "@apps/shared";
import { Download, File, Paperclip, Trash2 } from "lucide-react";
import { setFiles } from "../state/itemActions";
import { act } from "../state/store";
import type { Attachment, Item } from "../state/types";

async function attach(itemId: string): Promise<void> {
  for (const file of await pickFiles()) {
    try {
      const { url, size } = await uploadFile(file);
      act(setFiles, itemId, (files) => [
        ...files,
        { id: newId("file-"), name: file.name, size, url },
      ]);
    } catch (error) {
      toastError(`${file.name} was not attached`, error);
    }
  }
}

async function save({ name, url }: Attachment): Promise<void> {
  try {
    if (!localUrl(url)) throw new Error("it is not stored on this server");
    download(name, await fetchFile(url));
  } catch (error) {
    toastError(`${name} was not downloaded`, error);
  }
}

const askRemove = (itemId: string, { id, name }: Attachment) =>
  askFirst({
    title: "Remove this file?",
    text: `“${name}” will be removed from the item.`,
    submitLabel: "Remove",
    onSubmit: () => act(setFiles, itemId, (files) => files.filter((file) => file.id !== id)),
  });

export function Files({ item: { id, files = [] } }: { item: Item }) {
  return (
    <>
      <div>
        <Button icon={Paperclip} onClick={() => attach(id)}>
          Attach files
        </Button>
      </div>
      {files.length === 0 && <EmptyState icon={File} title="No files yet" />}
      {files.map((file) => (
        <div key={file.id} className="row activity" data-row="file">
          <File size={22} strokeWidth={1.5} />
          <span className="grow truncate">
            {file.name}
            <small>{formatBytes(file.size)}</small>
          </span>
          <IconButton label={`Download ${file.name}`} icon={Download} onClick={() => save(file)} />
          <IconButton
            label={`Remove ${file.name}`}
            icon={Trash2}
            onClick={() => askRemove(id, file)}
          />
        </div>
      ))}
    </>
  );
}
