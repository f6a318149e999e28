import {
  Button,
  Dialog,
  download,
  EmptyState,
  fetchFile,
  formatBytes,
  IconButton,
  localUrl,
  toastError,
} from "@apps/shared";
import { madeFile } from "@apps/shared/madeFile";
import { Download, FileText, X } from "lucide-react";
import { useEffect, useState } from "react";
import type { Attachment } from "../model/types";

async function save({ name, url, content }: Attachment): Promise<void> {
  const source = localUrl(url);
  try {
    download(
      name,
      source ? await fetchFile(source) : new Blob([madeFile(name, content ?? name).slice()]),
    );
  } catch (error) {
    toastError(`${name} could not be downloaded`, error);
  }
}

export function Attachments({
  files,
  onRemove,
}: {
  files: Attachment[];
  onRemove?: (file: Attachment) => void;
}) {
  const [previewed, setPreviewed] = useState<Attachment | null>(null);
  if (files.length === 0) return null;
  return (
    <ul className="attachments" aria-label="Attachments">
      {files.map((file) => (
        <li key={file.id} data-row={onRemove ? "attached file" : "attachment"}>
          <button
            type="button"
            className="row grow"
            title={`Preview ${file.name}`}
            onClick={() => setPreviewed(file)}
          >
            <FileText size={20} className="accent" />
            <span className="truncate">{file.name}</span>
            <small className="muted">{formatBytes(file.size)}</small>
          </button>
          {onRemove ? (
            <IconButton
              label={`Remove ${file.name}`}
              icon={X}
              size={16}
              onClick={() => onRemove(file)}
            />
          ) : (
            <IconButton
              label={`Download ${file.name}`}
              icon={Download}
              size={16}
              onClick={() => save(file)}
            />
          )}
        </li>
      ))}
      {previewed && (
        <Dialog
          title={previewed.name}
          width={680}
          onClose={() => setPreviewed(null)}
          footer={
            <Button icon={Download} onClick={() => save(previewed)}>
              Download
            </Button>
          }
        >
          <Preview file={previewed} />
        </Dialog>
      )}
    </ul>
  );
}

function Preview({ file }: { file: Attachment }) {
  const source = localUrl(file.url);
  const isText = /^text\/|\/json$/.test(file.contentType);
  const [text, setText] = useState(source ? undefined : file.content);

  useEffect(() => {
    if (!source || !isText) return;
    fetchFile(source)
      .then((blob) => blob.text())
      .then(setText, (error) => toastError("The file could not be read", error));
  }, [source, isText]);

  if (source && file.contentType.startsWith("image/"))
    return <img className="file-preview" src={source} alt={file.name} />;
  if (text !== undefined) return <pre className="file-preview">{String(text)}</pre>;
  return <EmptyState icon={FileText} title="No preview" hint="Download the file to open it." />;
}
