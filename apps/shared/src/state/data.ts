// Helpers for normalising seeds. Free of React and the DOM, so that demo data can use them too.

export type Raw = Record<string, unknown>;

export function isObject(value: unknown): value is Raw {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function fits(value: unknown, fallback: unknown): boolean {
  if (value === undefined) return false;
  if (fallback === null) return true;
  if (Array.isArray(fallback)) return Array.isArray(value);
  if (isObject(fallback)) return isObject(value);
  return value !== null;
}

/**
 * `raw` with each missing field taken from `defaults`. Unknown fields are kept. A null stands for
 * a missing field unless the default is null too, as does a non-list where a list belongs.
 */
export function fill<T extends object>(raw: unknown, defaults: T): T {
  const filled: Raw = isObject(raw) ? { ...raw } : {};
  for (const [key, fallback] of Object.entries(defaults)) {
    if (!fits(filled[key], fallback)) filled[key] = fallback;
  }
  return filled as T;
}

/** Normalises each object of a list. */
export function mapList<T>(raw: unknown, each: (entry: Raw, index: number) => T): T[] {
  return Array.isArray(raw) ? raw.filter(isObject).map(each) : [];
}

/** Normalises each object of a map. */
export function mapRecord<T>(
  raw: unknown,
  each: (entry: Raw, key: string) => T,
): Record<string, T> {
  const entries = Object.entries(isObject(raw) ? raw : {});
  return Object.fromEntries(
    entries.flatMap(([key, entry]) => (isObject(entry) ? [[key, each(entry, key)]] : [])),
  );
}

/** Random, so that a new thing never takes the id of a deleted one and hides its removal. */
export function newId(prefix: string): string {
  const bytes = crypto.getRandomValues(new Uint8Array(5));
  return prefix + Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** `changes` laid over `base`, object by object. */
export function merge(base: unknown, changes: unknown): unknown {
  if (!isObject(base) || !isObject(changes)) return changes;
  const merged = Object.entries(changes).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

/**
 * A seed's list or map of records, which replaces the demo's unless it holds a fragment: a record
 * with a demo record's id and none of the `naming` fields. Then it is merged into the demo's by id.
 */
export function withDemo(given: unknown, demo: object, ...naming: string[]): unknown {
  if (!Array.isArray(given) && !isObject(given)) return demo;
  const byId = (records: object): Record<string, Raw> =>
    Array.isArray(records)
      ? Object.fromEntries(mapList(records, (record, at) => [record.id ?? `new ${at}`, record]))
      : mapRecord(records, (record) => record);
  const [known, seeded] = [byId(demo), byId(given)];
  const isFragment = ([id, record]: [string, Raw]) =>
    Object.hasOwn(known, id) && !naming.some((field) => field in record);
  if (!Object.entries(seeded).some(isFragment)) return given;
  const merged = merge(known, seeded) as Raw;
  return Array.isArray(demo) ? Object.values(merged) : merged;
}
