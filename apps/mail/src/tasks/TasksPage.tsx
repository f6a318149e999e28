import { askFirst, Button, EmptyState, IconButton, Menu, matches } from "@apps/shared";
import clsx from "clsx";
import { endOfToday, startOfToday } from "date-fns";
import {
  ArrowDownUp,
  CalendarDays,
  CircleCheckBig,
  ListTodo,
  Star,
  Sun,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import { dayOf, shortDay } from "../model/dates";
import { edit, remove } from "../model/edits";
import { IMPORTANCE_RANK } from "../model/listing";
import type { Task } from "../model/types";
import { Header } from "../shell/Header";
import { update, useAppState } from "../state/store";
import { CategoryChips } from "../ui/Categories";
import { SideItem } from "../ui/SideItem";
import { NewTask, TaskEditor } from "./TaskForm";

const dueTime = (task: Task): number =>
  task.dueDate ? +dayOf(task.dueDate) : Number.MAX_SAFE_INTEGER;

const LISTS = {
  "All tasks": { icon: ListTodo, holds: () => true },
  "Due by today": { icon: Sun, holds: (task: Task) => dueTime(task) <= +endOfToday() },
  Important: { icon: Star, holds: (task: Task) => task.importance === "high" },
  Completed: { icon: CircleCheckBig, holds: (task: Task) => task.completed },
};
type List = keyof typeof LISTS;

const SORTS = {
  "Date added": () => 0,
  "Due date": (a: Task, b: Task) => dueTime(a) - dueTime(b),
  Importance: (a: Task, b: Task) => IMPORTANCE_RANK[a.importance] - IMPORTANCE_RANK[b.importance],
  Title: (a: Task, b: Task) => a.title.localeCompare(b.title),
};
type Sort = keyof typeof SORTS;

export function TasksPage() {
  const { tasks } = useAppState();
  const [query, setQuery] = useState("");
  const [list, setList] = useState<List>("All tasks");
  const [sort, setSort] = useState<Sort>("Date added");
  const [edited, setEdited] = useState<Task | null>(null);
  const shown = tasks
    .filter((task) => LISTS[list].holds(task) && matches(query, task.title, ...task.categories))
    .sort(SORTS[sort]);
  const groups = {
    "To do": shown.filter((task) => !task.completed),
    Done: shown.filter((task) => task.completed),
  };
  const sorts = (Object.keys(SORTS) as Sort[]).map((label) => ({
    label,
    checked: label === sort,
    onSelect: () => setSort(label),
  }));

  function reveal(task: Task) {
    setQuery("");
    if (!LISTS[list].holds(task)) setList("All tasks");
  }

  return (
    <>
      <Header title="Tasks" query={query} onSearch={setQuery} />
      <div className="page tall">
        <aside className="sidebar">
          <nav aria-label="Task lists">
            <h2>Lists</h2>
            {(Object.keys(LISTS) as List[]).map((name) => (
              <SideItem
                key={name}
                label={name}
                icon={LISTS[name].icon}
                count={
                  tasks.filter(
                    (task) => LISTS[name].holds(task) && task.completed === (name === "Completed"),
                  ).length
                }
                current={name === list}
                onSelect={() => setList(name)}
              />
            ))}
          </nav>
        </aside>
        <main className="card grow">
          <div className="list-head">
            <h2 className="grow">{list}</h2>
            <Menu items={sorts} align="end">
              <Button variant="ghost" className="muted" icon={ArrowDownUp}>
                Sort
              </Button>
            </Menu>
          </div>
          <NewTask onAdded={reveal} />
          <div className="tasks">
            {shown.length === 0 && <EmptyState icon={CircleCheckBig} title="No tasks here" />}
            {Object.entries(groups).map(
              ([title, group]) =>
                group.length > 0 && (
                  <section key={title}>
                    <h3>
                      {title} ({group.length})
                    </h3>
                    <ul aria-label={title}>
                      {group.map((task) => (
                        <TaskRow key={task.id} task={task} onEdit={() => setEdited(task)} />
                      ))}
                    </ul>
                  </section>
                ),
            )}
          </div>
        </main>
      </div>
      {edited && <TaskEditor task={edited} onClose={() => setEdited(null)} />}
    </>
  );
}

function TaskRow({ task, onEdit }: { task: Task; onEdit: () => void }) {
  const { id, title, completed, dueDate, importance } = task;
  const change = (fields: Partial<Task>) => update((state) => edit(state.tasks, id, fields));
  const overdue = !completed && dueTime(task) < +startOfToday();

  const erase = () =>
    askFirst({
      title: "Delete task",
      text: `“${title}” will be deleted.`,
      onSubmit: () => update((state) => remove(state.tasks, id)),
    });

  return (
    <li data-row="task" className={clsx("task", completed && "done")}>
      <input
        type="checkbox"
        aria-label={`Complete ${title}`}
        checked={completed}
        onChange={() => change({ completed: !completed })}
      />
      <button type="button" className="row grow" title="Edit task" onClick={onEdit}>
        <span className="truncate task-title">{title || "(No title)"}</span>
        <CategoryChips names={task.categories} />
        {importance === "low" && <span className="chip">Low importance</span>}
      </button>
      {dueDate && (
        <span className={clsx("row due", overdue ? "alarm" : "muted")}>
          <CalendarDays size={14} />
          {overdue && "Overdue, "}
          {shortDay(dayOf(dueDate))}
        </span>
      )}
      <IconButton
        label={`Mark ${title} as important`}
        icon={Star}
        size={16}
        aria-pressed={importance === "high"}
        onClick={() => change({ importance: importance === "high" ? "normal" : "high" })}
      />
      <IconButton label={`Delete ${title}`} icon={Trash2} size={16} onClick={erase} />
    </li>
  );
}
