export type ItemType =
  | "folder"
  | "image"
  | "pdf"
  | "doc"
  | "spreadsheet"
  | "presentation"
  | "form"
  | "video"
  | "audio"
  | "text"
  | "code"
  | "archive"
  | "unknown";

export type Role = "viewer" | "commenter" | "editor";
export type SortKey = "name" | "modifiedAt" | "size" | "type";

export interface User {
  id: string;
  name: string;
  email: string;
  avatar: string;
}

export interface Share {
  userId: string;
  role: Role;
  addedAt?: string | number;
}

export interface Item {
  id: string;
  parentId: string | null;
  name: string;
  type: ItemType;
  size: number;
  ownerId: string;
  sharedWith: Share[];
  starred: boolean;
  trashed: boolean;
  color: string | null;
  createdAt: number;
  modifiedAt: number;
  accessedAt: number;
  mimeType?: string;
  description?: string;
  thumbnailUrl?: string | null;
  content?: string | null;
  /** Where an uploaded file's bytes are. */
  url?: string;
}

export interface Upload {
  id: string;
  name: string;
  progress: number;
  status: "uploading" | "completed" | "error";
}

export interface State {
  items: Record<string, Item>;
  users: Record<string, User>;
  currentUser: User;
  viewMode: "grid" | "list";
  sortConfig: { key: SortKey; direction: "asc" | "desc" };
  uploadQueue: Upload[];
  storageUsed: number;
  storageTotal: number;
  selectedItems: string[];
  /** Folders that a partial seed names as parents but leaves out. They were never deleted. */
  unseededFolderIds?: string[];
}
