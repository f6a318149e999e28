import { Button, DateInput, Field, FormDialog, newId, useKept } from "@apps/shared";
import { Plus } from "lucide-react";
import { dayKey, dayOf } from "../model/dates";
import { applyEdits } from "../model/edits";
import type { Task } from "../model/types";
import { update } from "../state/store";
import { CategoryPicker } from "../ui/Categories";
import { binder, IMPORTANCE, Select, useForm } from "../ui/forms";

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

const BLANK = formOf({ title: "", dueDate: null, importance: "normal", categories: [] });

interface FieldsProps {
  label: string;
  values: Form;
  set: (fields: Partial<Form>) => void;
}

function Fields({ label, values, set }: FieldsProps) {
  const bind = binder(values, set);
  return (
    <div className="task-fields">
      <Field label={label}>
        <input placeholder="What needs doing?" {...bind("title")} />
      </Field>
      <Field label="Due date">
        <DateInput value={values.due} onChange={(due) => set({ due })} />
      </Field>
      <Select label="Importance" options={IMPORTANCE} {...bind("importance")} />
    </div>
  );
}

export function NewTask({ onAdded }: { onAdded: (task: Task) => void }) {
  const [values, keep] = useKept("new task", BLANK);
  return (
    <form
      className="toolbar new-task"
      onSubmit={(event) => {
        event.preventDefault();
        const task = { id: newId("task-"), completed: false, ...fieldsOf(values) };
        update((state) => state.tasks.push(task));
        keep(BLANK);
        onAdded(task);
      }}
    >
      <Fields label="New task" values={values} set={(fields) => keep({ ...values, ...fields })} />
      <Button type="submit" variant="primary" icon={Plus} disabled={!values.title.trim()}>
        Add task
      </Button>
    </form>
  );
}

export function TaskEditor({ task, onClose }: { task: Task; onClose: () => void }) {
  const { initial, values, set, edited } = useForm(() => formOf(task));
  return (
    <FormDialog
      title="Edit task"
      width={720}
      submitLabel="Save"
      canSubmit={values.title.trim() !== ""}
      edited={edited}
      onClose={onClose}
      onSubmit={() =>
        update((state) => applyEdits(state.tasks, task.id, fieldsOf(initial), fieldsOf(values)))
      }
      footer={
        <CategoryPicker names={values.categories} onChange={(categories) => set({ categories })} />
      }
    >
      <Fields label="Title" values={values} set={set} />
    </FormDialog>
  );
}
