import { formatBytes } from "@apps/shared";
import { format } from "date-fns";
import {
  ClipboardList,
  File,
  FileArchive,
  FileCode,
  FileText,
  Film,
  Folder,
  Image,
  type LucideIcon,
  Music,
  NotebookText,
  Presentation,
  Sheet,
  TextAlignStart,
} from "lucide-react";
import { isFolder, timeOf } from "../state/select";
import type { Item, ItemType } from "../state/types";

export const KINDS: Record<ItemType, { label: string; icon: LucideIcon; color: string }> = {
  folder: { label: "Folder", icon: Folder, color: "#5f8f89" },
  doc: { label: "Document", icon: NotebookText, color: "#3563c9" },
  spreadsheet: { label: "Spreadsheet", icon: Sheet, color: "#23804d" },
  presentation: { label: "Presentation", icon: Presentation, color: "#c26a06" },
  form: { label: "Form", icon: ClipboardList, color: "#7b4bc4" },
  pdf: { label: "PDF", icon: FileText, color: "#c5322b" },
  image: { label: "Image", icon: Image, color: "#c2417f" },
  video: { label: "Video", icon: Film, color: "#b4432f" },
  audio: { label: "Audio", icon: Music, color: "#8347b9" },
  text: { label: "Text file", icon: TextAlignStart, color: "#5d6778" },
  code: { label: "Code", icon: FileCode, color: "#1c7590" },
  archive: { label: "Archive", icon: FileArchive, color: "#8a6d3b" },
  unknown: { label: "File", icon: File, color: "#5d6778" },
};

export const kindOf = (item: Item) => KINDS[item.type] ?? KINDS.unknown;

export function ItemIcon({ item, size = 20 }: { item: Item; size?: number }) {
  const { icon: Icon, color } = kindOf(item);
  if (!isFolder(item)) return <Icon size={size} color={color} strokeWidth={size > 30 ? 1.25 : 2} />;
  return <Icon size={size} color={item.color ?? color} fill={item.color ?? color} />;
}

export const formatDay = (time: number) => format(timeOf(time), "MMM d, yyyy");
export const formatTime = (time: number) => format(timeOf(time), "MMM d, yyyy, h:mm a");
export const formatSize = (item: Item) => (item.size > 0 ? formatBytes(item.size) : "—");

export function nameAll(items: Item[]): string {
  return items.length === 1 ? `“${items[0]?.name}”` : `${items.length} items`;
}
