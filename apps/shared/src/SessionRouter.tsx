import { type ReactNode, useEffect, useMemo, useState } from "react";
import { createPath, type Navigator, parsePath, Router, type To } from "react-router";
import { sid } from "./state/api";

function createHref(to: To): string {
  const path = typeof to === "string" ? parsePath(to) : to;
  const search = new URLSearchParams(path.search);
  if (sid) search.set("sid", sid);
  return createPath({ ...path, search: search.toString() });
}

function currentLocation() {
  const { pathname, search, hash } = window.location;
  return { pathname, search, hash, state: window.history.state as unknown };
}

/** A browser router that keeps `?sid=` in every link and navigation. */
export function SessionRouter({ children }: { children: ReactNode }) {
  const [location, setLocation] = useState(currentLocation);

  useEffect(() => {
    const sync = () => setLocation(currentLocation());
    window.addEventListener("popstate", sync);
    return () => window.removeEventListener("popstate", sync);
  }, []);

  const navigator = useMemo<Navigator>(() => {
    const move = (method: "pushState" | "replaceState") => (to: To, state?: unknown) => {
      window.history[method](state ?? null, "", createHref(to));
      setLocation(currentLocation());
    };
    return {
      createHref,
      go: (delta) => window.history.go(delta),
      push: move("pushState"),
      replace: move("replaceState"),
    };
  }, []);

  return (
    <Router location={location} navigator={navigator}>
      {children}
    </Router>
  );
}
