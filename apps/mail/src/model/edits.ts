import { isObject } from "@apps/shared/data";

export function toggled<T>(list: T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}

/** Sets fields on the record with this id, and leaves its other fields alone. */
export function edit<T extends { id: string }>(list: T[], id: string, fields: Partial<T>): void {
  const record = list.find((item) => item.id === id);
  if (record) Object.assign(record, fields);
}

export function remove<T extends { id: string }>(list: T[], id: string): void {
  const index = list.findIndex((item) => item.id === id);
  if (index >= 0) list.splice(index, 1);
}

/**
 * Writes only the fields on which a form's result differs from what it opened with. A form cannot
 * hold every seeded value exactly, and saving it must not change the ones that were left alone.
 */
export function applyEdits<T extends { id: string }, F extends object>(
  list: T[],
  id: string,
  before: F,
  after: F,
): void {
  const record = list.find((item) => item.id === id);
  for (const key of Object.keys(after)) {
    const value = after[key as keyof F];
    if (!record || JSON.stringify(value) === JSON.stringify(before[key as keyof F])) continue;
    const old = record[key as keyof T];
    Object.assign(record, {
      [key]: isObject(old) && isObject(value) ? { ...old, ...value } : value,
    });
  }
}
