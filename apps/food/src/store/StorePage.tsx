import { Avatar, EmptyState, matches, SearchBox } from "@apps/shared";
import { Plus, SearchX, Store } from "lucide-react";
import { useState } from "react";
import { useParams } from "react-router";
import { Facts } from "../browse/RestaurantGrid";
import { useAddToCart } from "../cart/useAddToCart";
import { Banner, FavoriteButton, Nothing, Picture, Stars } from "../shell/parts";
import { pictureFor } from "../shell/pictures";
import { money } from "../state/pricing";
import { dealsOf, dishWords, menuOf, showDate } from "../state/select";
import { useAppState } from "../state/store";
import type { MenuItem, Restaurant } from "../state/types";
import { DishDialog } from "./DishDialog";

const REVIEWS = "Reviews";

function Dish({
  item,
  canOrder,
  onOpen,
}: {
  item: MenuItem;
  canOrder: boolean;
  onOpen: () => void;
}) {
  const inCart = useAppState().cart.items.reduce(
    (sum, line) => sum + (line.menuItemId === item.id ? line.quantity : 0),
    0,
  );
  const notes = [
    !item.isAvailable && "Sold out",
    item.isPopular && "Popular",
    ...item.dietaryTags,
  ].filter(Boolean);
  return (
    <button
      type="button"
      className="dish"
      data-row={`dish with ${item.customizationGroups.length} choices`}
      disabled={!canOrder || !item.isAvailable}
      onClick={onOpen}
    >
      <span className="grow">
        <strong>{item.name}</strong>
        <span>{money(item.price)}</span>
        <span className="muted">{item.description}</span>
        <span className="found">{notes.join(" · ")}</span>
      </span>
      <Picture
        id={item.id}
        photo={item.imageUrl}
        drawings={[pictureFor(item.name, item.category)]}
      />
      <span className={inCart ? "plus in-cart" : "plus"}>{inCart || <Plus size={16} />}</span>
    </button>
  );
}

function Reviews({ restaurant }: { restaurant: Restaurant }) {
  const reviews = useAppState().reviews.filter(
    ({ restaurantId }) => restaurantId === restaurant.id,
  );
  return (
    <section aria-label={REVIEWS} className="stack">
      <h2>{REVIEWS}</h2>
      {reviews.length === 0 && <p className="muted">No written reviews yet.</p>}
      <div className="dishes">
        {reviews.map(({ id, userName, rating, comment, createdAt }) => (
          <article key={id} className="panel">
            <div className="row">
              <Avatar name={userName} size={34} />
              <strong className="grow">
                {userName}
                <small>{showDate(createdAt)}</small>
              </strong>
              <Stars rating={rating} />
            </div>
            <p>{comment}</p>
          </article>
        ))}
      </div>
    </section>
  );
}

function About({ restaurant }: { restaurant: Restaurant }) {
  const { name, cuisineType, priceRange, distance, address, phone, hours, isOpen, supportsPickup } =
    restaurant;
  return (
    <div className="about">
      <div className="grow">
        <h1>{name}</h1>
        <Facts restaurant={restaurant} />
        <p className="muted">{[priceRange, ...cuisineType, `${distance} mi`].join(" · ")}</p>
        <p className="muted">{[address, phone].filter(Boolean).join(" · ")}</p>
        <div className="chips">
          <strong className={isOpen ? "found" : "problem"}>{isOpen ? "Open now" : "Closed"}</strong>
          <span className="muted">
            {hours}
            {!supportsPickup && " · Delivery only"}
          </span>
          {dealsOf(useAppState(), restaurant).map((deal) => (
            <span key={deal} className="flag deal">
              {deal}
            </span>
          ))}
        </div>
      </div>
      <Banner restaurant={restaurant} />
      <FavoriteButton restaurant={restaurant} />
    </div>
  );
}

export function StorePage() {
  const state = useAppState();
  const { id } = useParams();
  const [query, setQuery] = useState("");
  const [only, setOnly] = useState<string | null>(null);
  const [dish, setDish] = useState<MenuItem | null>(null);
  const [addToCart, question] = useAddToCart();
  const restaurant = state.restaurants.find((other) => other.id === id);
  if (!restaurant) return <Nothing icon={Store} title="This restaurant is not listed" />;
  const menu = menuOf(state, restaurant);
  const sections = [
    ...new Set([...restaurant.categories, ...menu.map(({ category }) => category)]),
  ].filter((name) => menu.some(({ category }) => category === name));
  const found = menu.filter(
    (item) =>
      (only ?? item.category) === item.category &&
      matches(query, item.description, ...dishWords(item)),
  );
  return (
    <div className="page">
      <About restaurant={restaurant} />
      <div className="menu-columns">
        <nav aria-label="Menu sections">
          <SearchBox label="Search the menu" value={query} onChange={setQuery} />
          {[null, ...new Set([...sections, REVIEWS])].map((name) => (
            <button
              key={name}
              type="button"
              data-row={sections.includes(name ?? "") ? "section" : undefined}
              aria-current={name === only}
              onClick={() => setOnly(name)}
            >
              {name ?? "Full menu"}
            </button>
          ))}
        </nav>
        <div className="stack">
          {found.length === 0 && only !== REVIEWS && (
            <EmptyState icon={SearchX} title="No dishes to show" />
          )}
          {sections
            .filter((name) => found.some(({ category }) => category === name))
            .map((name) => (
              <section key={name} aria-label={name} className="stack">
                <h2>{name}</h2>
                <div className="dishes">
                  {found
                    .filter(({ category }) => category === name)
                    .map((item) => (
                      <Dish
                        key={item.id}
                        item={item}
                        canOrder={restaurant.isOpen}
                        onOpen={() => setDish(item)}
                      />
                    ))}
                </div>
              </section>
            ))}
          {(only === REVIEWS || (only === null && !query)) && <Reviews restaurant={restaurant} />}
        </div>
      </div>
      {dish && (
        <DishDialog
          item={dish}
          onAdd={(line) => addToCart(restaurant, [line])}
          onClose={() => setDish(null)}
        />
      )}
      {question}
    </div>
  );
}
