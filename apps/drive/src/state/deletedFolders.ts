// Deleting a folder may change nothing in the state but its own record. So the state cannot say
// whether a colleague's item lies in a deleted folder, or in one that was never shared.
const KEY = "deleted folders";

const ids = new Set<string>(JSON.parse(localStorage.getItem(KEY) ?? "[]"));

export const wasDeleted = (id: string): boolean => ids.has(id);

export function noteDeleted(folderIds: string[]): void {
  for (const id of folderIds) ids.add(id);
  localStorage.setItem(KEY, JSON.stringify([...ids]));
}
