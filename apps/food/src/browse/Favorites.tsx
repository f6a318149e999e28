import { Heart } from "lucide-react";
import { Nothing } from "../shell/parts";
import { useAppState } from "../state/store";
import { RestaurantGrid } from "./RestaurantGrid";

export function Favorites() {
  const { restaurants, user } = useAppState();
  const saved = restaurants.filter(({ id }) => user.favoriteRestaurantIds.includes(id));
  return (
    <div className="page">
      <h1>Favorites</h1>
      {saved.length === 0 && (
        <Nothing
          icon={Heart}
          title="No favorites yet"
          hint="Use the heart on a restaurant to keep it here."
        />
      )}
      <RestaurantGrid restaurants={saved} />
    </div>
  );
}
