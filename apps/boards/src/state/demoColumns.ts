import { COLORS, labels, startingSettings, startingWidth } from "./palette";
import type { Column } from "./types";

const { green, amber, red, blue, violet, indigo, pink, ink, grey } = COLORS;

const LEVELS: [string, string][] = [
  ["Critical", ink],
  ["High", indigo],
  ["Medium", violet],
  ["Low", blue],
];
const priority = () => ({ labels: labels(...LEVELS, ["", grey]) });

function column(
  id: string,
  title: string,
  type: string,
  settings = startingSettings(type),
): Column {
  return { id, title, type, width: startingWidth(type), settings };
}

/** The columns of each demo board, in display order. */
export const demoColumns = (): Column[][] => [
  [
    column("col-person-1", "Owner", "people"),
    column("col-status-1", "Status", "status"),
    column("col-priority-1", "Priority", "status", priority()),
    column("col-date-1", "Due Date", "date"),
    column("col-timeline-1", "Timeline", "timeline"),
    column("col-numbers-1", "Budget", "numbers", { unit: "$", direction: "left" }),
  ],
  [
    column("col-person-2", "Assignee", "people"),
    column("col-status-2", "Status", "status", {
      labels: labels(
        ["Done", green],
        ["In Progress", amber],
        ["Stuck", red],
        ["Ready", blue],
        ["Backlog", grey],
      ),
    }),
    column("col-priority-2", "Priority", "status", priority()),
    column("col-date-2", "Due Date", "date"),
    column("col-text-1", "Notes", "text"),
  ],
  [
    column("col-person-3", "Assignee", "people"),
    column("col-status-3", "Status", "status", {
      labels: labels(
        ["Fixed", green],
        ["In Progress", amber],
        ["Blocked", red],
        ["Open", blue],
        ["Won't Fix", grey],
      ),
    }),
    column("col-priority-3", "Severity", "status", { labels: labels(...LEVELS) }),
    column("col-text-2", "Description", "text"),
    column("col-dropdown-1", "Component", "dropdown", {
      options: ["Frontend", "Backend", "API", "Database", "DevOps", "Mobile"],
    }),
  ],
  [
    column("col-person-4", "Author", "people"),
    column("col-status-4", "Status", "status", {
      labels: labels(["Published", green], ["In Review", amber], ["Writing", blue], ["Idea", grey]),
    }),
    column("col-date-3", "Publish Date", "date"),
    column("col-tags-1", "Tags", "tags", {
      options: [
        { id: "tag-blog", name: "Blog", color: blue },
        { id: "tag-social", name: "Social", color: pink },
        { id: "tag-email", name: "Email", color: green },
        { id: "tag-video", name: "Video", color: amber },
        { id: "tag-pr", name: "PR", color: violet },
      ],
    }),
    column("col-text-3", "Topic", "text"),
  ],
];
