// The `window` that the app's scripts see: its location hides the prefix.

import { navigate } from "./navigation.js";
import { base } from "./place.js";
import { innerPath } from "./urls.js";

function appLocation() {
  /** @param {"pathname" | "search" | "hash"} part @param {string} value */
  const changed = (part, value) =>
    navigate(Object.assign(new URL(location.href), { [part]: value }), "assign");
  const seen = {
    get origin() {
      return location.origin + base;
    },
    get pathname() {
      return innerPath(location) ?? location.pathname;
    },
    set pathname(value) {
      changed("pathname", `${base}/${`${value}`.replace(/^\//, "")}`);
    },
    get href() {
      return location.href;
    },
    set href(value) {
      navigate(value, "assign");
    },
    get search() {
      return location.search;
    },
    set search(value) {
      changed("search", value);
    },
    get hash() {
      return location.hash;
    },
    set hash(value) {
      // With no fragment at all, the URL would load as a new page.
      changed("hash", value || "#");
    },
    protocol: location.protocol,
    host: location.host,
    hostname: location.hostname,
    port: location.port,
    assign: (/** @type {unknown} */ url) => navigate(url, "assign"),
    replace: (/** @type {unknown} */ url) => navigate(url, "replace"),
    reload: () => location.reload(),
    toString: () => location.href,
  };
  return Object.setPrototypeOf(seen, Location.prototype);
}

export function replaceWindow() {
  const real = /** @type {any} */ (globalThis);
  const seenLocation = appLocation();
  const unwrapped = (/** @type {unknown} */ value) => (value === seenWindow ? real : value);

  // The browser's own methods refuse a proxy as `this`.
  /** @type {WeakMap<Function, Function>} */
  const methods = new WeakMap();
  /** @param {Function} method */
  const callable = (method) => {
    if (!methods.has(method)) {
      const isNative = !method.prototype && /\[native code\]/.test(Function.toString.call(method));
      /** @type {ProxyHandler<Function>} */
      const traps = { apply: (target, self, args) => Reflect.apply(target, unwrapped(self), args) };
      methods.set(method, isNative ? new Proxy(method, traps) : method);
    }
    return methods.get(method);
  };

  /** @type {any} */
  const seenWindow = new Proxy(real, {
    get(_, name) {
      if (name === "location") return seenLocation;
      const value = real[name];
      if (value === real) return seenWindow;
      return typeof value === "function" ? callable(value) : value;
    },
    set(_, name, value) {
      if (name !== "location") return Reflect.set(real, name, value);
      navigate(value, "assign");
      return true;
    },
  });

  // Nor do they take one as an event's `view`.
  for (const name of ["UIEvent", "MouseEvent", "PointerEvent", "KeyboardEvent", "DragEvent"]) {
    real[name] = new Proxy(real[name], {
      construct(target, [type, init], kind) {
        const options = init?.view === seenWindow ? { ...init, view: real } : init;
        return Reflect.construct(target, [type, options], kind);
      },
    });
  }

  // React Router finds its window here.
  Object.defineProperty(document, "defaultView", { get: () => seenWindow });
  Object.defineProperty(real, "__hub", { value: Object.freeze({ window: seenWindow }) });
}
