import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  icon?: LucideIcon;
}

export function Button(props: ButtonProps) {
  const { variant = "secondary", icon: Icon, className, children, ...rest } = props;
  return (
    <button type="button" className={clsx("button", `button-${variant}`, className)} {...rest}>
      {Icon && <Icon size={16} />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<"button"> {
  label: string;
  icon: LucideIcon;
  size?: number;
}

export function IconButton({ label, icon: Icon, size = 18, className, ...rest }: IconButtonProps) {
  return (
    <button
      type="button"
      className={clsx("icon-button", className)}
      aria-label={label}
      title={label}
      {...rest}
    >
      <Icon size={size} />
    </button>
  );
}
