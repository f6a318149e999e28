import { IconButton } from "@apps/shared";
import { X } from "lucide-react";
import { useAppState } from "../state/store";
import { clearUploads } from "../state/transfer";

const STATUS = { uploading: "Uploading", completed: "Uploaded", error: "Failed" };

export function Uploads() {
  const { uploadQueue } = useAppState();
  if (uploadQueue.length === 0) return null;
  return (
    <section className="uploads" aria-label="Uploads">
      <div className="row">
        <h3 className="grow">Uploads</h3>
        <IconButton label="Close uploads" icon={X} onClick={clearUploads} />
      </div>
      {uploadQueue.map(({ id, name, status }) => (
        <p key={id} className="row">
          <span className="grow truncate">{name}</span>
          <span className={status === "error" ? "problem" : "muted"}>
            {STATUS[status] ?? status}
          </span>
        </p>
      ))}
    </section>
  );
}
