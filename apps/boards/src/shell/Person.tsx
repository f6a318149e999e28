import { Avatar } from "@apps/shared";
import { useAppState } from "../state/store";

export function Person({ id, size = 26 }: { id: string; size?: number }) {
  const user = useAppState().users[id];
  return <Avatar name={user?.name ?? id} color={user?.color} size={size} />;
}
