import "./styles/base.css";
import "./styles/controls.css";
import "./styles/overlays.css";
import { CloudOff } from "lucide-react";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { guardDoubleClicks } from "./doubleClicks";
import { guardStrayTyping } from "./hotkeys";
import { SessionRouter } from "./SessionRouter";
import { Questions } from "./ui/askFirst";
import { Button } from "./ui/Button";
import { EmptyState } from "./ui/EmptyState";
import { describeError, Toasts, toast } from "./ui/toast";
import { guardHistory } from "./unsavedWork";

/** Keys in a select's open list are its own: Escape must not close the dialog around it. */
function keepKeyInList(event: KeyboardEvent): void {
  if (event.target instanceof HTMLOptionElement) event.stopPropagation();
}

/** The space in "2:30 PM" would open the browser's picker, which then takes the rest of the keys. */
function ignoreSpaceInTimes(event: KeyboardEvent): void {
  const { key, target } = event;
  if (key === " " && target instanceof HTMLInputElement && /date|time/.test(target.type))
    event.preventDefault();
}

/** The browser's own bubble fades in and out by the wall clock, and covers the next field. */
function showRefusal(event: Event): void {
  const field = event.target as HTMLInputElement;
  event.preventDefault();
  toast(`${field.ariaLabel ?? field.labels?.[0]?.textContent}: ${field.validationMessage}`);
}

/** Loads the session's state, then renders the app. */
export async function mountApp(store: { load(): Promise<void> }, app: ReactNode): Promise<void> {
  window.addEventListener("keydown", keepKeyInList, true);
  window.addEventListener("keydown", ignoreSpaceInTimes, true);
  window.addEventListener("invalid", showRefusal, true);
  guardDoubleClicks();
  guardStrayTyping();
  guardHistory();
  const container = document.body.appendChild(document.createElement("div"));
  const root = createRoot(container, { onUncaughtError: fail });

  // Falling back to demo data here would save it over the seed.
  function fail(error: unknown): void {
    reportError(error);
    root.render(
      <EmptyState icon={CloudOff} title="Your data could not be shown" hint={describeError(error)}>
        <Button onClick={() => window.location.reload()}>Try again</Button>
      </EmptyState>,
    );
  }

  try {
    await store.load();
  } catch (error) {
    return fail(error);
  }
  root.render(
    <SessionRouter>
      <div id="app">{app}</div>
      <Questions />
      <Toasts />
    </SessionRouter>,
  );
}
