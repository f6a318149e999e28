import { History } from "lucide-react";
import { Chip, tintOf } from "../shell/parts";
import { pictureFor } from "../shell/pictures";
import { restaurantsMatching } from "../state/select";
import { useAppState } from "../state/store";
import { Results } from "./Results";
import { useSearch } from "./useSearch";

export function SearchPage() {
  const state = useAppState();
  const [query, search] = useSearch();
  const { recentSearches } = state.ui;
  if (query) {
    return (
      <div className="page">
        <h1>Results for “{query}”</h1>
        <Results
          title="Restaurants"
          restaurants={restaurantsMatching(state, query)}
          query={query}
        />
      </div>
    );
  }
  return (
    <div className="page">
      <h1>What are you hungry for?</h1>
      {recentSearches.length > 0 && (
        <section className="chips" aria-label="Recent searches">
          <span className="muted">Recent searches</span>
          {recentSearches.map((recent) => (
            <Chip key={recent} data-row="recent search" onClick={() => search(recent)}>
              <History size={14} />
              {recent}
            </Chip>
          ))}
        </section>
      )}
      <h2>Browse by category</h2>
      <div className="tiles">
        {state.categories.map(({ id, name, icon }) => (
          <button
            key={id}
            type="button"
            data-row="category tile"
            style={{ background: tintOf(id) }}
            onClick={() => search(name)}
          >
            {name}
            <img src={pictureFor(icon, name)} alt="" />
          </button>
        ))}
      </div>
    </div>
  );
}
