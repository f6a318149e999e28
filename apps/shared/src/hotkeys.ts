import { useEffect } from "react";
import { toast } from "./ui/toast";

const TAKES_KEYS =
  'input:not([type="checkbox"]), textarea, select, [contenteditable="true"], [role="dialog"], [role="menu"]';

const targetOf = ({ target }: Event) => (target instanceof Element ? target : document.body);

/**
 * Text typed after a click that missed its field must not run as shortcuts, nor its spaces press a
 * button. From its first letter that is no shortcut, characters do nothing until a click or Escape.
 */
export function guardStrayTyping(): void {
  let isStray = false;
  const isLooseCharacter = (event: KeyboardEvent) =>
    event.key.length === 1 &&
    !(event.ctrlKey || event.metaKey || event.altKey) &&
    !targetOf(event).closest(TAKES_KEYS);

  function hold(event: KeyboardEvent) {
    if (event.key === "Escape") isStray = false;
    if (!isStray || !isLooseCharacter(event)) return;
    event.preventDefault();
    event.stopPropagation();
    toast(
      "Nothing was typed: click a field first. Shortcuts rest until you click or press Escape.",
    );
  }

  window.addEventListener("pointerdown", () => (isStray = false), true);
  window.addEventListener("keydown", hold, true);
  // The window hears a key last, after any shortcut has taken it.
  window.addEventListener("keydown", (event) => {
    isStray ||= !event.defaultPrevented && isLooseCharacter(event) && /\p{L}/u.test(event.key);
  });
}

/**
 * Page-wide shortcuts by `KeyboardEvent.key`, with `mod+` for Ctrl or Command: `"/"`, `"mod+a"`.
 * They rest while the user types, and inside dialogs and menus.
 */
export function useHotkeys(keys: Record<string, (event: KeyboardEvent) => void>): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.defaultPrevented || event.altKey) return;
      const target = targetOf(event);
      if (target.closest(TAKES_KEYS)) return;
      if (["Enter", " "].includes(event.key) && target.closest("a, button, input")) return;
      const modified = event.ctrlKey || event.metaKey;
      const handler = keys[modified ? `mod+${event.key.toLowerCase()}` : event.key];
      if (!handler) return;
      event.preventDefault();
      handler(event);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [keys]);
}
