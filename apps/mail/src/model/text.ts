import type { Address, Body } from "./types";

export const PALETTE = [
  "#2563A8",
  "#1F7A4D",
  "#B85C0A",
  "#7A4FB5",
  "#C2353F",
  "#9A7400",
  "#0F7580",
];

export function colorFor(name: string): string {
  const sum = [...name].reduce((total, letter) => total + (letter.codePointAt(0) ?? 0), 0);
  return PALETTE[sum % PALETTE.length] as string;
}

export function initialsOf(name: string): string {
  const letters = name.match(/(?<=^|\s)[\p{L}\p{N}]/gu) ?? [];
  return (letters.length > 1 ? `${letters[0]}${letters.at(-1)}` : letters.join("")).toUpperCase();
}

export function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export function textToHtml(text: string): string {
  const paragraphs = text.split(/(?:\r?\n){2,}/);
  return paragraphs
    .map((lines) => `<p>${escapeHtml(lines).replace(/\r?\n/g, "<br>")}</p>`)
    .join("");
}

export const looksLikeHtml = (text: string): boolean =>
  /<\/[a-z]\w*>|<(br|img|hr|p)\b[^>@]*>/i.test(text);

/** Seeds label plain text as HTML often enough that its line breaks are worth keeping. */
export const asHtml = (text: string): string =>
  looksLikeHtml(text) || /&#?\w+;/.test(text) ? text : textToHtml(text);

const isPlain = (body: Body): boolean => body.contentType.toLowerCase() === "text";

export const bodyHtml = (body: Body): string =>
  isPlain(body) ? textToHtml(body.content) : asHtml(body.content);

const ENTITIES: Record<string, string> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  "#39": "'",
  nbsp: " ",
};

/** One line of text for previews and search. It is only ever shown as text, and needs no DOM. */
export function bodyText(body: Body): string {
  return bodyHtml(body)
    .replace(/<(script|style)\b[\s\S]*?<\/\1>/gi, "")
    .replace(/<\/?(b|i|u|s|a|em|strong|span|code)\b[^>]*>/gi, "")
    .replace(/<[^>]*>/g, " ")
    .replace(/&(#?\w+);/g, (whole, name: string) => ENTITIES[name] ?? whole)
    .replace(/\s+/g, " ")
    .trim();
}

/** A body as plain text, with a line for each of its own. */
export const bodyLines = (body: Body): string =>
  isPlain(body)
    ? body.content
    : bodyHtml(body)
        .split(/<br\b[^>]*>|<\/(?:p|div|li|tr|h\d)>/i)
        .map((content) => bodyText({ contentType: "html", content: `<p>${content}</p>` }))
        .filter(Boolean)
        .join("\n");

export const previewOf = (body: Body): string => [...bodyText(body)].slice(0, 255).join("");
export const nameOf = (address: Address): string => address.name || address.email;
export const sameText = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
export const isEmail = (text: string): boolean => /^[^\s@<>,;]+@[^\s@<>,;]+$/.test(text);

export const spelledOut = ({ name, email }: Address): string =>
  name && name !== email ? `${name} <${email}>` : email;

/** Reads `a@b.c` or `Name <a@b.c>`. */
export function parseAddress(text: string): Address {
  const [, name = "", email = text.trim()] = /^\s*"?(.*?)"?\s*<([^<>]+)>\s*$/.exec(text) ?? [];
  return { name: name || email, email };
}
