/** Elements are built from nodes and strings, never from markup, so a state's text stays text. */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties a string is the class
 * @param {...Child} children
 */
export function element(tag, properties, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, typeof properties === "string" ? { className: properties } : properties);
  fill(node, ...children);
  return node;
}

/**
 * Replace the children. A control that had the focus hands it to its successor.
 * @param {HTMLElement} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && identity(document.activeElement);
  parent.replaceChildren(...children.flatMap((child) => child || []));
  if (!focused) return;
  const controls = /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll("a, button"));
  [...controls].find((control) => identity(control) === focused)?.focus({ preventScroll: true });
}

/** @param {Element | null} control */
function identity(control) {
  return control?.getAttribute("href") ?? control?.textContent;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
