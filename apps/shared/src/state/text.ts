// Reading what the user types. Free of React and the DOM, like data.ts.

/** Without case, accents, or the commas of thousands. */
const plain = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]|(?<=\d),(?=\d{3})/g, "")
    .toLowerCase();

const PHONE_NUMBER = /^(?:[ ().-]*\d){7,}$/;
const joinDigits = (text: string): string => text.replace(/(?<=\d)[ ().-]{1,2}(?=\d)/g, "");

/** Whether `term` occurs in `text`, however the two spell an amount or a phone number. */
export function contains(text: string, term: string): boolean {
  if (plain(text).includes(plain(term))) return true;
  return PHONE_NUMBER.test(term) && joinDigits(text).includes(joinDigits(term));
}

/** As `contains`, but a plural also finds its singular as a whole word: "pizzas" finds "Pizza". */
export function mentions(text: string, term: string): boolean {
  if (contains(text, term)) return true;
  const word = plain(term);
  if (!/^[a-z]{2,}[a-rt-z]s$/.test(word)) return false;
  const singulars = [
    word.slice(0, -1),
    word.replace(/ies$/, "y"),
    word.replace(/(?<=[hosxz])es$/, ""),
  ];
  return new RegExp(`\\b(${singulars.join("|")})\\b`).test(plain(text));
}

const everyWord =
  (isIn: typeof contains) =>
  (query: string, ...fields: (string | null | undefined)[]): boolean => {
    const text = fields.join("\n");
    return query.split(/\s+/).every((word) => word === "" || isIn(text, word));
  };

/** Whether every word of `query`, in any order, occurs in one of `fields`. */
export const matches = everyWord(mentions);

/** The same for people, among whom Williams is not William. */
export const matchesName = everyWord(contains);

/** The number in "1,250.50" or "$900", with `unit` allowed beside it. Null for any other text. */
export function parseNumber(text: string, unit = ""): number | null {
  const bare = text
    .replace(unit, "")
    .replace(/\p{Sc}/u, "")
    .trim();
  if (!/^[+-]?((\d+|\d{1,3}(,\d{3})+)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(bare)) return null;
  const number = Number(bare.replaceAll(",", ""));
  return Number.isFinite(number) ? number : null;
}
