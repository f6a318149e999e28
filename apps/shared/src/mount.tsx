import "./styles/base.css";
import "./styles/controls.css";
import "./styles/overlays.css";
import { CloudOff } from "lucide-react";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { SessionRouter } from "./SessionRouter";
import { Button } from "./ui/Button";
import { EmptyState } from "./ui/EmptyState";
import { describeError, Toasts } from "./ui/toast";

/** Loads the session's state, then renders the app. */
export async function mountApp(store: { load(): Promise<void> }, app: ReactNode): Promise<void> {
  const root = createRoot(document.body.appendChild(document.createElement("div")));
  try {
    await store.load();
  } catch (error) {
    // Falling back to demo data here would save it over the seed.
    root.render(
      <EmptyState icon={CloudOff} title="Your data could not be loaded" hint={describeError(error)}>
        <Button onClick={() => window.location.reload()}>Try again</Button>
      </EmptyState>,
    );
    return;
  }
  root.render(
    <SessionRouter>
      <div id="app">{app}</div>
      <Toasts />
    </SessionRouter>,
  );
}
