// Rewriting the URLs that the app puts in its elements. It reads them back as it wrote them.

import { nativeGetAttribute, nativeSetAttribute, wrapMethod } from "./native.js";
import { asWritten, linkUrl, resourceUrl } from "./urls.js";

const URL_ATTRIBUTES = ["href", "src", "srcset", "poster", "action", "xlink:href", "style"];
const WITH_URLS = '[href],[src],[srcset],[poster],[action],[style*="url("]';
const LINK_ELEMENTS = ["a", "area", "form"];
const CSS_URL = /(url\(\s*)("[^"]*"|'[^']*'|[^"'\s()]+)/gi;

/**
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function rewritten(element, name, value) {
  // Nothing loads in a document that a sanitiser has made, and its markup may be saved.
  if (element.ownerDocument !== document) return value;
  if (name === "srcset") return value.replace(/(?<![^\s,])(https?:)?\/\S+/g, resourceUrl);
  if (name !== "style") {
    return LINK_ELEMENTS.includes(element.localName) ? linkUrl(value) : resourceUrl(value);
  }
  return value.replace(CSS_URL, (_, start, url) => {
    const quote = /^["']/.test(url) ? url[0] : "";
    return start + quote + resourceUrl(quote ? url.slice(1, -1) : url) + quote;
  });
}

/**
 * @param {Element} element
 * @param {string[]} names
 */
function rewriteInPlace(element, names) {
  for (const name of names) {
    const value = nativeGetAttribute.call(element, name);
    const wanted = value && rewritten(element, name, value);
    if (wanted && wanted !== value) nativeSetAttribute.call(element, name, wanted);
  }
}

/**
 * @param {{prototype: Element}} kind
 * @param {string} name
 */
function rewriteProperty({ prototype }, name) {
  const { get, set } = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
  Object.defineProperty(prototype, name, {
    get() {
      return asWritten(get?.call(this));
    },
    set(value) {
      set?.call(this, rewritten(this, name, `${value}`));
    },
  });
}

export function rewriteElements() {
  // The name and the value come last, with or without a namespace before them.
  for (const method of ["setAttribute", "setAttributeNS"]) {
    wrapMethod(Element.prototype, method, (original, element, args) => {
      const name = `${args.at(-2)}`.toLowerCase();
      if (URL_ATTRIBUTES.includes(name)) args.push(rewritten(element, name, `${args.pop()}`));
      return original.apply(element, args);
    });
  }
  wrapMethod(Element.prototype, "getAttribute", (original, element, [name]) => {
    const value = original.call(element, name);
    return value && URL_ATTRIBUTES.includes(name) ? asWritten(value) : value;
  });

  const loaders = [HTMLImageElement, HTMLScriptElement, HTMLIFrameElement, HTMLEmbedElement];
  for (const kind of [...loaders, HTMLMediaElement, HTMLSourceElement])
    rewriteProperty(kind, "src");
  for (const kind of [HTMLAnchorElement, HTMLAreaElement, HTMLLinkElement]) {
    rewriteProperty(kind, "href");
  }
  rewriteProperty(HTMLImageElement, "srcset");
  rewriteProperty(HTMLVideoElement, "poster");
  rewriteProperty(HTMLFormElement, "action");

  // Markup set as text and single style properties cannot be caught on their way in.
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      if (type === "attributes") rewriteInPlace(/** @type {Element} */ (target), ["style"]);
      for (const node of addedNodes) {
        if (!(node instanceof Element)) continue;
        for (const each of [node, ...node.querySelectorAll(WITH_URLS)]) {
          rewriteInPlace(each, URL_ATTRIBUTES);
        }
      }
    }
  });
  // Once the page itself is parsed: the hub has already rewritten that.
  const watched = { subtree: true, childList: true, attributeFilter: ["style"] };
  document.addEventListener("readystatechange", () => observer.observe(document, watched));
}
