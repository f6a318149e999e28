import clsx from "clsx";
import DOMPurify from "dompurify";
import { useMemo } from "react";
import { localUrl } from "../files";

DOMPurify.addHook("afterSanitizeAttributes", (node) => {
  if (!localUrl(node.getAttribute("src"))) node.removeAttribute("src");
  // A style can load an image too, and a backslash can spell "url" in disguise.
  if (/url\(|image-set\(|\\/i.test(node.getAttribute("style") ?? "")) node.removeAttribute("style");
  if (node.tagName === "A") {
    node.setAttribute("target", "_blank");
    node.setAttribute("rel", "noreferrer");
  }
});

/** `html` without scripts, forms, page-wide styles or anything that loads from outside. */
export function sanitize(html: string): string {
  return DOMPurify.sanitize(html, {
    USE_PROFILES: { html: true },
    FORBID_TAGS: ["style", "form", "input", "button", "select", "textarea"],
    FORBID_ATTR: ["srcset", "background", "poster", "class", "id"],
  });
}

export function htmlToText(html: string): string {
  const spaced = html.replace(/<(br|\/p|\/div|\/li|\/h\d|\/td)\b/gi, " $&");
  const { body } = new DOMParser().parseFromString(sanitize(spaced), "text/html");
  return (body.textContent ?? "").replace(/\s+/g, " ").trim();
}

export function SafeHtml({ html, className }: { html: string; className?: string }) {
  const inner = useMemo(() => ({ __html: sanitize(html) }), [html]);
  // biome-ignore lint/security/noDangerouslySetInnerHtml: sanitised on the line above
  return <div className={clsx("safe-html", className)} dangerouslySetInnerHTML={inner} />;
}
