import { Star } from "lucide-react";
import { Link } from "react-router";
import { Banner, FavoriteButton } from "../shell/parts";
import { money } from "../state/pricing";
import { dealsOf, dishesMatching, minutesOf, storePath } from "../state/select";
import { useAppState } from "../state/store";
import type { Restaurant } from "../state/types";

export function Facts({ restaurant }: { restaurant: Restaurant }) {
  const { rating, reviewCount, deliveryFee } = restaurant;
  return (
    <span className="facts">
      <Star size={14} className="lit" />
      <strong>{Number(rating).toFixed(1)}</strong>({reviewCount.toLocaleString("en-US")}) ·{" "}
      {minutesOf(useAppState(), restaurant).join("–")} min ·{" "}
      {deliveryFee ? `${money(deliveryFee)} fee` : "No fee"}
    </span>
  );
}

export function RestaurantGrid({
  restaurants,
  query,
}: {
  restaurants: Restaurant[];
  query?: string;
}) {
  const state = useAppState();
  return (
    <div className="restaurants">
      {restaurants.map((restaurant) => {
        const { id, name, cuisineType, priceRange, isOpen, isSponsored, tags } = restaurant;
        const [deal] = dealsOf(state, restaurant);
        const flag = isOpen ? (deal ?? (isSponsored ? "Sponsored" : tags[0])) : "Closed";
        const dishes = query ? dishesMatching(state, restaurant, query) : [];
        return (
          <article
            key={id}
            className={isOpen ? "restaurant" : "restaurant closed"}
            data-row="restaurant"
          >
            <Link to={storePath(id)} aria-label={name}>
              <Banner restaurant={restaurant} />
              {flag && (
                <span className={isOpen && deal ? "flag deal truncate" : "flag truncate"}>
                  {flag}
                </span>
              )}
              <h3 className="truncate">{name}</h3>
              <Facts restaurant={restaurant} />
              <p className="muted truncate">{[priceRange, ...cuisineType].join(" · ")}</p>
              {dishes.length > 0 && (
                <p className="found">{dishes.map((dish) => dish.name).join(", ")}</p>
              )}
            </Link>
            <FavoriteButton restaurant={restaurant} />
          </article>
        );
      })}
    </div>
  );
}
