import { useNavigate, useSearchParams } from "react-router";
import { update, useAppState } from "../state/store";
import { search } from "../state/userActions";

/** The query on show (the address's, else the state's), and the way to search for another. */
export function useSearch(): [query: string, run: (query: string) => void] {
  const { searchQuery } = useAppState().ui;
  const [params] = useSearchParams();
  const navigate = useNavigate();

  function run(query: string) {
    update((state) => search(state, query));
    navigate(`/search?${new URLSearchParams({ q: query })}`);
  }

  return [params.get("q") ?? searchQuery, run];
}
