import { EmptyState, IconButton, localUrl } from "@apps/shared";
import clsx from "clsx";
import { Heart, type LucideIcon, Minus, Plus, Star } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "react-router";
import { menuOf } from "../state/select";
import { update, useAppState } from "../state/store";
import type { Restaurant } from "../state/types";
import { toggleFavorite } from "../state/userActions";
import { pictureFor } from "./pictures";

const TINTS = ["#ffe0c7", "#d5ecf2", "#ffeeb8", "#dff0cf", "#fcd9d6", "#eadff7", "#d2f0e2"];

export const tintOf = (id: string): string =>
  TINTS[[...String(id)].reduce((sum, letter) => sum + letter.charCodeAt(0), 6) % TINTS.length] ??
  "";

/** A seeded photo if it is on this origin, else drawings. */
export function Picture({
  id,
  photo,
  drawings,
  className,
}: {
  id: string;
  photo?: string;
  drawings: string[];
  className?: string;
}) {
  const local = localUrl(photo);
  return (
    <span className={clsx("picture", className)} style={{ backgroundColor: tintOf(id) }}>
      {local ? (
        <img className="photo" src={local} alt="" />
      ) : (
        drawings.map((src) => <img key={src} src={src} alt="" />)
      )}
    </span>
  );
}

export function Banner({ restaurant, most = 3 }: { restaurant: Restaurant; most?: number }) {
  const dishes = menuOf(useAppState(), restaurant).map(({ name, category }) =>
    pictureFor(name, category),
  );
  const drawings = [
    ...new Set([...dishes, pictureFor(...restaurant.cuisineType, restaurant.name)]),
  ].slice(0, most);
  return (
    <Picture
      className="banner"
      id={restaurant.id}
      photo={restaurant.imageUrl}
      drawings={drawings}
    />
  );
}

export function FavoriteButton({ restaurant: { id, name } }: { restaurant: Restaurant }) {
  const isFavorite = useAppState().user.favoriteRestaurantIds.includes(id);
  return (
    <IconButton
      className={clsx("heart", isFavorite && "filled")}
      icon={Heart}
      label={isFavorite ? `Remove ${name} from favorites` : `Add ${name} to favorites`}
      onClick={() => update((state) => toggleFavorite(state, id))}
    />
  );
}

export const RATINGS = [1, 2, 3, 4, 5];

export function Stars({ rating }: { rating: number }) {
  return (
    <span className="stars" role="img" aria-label={`${rating} out of 5 stars`}>
      {RATINGS.map((star) => (
        <Star key={star} size={15} className={star <= Math.round(rating) ? "lit" : ""} />
      ))}
    </span>
  );
}

export function Stepper({
  name,
  value,
  least,
  onChange,
}: {
  name: string;
  value: number;
  least: number;
  onChange: (value: number) => void;
}) {
  return (
    <span className="stepper" data-repeats>
      <IconButton
        label={`One less ${name}`}
        icon={Minus}
        size={15}
        disabled={value <= least}
        onClick={() => onChange(value - 1)}
      />
      <strong>{value}</strong>
      <IconButton
        label={`One more ${name}`}
        icon={Plus}
        size={15}
        onClick={() => onChange(value + 1)}
      />
    </span>
  );
}

export function Chip({ on, ...button }: ComponentProps<"button"> & { on?: boolean }) {
  return <button type="button" className="chip" aria-pressed={on} {...button} />;
}

/** An empty page, with the way back to the restaurants. */
export function Nothing(props: { icon: LucideIcon; title: string; hint?: string }) {
  return (
    <EmptyState {...props}>
      <Link className="button button-primary" to="/">
        Find a restaurant
      </Link>
    </EmptyState>
  );
}
