import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton } from "./Button";

interface Toast {
  message: string;
  action?: { label: string; onSelect: () => void };
}

/** What menus and popovers keep clear of: the window's edges, and the status bar at the bottom. */
export const SCREEN_MARGIN = { top: 8, right: 8, bottom: 38, left: 8 };

const SHOWN_MS = 6000;
let show: (toast: Toast) => void = () => {};

/** Shows a short message in place of the one before, with an optional button such as Undo. */
export function toast(message: string, action?: Toast["action"]): void {
  show({ message, action });
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toastError(what: string, error: unknown): void {
  toast(`${what}: ${describeError(error)}`);
}

/** The status bar. It is always there, so that a message neither covers a control nor moves one. */
export function Toasts() {
  const [current, setCurrent] = useState<Toast | null>(null);

  useEffect(() => {
    show = setCurrent;
    if (!current) return;
    const timer = setTimeout(() => setCurrent(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [current]);

  function act() {
    setCurrent(null);
    current?.action?.onSelect();
  }

  return (
    <div className="status-bar" role="status" aria-live="polite">
      {current && (
        <div className="toast">
          <span className="truncate">{current.message}</span>
          {current.action && (
            <button type="button" className="toast-action" onClick={act}>
              {current.action.label}
            </button>
          )}
          <IconButton label="Dismiss" icon={X} size={16} onClick={() => setCurrent(null)} />
        </div>
      )}
    </div>
  );
}
