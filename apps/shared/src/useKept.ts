import { useState } from "react";
import { holdWork, releaseWork } from "./unsavedWork";

const kept = new Map<string, unknown>();

/** As `useState`, for typed work that must still be there when its form is shown again. */
export function useKept<T>(key: string, blank: T, { isWork = true } = {}): [T, (value: T) => void] {
  const [value, setValue] = useState(() => (kept.has(key) ? (kept.get(key) as T) : blank));
  function keep(next: T): void {
    kept.set(key, next);
    if (isWork && JSON.stringify(next) !== JSON.stringify(blank)) holdWork(key);
    else releaseWork(key);
    setValue(next);
  }
  return [value, keep];
}
