import type { LucideIcon } from "lucide-react";

interface SideItemProps {
  label: string;
  icon: LucideIcon;
  count?: number;
  current: boolean;
  onSelect: () => void;
}

export function SideItem({ label, icon: Icon, count, current, onSelect }: SideItemProps) {
  return (
    <button
      type="button"
      className="side-item"
      aria-label={label}
      aria-current={current}
      onClick={onSelect}
    >
      <Icon size={17} />
      <span className="truncate grow">{label}</span>
      {Boolean(count) && <span className="count">{count}</span>}
    </button>
  );
}
