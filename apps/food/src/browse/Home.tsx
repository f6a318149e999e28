import { Link, useSearchParams } from "react-router";
import { pictureFor } from "../shell/pictures";
import { restaurantsMatching, showDate, storePath } from "../state/select";
import { useAppState } from "../state/store";
import type { Promotion } from "../state/types";
import { Results } from "./Results";

function Offer({
  promotion: { title, description, code, expiresAt, restaurantId },
}: {
  promotion: Promotion;
}) {
  const content = (
    <>
      <strong>{title}</strong>
      <span className="grow">{description}</span>
      <small>
        {code && <code>{code}</code>}
        {expiresAt && `Until ${showDate(expiresAt)}`}
      </small>
    </>
  );
  return restaurantId ? (
    <Link className="offer" data-row="offer" to={storePath(restaurantId)}>
      {content}
    </Link>
  ) : (
    <div className="offer">{content}</div>
  );
}

export function Home() {
  const state = useAppState();
  const [params, setParams] = useSearchParams();
  const category = params.get("category");
  return (
    <div className="page">
      <h1 className="visually-hidden">Restaurants</h1>
      <div className="categories">
        {state.categories.map(({ id, name, icon }) => (
          <button
            key={id}
            type="button"
            data-row="category"
            aria-pressed={name === category}
            onClick={() => setParams(name === category ? {} : { category: name })}
          >
            <img src={pictureFor(icon, name)} alt="" />
            {name}
          </button>
        ))}
      </div>
      {state.promotions.length > 0 && (
        <section className="offers" aria-label="Offers">
          {state.promotions.map((promotion) => (
            <Offer key={promotion.id} promotion={promotion} />
          ))}
        </section>
      )}
      <Results
        title={category ?? "Near you"}
        restaurants={category ? restaurantsMatching(state, category) : state.restaurants}
      />
    </div>
  );
}
