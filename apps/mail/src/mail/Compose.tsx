import {
  Button,
  Dialog,
  Field,
  newId,
  pickFiles,
  SafeHtml,
  toast,
  toastError,
  uploadFile,
  useUnsavedWork,
} from "@apps/shared";
import { Paperclip, Send } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { fileLetter, parseRecipients, recipientError, startLetter } from "../model/compose";
import type { Attachment, ComposeState } from "../model/types";
import { assign, update, useAppState } from "../state/store";
import { IMPORTANCE, Problem, Select, useForm } from "../ui/forms";
import { Recipients } from "../ui/Recipients";
import { RichText } from "../ui/RichText";
import { Attachments } from "./Attachments";

const TITLES = { new: "New message", reply: "Reply", replyAll: "Reply all", forward: "Forward" };
const close = () => assign({ composeState: null });

export function Compose({ compose }: { compose: ComposeState }) {
  const state = useAppState();
  const { initial, values, set, bind } = useForm(() => startLetter(state, compose));
  const [attachments, setAttachments] = useState(initial.attachments);
  const [uploads, setUploads] = useState(0);
  const [problem, setProblem] = useState("");
  const [leaving, setLeaving] = useState(false);
  const edited = values !== initial || attachments !== initial.attachments;
  useUnsavedWork(edited, () => setLeaving(true));

  function file(isDraft: boolean) {
    update((draft) =>
      fileLetter(
        draft,
        { ...values, attachments },
        { id: newId("msg-"), now: new Date(), isDraft },
      ),
    );
    toast(isDraft ? "Saved to Drafts" : "Message sent");
  }

  function send() {
    const lines = [values.to, values.cc, values.bcc];
    const error = lines.some((line) => parseRecipients(state, line).length > 0)
      ? recipientError(state, ...lines)
      : "Add at least one recipient.";
    if (error) setProblem(error);
    else if (uploads === 0) file(false);
  }

  async function attach() {
    for (const picked of await pickFiles()) {
      setUploads((count) => count + 1);
      try {
        const { url, size, content_type } = await uploadFile(picked);
        const added: Attachment = {
          id: newId("att-"),
          name: picked.name,
          contentType: content_type,
          size,
          isInline: false,
          url,
        };
        setAttachments((list) => [...list, added]);
      } catch (error) {
        toastError(`${picked.name} could not be attached`, error);
      }
      setUploads((count) => count - 1);
    }
  }

  // Captured, since the editor would take Ctrl+Enter for a line break.
  function onKeyDownCapture(event: KeyboardEvent) {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    send();
  }

  const footer = (
    <>
      <Button variant="primary" icon={Send} disabled={uploads > 0} onClick={send}>
        Send
      </Button>
      <Button icon={Paperclip} onClick={attach}>
        {uploads > 0 ? "Attaching…" : "Attach files"}
      </Button>
      <div className="grow">
        <Problem>{problem}</Problem>
      </div>
      <Button disabled={uploads > 0} onClick={() => file(true)}>
        Save draft
      </Button>
      <Button onClick={close}>Discard</Button>
    </>
  );
  return (
    <Dialog
      title={compose.draftId ? "Edit draft" : (TITLES[compose.mode] ?? TITLES.new)}
      width={800}
      footer={footer}
      onClose={() => (edited ? setLeaving(true) : close())}
    >
      <div className="compose" onKeyDownCapture={onKeyDownCapture}>
        <div className="address-lines">
          <Recipients label="To" value={values.to} onChange={(to) => set({ to })} />
          <Recipients label="Cc" value={values.cc} onChange={(cc) => set({ cc })} />
          <Recipients label="Bcc" value={values.bcc} onChange={(bcc) => set({ bcc })} />
        </div>
        <div className="subject-line">
          <Field label="Subject">
            <input {...bind("subject")} />
          </Field>
          <Select label="Importance" options={IMPORTANCE} {...bind("importance")} />
        </div>
        <Attachments
          files={attachments}
          onRemove={(gone) => setAttachments(attachments.filter((other) => other !== gone))}
        />
        <RichText
          label="Message body"
          html={initial.html}
          focused={compose.mode.startsWith("reply")}
          onChange={(html) => set({ html })}
        >
          {values.signature && (
            <div className="row">
              <SafeHtml className="grow" html={values.signature} />
              <Button variant="ghost" className="muted" onClick={() => set({ signature: "" })}>
                Remove signature
              </Button>
            </div>
          )}
          {values.forwarded && <SafeHtml html={values.forwarded} />}
        </RichText>
      </div>
      {leaving && (
        <Dialog
          title="Keep this message?"
          onClose={() => setLeaving(false)}
          footer={
            <>
              <Button onClick={() => setLeaving(false)}>Keep writing</Button>
              <Button onClick={close}>Discard</Button>
              <Button variant="primary" onClick={() => file(true)}>
                Save draft
              </Button>
            </>
          }
        >
          What you wrote has not been sent or saved.
        </Dialog>
      )}
    </Dialog>
  );
}
