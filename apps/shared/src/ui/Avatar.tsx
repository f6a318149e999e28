import { localUrl } from "../files";

const COLORS = ["#2f6fde", "#b4432f", "#22795a", "#8347b9", "#a35c00", "#b3366f", "#1c7590"];

interface AvatarProps {
  name: string;
  /** Shown only if it is on this origin; initials stand in for an outside image. */
  src?: string | null;
  color?: string;
  size?: number;
}

export function Avatar({ name, src, color, size = 28 }: AvatarProps) {
  const words = String(name).trim().split(/\s+/).slice(0, 2);
  const hash = [...String(name)].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  const background = color || COLORS[hash % COLORS.length];
  const image = localUrl(src);
  return (
    <span
      className="avatar"
      aria-hidden
      title={name}
      style={{ width: size, height: size, fontSize: size * 0.4, background }}
    >
      {image ? <img src={image} alt="" /> : words.map(([initial]) => initial).join("")}
    </span>
  );
}
