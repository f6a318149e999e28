// The browser's own functions, kept before the runtime and the app replace them.

export const nativeFetch = fetch.bind(globalThis);
export const nativeTimeout = setTimeout.bind(globalThis);
export const nativeClearTimeout = clearTimeout.bind(globalThis);
export const nativeOpenRequest = XMLHttpRequest.prototype.open;
export const nativeSendRequest = XMLHttpRequest.prototype.send;
export const nativeReplaceState = history.replaceState.bind(history);
export const nativeGetAttribute = Element.prototype.getAttribute;
export const nativeSetAttribute = Element.prototype.setAttribute;
export const elapsed = performance.now.bind(performance);

/**
 * Null where the browser's settings forbid it.
 * @param {"localStorage" | "sessionStorage"} name
 */
function storageNamed(name) {
  try {
    return globalThis[name];
  } catch {
    return null;
  }
}

export const nativeLocal = storageNamed("localStorage");
export const nativeSession = storageNamed("sessionStorage");

/**
 * Replace a method, keeping its name, length and properties.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} apply
 */
export function wrapMethod(owner, name, apply) {
  if (typeof owner[name] === "function") owner[name] = new Proxy(owner[name], { apply });
}
