import { useEffect } from "react";

const TAKES_KEYS =
  'input:not([type="checkbox"]), textarea, select, [contenteditable="true"], [role="dialog"], [role="menu"]';

/**
 * Page-wide shortcuts by `KeyboardEvent.key`, with `mod+` for Ctrl or Command: `"/"`, `"mod+a"`.
 * They rest while the user types, and inside dialogs and menus.
 */
export function useHotkeys(keys: Record<string, (event: KeyboardEvent) => void>): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.defaultPrevented || event.altKey) return;
      const target = event.target instanceof Element ? event.target : document.body;
      if (target.closest(TAKES_KEYS)) return;
      if (["Enter", " "].includes(event.key) && target.closest("a, button, input")) return;
      const modified = event.ctrlKey || event.metaKey;
      const handler = keys[modified ? `mod+${event.key.toLowerCase()}` : event.key];
      if (!handler) return;
      event.preventDefault();
      handler(event);
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [keys]);
}
