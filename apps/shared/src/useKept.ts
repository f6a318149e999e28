import { useState } from "react";

const kept = new Map<string, unknown>();

/** As `useState`, for typed work that must still be there when its form is shown again. */
export function useKept<T>(key: string, blank: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => (kept.has(key) ? (kept.get(key) as T) : blank));
  function keep(next: T): void {
    kept.set(key, next);
    setValue(next);
  }
  return [value, keep];
}
