import { Button, EmptyState, Menu } from "@apps/shared";
import { ChevronDown, SearchX, Tag } from "lucide-react";
import { Chip } from "../shell/parts";
import { money } from "../state/pricing";
import { filtered } from "../state/select";
import { update, useAppState } from "../state/store";
import type { Filters, Restaurant } from "../state/types";
import { noFilters, toggled } from "../state/userActions";
import { RestaurantGrid } from "./RestaurantGrid";

const SORTS: Record<string, string> = {
  recommended: "Recommended",
  popular: "Most popular",
  rating: "Top rated",
  delivery_time: "Fastest",
  price_low: "Price: low to high",
  price_high: "Price: high to low",
};
const DIETS = { vegetarian: "Vegetarian", vegan: "Vegan", gluten_free: "Gluten-free" };
const PRICES = ["$", "$$", "$$$", "$$$$"];
const FEES = [null, 0, 1, 2, 3, 5];

const feeLabel = (fee: number | null) =>
  fee === null ? "Any fee" : fee ? `Fee up to ${money(fee)}` : "No fee";
const set = (fields: Partial<Filters>) =>
  update(({ ui }) => Object.assign(ui.activeFilters, fields));

function FilterBar() {
  const { sort, priceRange, dietary, maxDeliveryFee, deals } = useAppState().ui.activeFilters;
  const isFiltered =
    sort !== "recommended" ||
    deals ||
    maxDeliveryFee !== null ||
    priceRange.length + dietary.length > 0;
  return (
    <div className="chips">
      <Menu
        items={Object.entries(SORTS).map(([key, label]) => ({
          label,
          checked: key === sort,
          onSelect: () => set({ sort: key }),
        }))}
      >
        <Chip>
          Sort: {SORTS[sort] ?? SORTS.recommended}
          <ChevronDown size={14} />
        </Chip>
      </Menu>
      <Chip on={deals} onClick={() => set({ deals: !deals })}>
        <Tag size={14} />
        Deals
      </Chip>
      <Menu
        items={FEES.map((fee) => ({
          label: feeLabel(fee),
          checked: fee === maxDeliveryFee,
          onSelect: () => set({ maxDeliveryFee: fee }),
        }))}
      >
        <Chip>
          {feeLabel(maxDeliveryFee)}
          <ChevronDown size={14} />
        </Chip>
      </Menu>
      {PRICES.map((price) => (
        <Chip
          key={price}
          data-row="price"
          on={priceRange.includes(price)}
          onClick={() => set({ priceRange: toggled(priceRange, price) })}
        >
          {price}
        </Chip>
      ))}
      {Object.entries(DIETS).map(([diet, label]) => (
        <Chip
          key={diet}
          data-row="diet"
          on={dietary.includes(diet)}
          onClick={() => set({ dietary: toggled(dietary, diet) })}
        >
          {label}
        </Chip>
      ))}
      {isFiltered && (
        <Button variant="ghost" className="link" onClick={() => set(noFilters())}>
          Clear all
        </Button>
      )}
    </div>
  );
}

/** The filters, and those of `restaurants` that pass them. */
export function Results({
  title,
  restaurants,
  query,
}: {
  title: string;
  restaurants: Restaurant[];
  query?: string;
}) {
  const kept = filtered(useAppState(), restaurants);
  return (
    <>
      <FilterBar />
      <h2>
        {title}{" "}
        <span className="muted count">
          {kept.length} {kept.length === 1 ? "place" : "places"}
        </span>
      </h2>
      {kept.length === 0 && (
        <EmptyState
          icon={SearchX}
          title="No restaurants match"
          hint="Try something else, or remove a filter."
        />
      )}
      <RestaurantGrid restaurants={kept} query={query} />
    </>
  );
}
