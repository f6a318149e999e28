import { COLORS } from "./palette";
import type { CellValue } from "./types";

/** An item's name, then its value in each of the board's columns. */
type Row = [name: string, ...values: CellValue[]];

interface DemoBoard {
  name: string;
  description: string;
  workspaceId: string;
  isFavorite: boolean;
  hasKanban: boolean;
  groups: { title: string; color: string; isCollapsed?: boolean; rows: Row[] }[];
}

const by = (...numbers: number[]) => numbers.map((number) => `user-${number}`);
const span = (start: string, end: string) => ({ start, end });

export const demoBoards = (): DemoBoard[] => [
  {
    name: "Product Roadmap",
    description: "What we are building for the bike-share launch, who owns it and what it costs",
    workspaceId: "ws-1",
    isFavorite: true,
    hasKanban: true,
    groups: [
      {
        title: "Winter release",
        color: COLORS.blue,
        rows: [
          ["Station finder map", by(2), 1, 1, "2027-01-22", span("2027-01-04", "2027-01-22"), 8400],
          [
            "Monthly pass billing",
            by(3, 1),
            1,
            0,
            "2027-02-05",
            span("2027-01-11", "2027-02-05"),
            14500,
          ],
          [
            "Rider interviews",
            by(1, 4),
            3,
            2,
            "2027-02-12",
            span("2027-02-01", "2027-02-12"),
            2600,
          ],
          [
            "Dock firmware rollout",
            by(3),
            2,
            0,
            "2027-01-15",
            span("2027-01-06", "2027-01-15"),
            9800,
          ],
        ],
      },
      {
        title: "Spring release",
        color: COLORS.green,
        rows: [
          [
            "Cargo bike reservations",
            by(5),
            3,
            1,
            "2027-04-23",
            span("2027-04-01", "2027-04-23"),
            18000,
          ],
          [
            "Fleet health reports",
            by(2, 5),
            3,
            2,
            "2027-05-14",
            span("2027-04-19", "2027-05-14"),
            7200,
          ],
          ["Faster unlock by QR code", by(4), 3, 3, "2027-05-28", null, 3900],
        ],
      },
      {
        title: "Shipped",
        color: COLORS.violet,
        isCollapsed: true,
        rows: [
          [
            "Ride history export",
            by(5),
            0,
            2,
            "2026-11-13",
            span("2026-11-02", "2026-11-13"),
            3100,
          ],
          [
            "Station signage kit",
            by(4),
            0,
            3,
            "2026-11-27",
            span("2026-11-09", "2026-11-27"),
            5400,
          ],
        ],
      },
    ],
  },
  {
    name: "App Sprints",
    description: "Two-week sprints of the rider app team",
    workspaceId: "ws-1",
    isFavorite: false,
    hasKanban: true,
    groups: [
      {
        title: "Sprint 31",
        color: COLORS.amber,
        rows: [
          ["Resume a paused ride", by(2), 0, 0, "2027-01-06", "Released in 4.2.1"],
          ["Battery level on the map", by(1), 1, 2, "2027-01-12", "Icons are in the design file"],
          ["Offline station cache", by(5), 2, 1, "2027-01-13", "Needs the new tile format"],
          ["Cover refunds with tests", by(3), 3, 2, "2027-01-15", ""],
        ],
      },
      {
        title: "Sprint 32",
        color: COLORS.blue,
        rows: [
          ["Share a ride summary", by(4), 4, 3, "2027-01-26", "Image and link"],
          ["Report a damaged bike", by(1, 2), 4, 1, "2027-01-29", "Photo is optional"],
        ],
      },
    ],
  },
  {
    name: "Defects",
    description: "Problems reported by riders, support and the workshop",
    workspaceId: "ws-1",
    isFavorite: false,
    hasKanban: false,
    groups: [
      {
        title: "To fix",
        color: COLORS.red,
        rows: [
          ["Map pins overlap downtown", by(2), 3, 2, "At the two widest zoom levels", "Frontend"],
          ["Receipts are sent twice", by(3), 1, 0, "When a payment is retried", "API"],
          ["Ride timer stops in tunnels", by(5), 2, 1, "Only with battery saver on", "Mobile"],
        ],
      },
      {
        title: "Closed",
        color: COLORS.green,
        rows: [
          ["Dock counts lag by an hour", by(3), 0, 1, "A replica had fallen behind", "Database"],
          ["Help page prints badly", by(4), 4, 3, "The page is being replaced", "Frontend"],
        ],
      },
    ],
  },
  {
    name: "Editorial Plan",
    description: "Stories, posts and mailings for the launch",
    workspaceId: "ws-2",
    isFavorite: true,
    hasKanban: false,
    groups: [
      {
        title: "Before launch",
        color: COLORS.pink,
        rows: [
          ["How we pick station sites", by(4), 0, "2026-12-10", ["tag-blog"], "Behind the scenes"],
          ["Winter riding tips", by(6), 1, "2027-01-14", ["tag-social", "tag-blog"], "Safety"],
          ["A day in the workshop", by(5), 2, "2027-01-27", ["tag-video"], "People"],
        ],
      },
      {
        title: "Launch month",
        color: COLORS.teal,
        rows: [
          ["Welcome mail for members", by(1), 2, "2027-03-02", ["tag-email"], "Onboarding"],
          ["Opening day press kit", by(4, 6), 3, "2027-03-09", ["tag-pr"], "Launch"],
        ],
      },
    ],
  },
];
