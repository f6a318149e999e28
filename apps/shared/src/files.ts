/** `url` if loading it stays on this origin, else undefined: the apps make no outside request. */
export function localUrl(url: unknown): string | undefined {
  if (typeof url !== "string" || !url.trim()) return undefined;
  if (/^(data|blob):/i.test(url)) return url;
  try {
    const { host } = new URL(url, window.location.href);
    return host === window.location.host ? url : undefined;
  } catch {
    return undefined;
  }
}

/** Opens the system's file chooser. Resolves to no files if it is cancelled. */
export function pickFiles({ accept = "", multiple = true } = {}): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple });
  // An input outside the document can be collected while its chooser is still open.
  input.hidden = true;
  document.body.append(input);
  return new Promise((resolve) => {
    const finish = () => {
      resolve([...(input.files ?? [])]);
      input.remove();
    };
    input.addEventListener("change", finish);
    input.addEventListener("cancel", finish);
    input.click();
  });
}

export async function fetchFile(url: string): Promise<Blob> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}

/** Saves text or a blob under `name`, as a browser download. */
export function download(name: string, content: Blob | string): void {
  // A text type would make the browser append ".txt" to the name.
  const blob = new Blob([content], { type: "application/octet-stream" });
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function formatBytes(bytes: number): string {
  const units = ["bytes", "KB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}
