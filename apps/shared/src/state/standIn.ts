// Under the name of the app that it stands in for, an app's demo data takes the names in that
// app's published schema: a task with a partial seed speaks of people and places by them.

type Names = Record<string, string>;

/** The hub sets this before the app's script runs. */
const isStandIn = Reflect.get(globalThis, "cuaStandIn") === true;

const firstName = (name: string): string => name.split(" ")[0] ?? name;
const literal = (text: string): string => text.replace(/[^\w ]/g, "\\$&");

/**
 * Gives a function that copies demo data, with each of our names replaced wherever a text has it
 * as whole words. People are also known by their first names.
 */
export function renaming(people: Names, others: Names): <T>(demo: T) => T {
  if (!isStandIn) return (demo) => demo;
  const firsts = Object.entries(people).map((pair) => pair.map(firstName));
  const names: Names = { ...Object.fromEntries(firsts), ...people, ...others };
  const longestFirst = Object.keys(names).sort((one, other) => other.length - one.length);
  const pattern = new RegExp(`(?<!\\w)(?:${longestFirst.map(literal).join("|")})(?!\\w)`, "g");
  const rename = (_: string, value: unknown) =>
    typeof value === "string" ? value.replace(pattern, (ours) => names[ours] ?? ours) : value;
  return (demo) => JSON.parse(JSON.stringify(demo), rename);
}
