import { Button, Field, FormDialog, newId } from "@apps/shared";
import { Plus } from "lucide-react";
import { dayKey, dayOf } from "../model/dates";
import { applyEdits } from "../model/edits";
import type { Task } from "../model/types";
import { update } from "../state/store";
import { CategoryPicker } from "../ui/Categories";
import { IMPORTANCE, Select, useForm } from "../ui/forms";

const formOf = ({ title, dueDate, importance, categories }: Omit<Task, "id" | "completed">) => ({
  title,
  importance,
  categories,
  due: dueDate ? dayKey(dayOf(dueDate)) : "",
});
type Form = ReturnType<typeof formOf>;

const fieldsOf = ({ title, due, importance, categories }: Form) => ({
  title: title.trim(),
  importance,
  categories,
  dueDate: due ? `${due}T00:00:00.000Z` : null,
});

function Fields({
  label,
  bind,
}: {
  label: string;
  bind: ReturnType<typeof useForm<Form>>["bind"];
}) {
  return (
    <div className="task-fields">
      <Field label={label}>
        <input placeholder="What needs doing?" {...bind("title")} />
      </Field>
      <Field label="Due date">
        <input type="date" max="9999-12-31" {...bind("due")} />
      </Field>
      <Select label="Importance" options={IMPORTANCE} {...bind("importance")} />
    </div>
  );
}

export function NewTask({ onAdded }: { onAdded: (task: Task) => void }) {
  const { initial, values, set, bind } = useForm(() =>
    formOf({ title: "", dueDate: null, importance: "normal", categories: [] }),
  );
  return (
    <form
      className="toolbar new-task"
      onSubmit={(event) => {
        event.preventDefault();
        const task = { id: newId("task-"), completed: false, ...fieldsOf(values) };
        update((state) => state.tasks.push(task));
        set(initial);
        onAdded(task);
      }}
    >
      <Fields label="New task" bind={bind} />
      <Button type="submit" variant="primary" icon={Plus} disabled={!values.title.trim()}>
        Add task
      </Button>
    </form>
  );
}

export function TaskEditor({ task, onClose }: { task: Task; onClose: () => void }) {
  const { initial, values, set, bind } = useForm(() => formOf(task));
  return (
    <FormDialog
      title="Edit task"
      width={720}
      submitLabel="Save"
      canSubmit={values.title.trim() !== ""}
      onClose={onClose}
      onSubmit={() =>
        update((state) => applyEdits(state.tasks, task.id, fieldsOf(initial), fieldsOf(values)))
      }
      footer={
        <CategoryPicker names={values.categories} onChange={(categories) => set({ categories })} />
      }
    >
      <Fields label="Title" bind={bind} />
    </FormDialog>
  );
}
