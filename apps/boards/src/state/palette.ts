import type { Column, Label } from "./types";

export const COLORS = {
  green: "#15935F",
  amber: "#D9820B",
  red: "#D63F52",
  blue: "#2F7DE1",
  violet: "#7A55D6",
  indigo: "#4B47B8",
  teal: "#0E8FA0",
  pink: "#CF3F8F",
  ink: "#34384A",
  grey: "#8D93A5",
};

export const GROUP_COLORS = Object.entries(COLORS).slice(0, 8);

export function labels(...entries: [text: string, color: string][]): Record<string, Label> {
  return Object.fromEntries(entries.map(([text, color], index) => [index, { text, color }]));
}

/** What a column of each type starts with, when it is added or seeded without settings. */
export function startingSettings(type: string): Column["settings"] {
  const { green, amber, red, grey } = COLORS;
  if (type === "status") {
    return {
      labels: labels(
        ["Done", green],
        ["Working on it", amber],
        ["Stuck", red],
        ["Not Started", grey],
      ),
    };
  }
  if (type === "numbers") return { unit: "", direction: "left" };
  return type === "dropdown" || type === "tags" ? { options: [] } : {};
}

const WIDTHS: Record<string, number> = {
  people: 84,
  date: 108,
  timeline: 150,
  numbers: 96,
  text: 240,
  tags: 170,
};

export const startingWidth = (type: string): number => WIDTHS[type] ?? 122;

/** White or dark text, whichever can be read on a seeded background colour. */
export function paint(background: string): { background: string; color: string } {
  const [red = 0, green = 0, blue = 0] = (/^#(..)(..)(..)$/.exec(background) ?? [])
    .slice(1)
    .map((hex) => Number.parseInt(hex, 16));
  return { background, color: red * 0.3 + green * 0.59 + blue * 0.11 > 165 ? COLORS.ink : "#fff" };
}
