export interface User {
  id: string;
  name: string;
  email: string;
  initials: string;
  color: string;
  role: string;
  isCurrentUser: boolean;
}

export interface Workspace {
  id: string;
  name: string;
  icon: string;
  color: string;
  boardIds: string[];
}

export interface View {
  id: string;
  type: string;
  name: string;
  isDefault: boolean;
  statusColumnId?: string;
  /** Item ids, once a card has been dragged within its lane. */
  cardOrder?: string[];
}

export interface Board {
  id: string;
  name: string;
  description: string;
  workspaceId: string;
  type: string;
  isFavorite: boolean;
  groupIds: string[];
  columnIds: string[];
  views: View[];
  createdAt: string;
  updatedAt: string;
}

export interface Label {
  text: string;
  color: string;
}

export interface Tag {
  id: string;
  name: string;
  color: string;
}

export interface Column {
  id: string;
  title: string;
  type: string;
  width: number;
  settings: {
    labels?: Record<string, Label>;
    options?: (string | Tag)[];
    unit?: string;
    direction?: string;
  };
}

export interface Group {
  id: string;
  boardId: string;
  title: string;
  color: string;
  isCollapsed: boolean;
  itemIds: string[];
  position: number;
}

export interface Timeline {
  start: string;
  end: string;
}

export type CellValue = string | number | string[] | Timeline | null;

export interface Cell {
  value: CellValue;
}

export interface Attachment {
  id: string;
  name: string;
  size: number;
  url: string;
}

export interface Item {
  id: string;
  boardId: string;
  groupId: string;
  name: string;
  columnValues: Record<string, Cell>;
  subitemIds: string[];
  isSelected: boolean;
  createdAt: string;
  updatedAt: string;
  creatorId: string;
  files?: Attachment[];
}

export interface Update {
  id: string;
  itemId: string;
  authorId: string;
  body: string;
  createdAt: string;
  likes: string[];
  isReply: boolean;
  parentUpdateId: string | null;
}

export interface Notification {
  id: string;
  type: string;
  message: string;
  userId: string;
  actorId: string;
  itemId: string;
  boardId: string;
  isRead: boolean;
  createdAt: string;
}

export interface Activity {
  id: string;
  boardId: string;
  itemId: string;
  userId: string;
  columnId: string;
  action: string;
  previousValue: Cell | null;
  newValue: Cell | null;
  createdAt: string;
}

export type Comparison = "greater_than" | "less_than" | "before" | "after";

export interface FilterCondition {
  columnId: string;
  condition: string;
  value: string;
  /** Narrows `is_not_empty`, since the published conditions have no word for these. */
  comparison?: Comparison;
}

export interface SortCondition {
  columnId: string;
  direction: string;
}

export interface Ui {
  sidebarCollapsed: boolean;
  activeBoardId: string;
  activeViewId: string;
  selectedItemIds: string[];
  searchQuery: string;
  filterConditions: FilterCondition[];
  sortConditions: SortCondition[];
  itemDetailOpenId: string | null;
  notificationsPanelOpen: boolean;
}

export interface State {
  currentUserId: string;
  users: Record<string, User>;
  workspaces: Record<string, Workspace>;
  activeWorkspaceId: string;
  activeBoardId: string;
  boards: Record<string, Board>;
  columns: Record<string, Column>;
  groups: Record<string, Group>;
  items: Record<string, Item>;
  updates: Record<string, Update>;
  notifications: Notification[];
  activityLog: Activity[];
  ui: Ui;
}
