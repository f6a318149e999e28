import { useEffect, useState } from "react";
import { FormDialog } from "./Dialog";

interface Question {
  title: string;
  /** What will be lost. */
  text: string;
  submitLabel?: string;
  onSubmit: () => void;
}

let show: (question: Question) => void = () => {};

/** Asks before a change that cannot be undone. */
export const askFirst = (question: Question): void => show(question);

/** Holds the open question, so that it outlives the row or menu that asked it. */
export function Questions() {
  const [question, setQuestion] = useState<Question | null>(null);

  useEffect(() => {
    show = setQuestion;
    // After Back, the question would be about something that is no longer shown.
    const withdraw = () => setQuestion(null);
    window.addEventListener("popstate", withdraw);
    return () => window.removeEventListener("popstate", withdraw);
  }, []);

  if (!question) return null;
  const { text, submitLabel = "Delete", ...dialog } = question;
  return (
    <FormDialog {...dialog} danger submitLabel={submitLabel} onClose={() => setQuestion(null)}>
      <p>{text} This cannot be undone.</p>
    </FormDialog>
  );
}
