import type { ItemType } from "./types";

const EXTENSIONS: Partial<Record<ItemType, string>> = {
  image: "png jpg jpeg gif webp svg bmp avif heic",
  pdf: "pdf",
  doc: "doc docx odt rtf",
  spreadsheet: "csv tsv xls xlsx ods",
  presentation: "ppt pptx odp key",
  video: "mp4 webm mov mkv avi",
  audio: "mp3 wav ogg m4a flac",
  text: "txt md log",
  code: "py js jsx ts tsx json html css xml yaml yml toml sh sql c cpp java go rs",
  archive: "zip tar gz tgz bz2 xz 7z rar",
};

/** A file's type by its extension, else by its MIME type. */
export function typeOfFile(name: string, mimeType = ""): ItemType {
  const extension = /\.(\w+)$/.exec(name.toLowerCase())?.[1] ?? "";
  const known = Object.entries(EXTENSIONS).find(([, list]) => list.split(" ").includes(extension));
  return (known?.[0] ?? /^(image|video|audio|text)\//.exec(mimeType)?.[1] ?? "unknown") as ItemType;
}

/** The types that the app can create and edit, with the MIME types that rewards expect of them. */
export const CREATABLE = {
  doc: "application/vnd.google-apps.document",
  spreadsheet: "application/vnd.google-apps.spreadsheet",
  presentation: "application/vnd.google-apps.presentation",
  form: "application/vnd.google-apps.form",
  text: "text/plain",
} as const;
