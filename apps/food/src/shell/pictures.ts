import avocado from "@iconify-icons/fluent-emoji-flat/avocado";
import beans from "@iconify-icons/fluent-emoji-flat/beans";
import bowlWithSpoon from "@iconify-icons/fluent-emoji-flat/bowl-with-spoon";
import burrito from "@iconify-icons/fluent-emoji-flat/burrito";
import cookedRice from "@iconify-icons/fluent-emoji-flat/cooked-rice";
import cookie from "@iconify-icons/fluent-emoji-flat/cookie";
import croissant from "@iconify-icons/fluent-emoji-flat/croissant";
import cupWithStraw from "@iconify-icons/fluent-emoji-flat/cup-with-straw";
import curryRice from "@iconify-icons/fluent-emoji-flat/curry-rice";
import cutOfMeat from "@iconify-icons/fluent-emoji-flat/cut-of-meat";
import dumpling from "@iconify-icons/fluent-emoji-flat/dumpling";
import earOfCorn from "@iconify-icons/fluent-emoji-flat/ear-of-corn";
import flatbread from "@iconify-icons/fluent-emoji-flat/flatbread";
import forkAndKnifeWithPlate from "@iconify-icons/fluent-emoji-flat/fork-and-knife-with-plate";
import frenchFries from "@iconify-icons/fluent-emoji-flat/french-fries";
import friedShrimp from "@iconify-icons/fluent-emoji-flat/fried-shrimp";
import greenSalad from "@iconify-icons/fluent-emoji-flat/green-salad";
import hamburger from "@iconify-icons/fluent-emoji-flat/hamburger";
import hotBeverage from "@iconify-icons/fluent-emoji-flat/hot-beverage";
import onion from "@iconify-icons/fluent-emoji-flat/onion";
import pie from "@iconify-icons/fluent-emoji-flat/pie";
import pizza from "@iconify-icons/fluent-emoji-flat/pizza";
import potOfFood from "@iconify-icons/fluent-emoji-flat/pot-of-food";
import poultryLeg from "@iconify-icons/fluent-emoji-flat/poultry-leg";
import sandwich from "@iconify-icons/fluent-emoji-flat/sandwich";
import shortcake from "@iconify-icons/fluent-emoji-flat/shortcake";
import spaghetti from "@iconify-icons/fluent-emoji-flat/spaghetti";
import steamingBowl from "@iconify-icons/fluent-emoji-flat/steaming-bowl";
import stuffedFlatbread from "@iconify-icons/fluent-emoji-flat/stuffed-flatbread";
import sushi from "@iconify-icons/fluent-emoji-flat/sushi";
import taco from "@iconify-icons/fluent-emoji-flat/taco";
import takeoutBox from "@iconify-icons/fluent-emoji-flat/takeout-box";

/** Bundled, so that screenshots do not depend on the machine's emoji font. The first match wins. */
const PICTURES: [picture: { body: string }, emoji: string, words: RegExp][] = [
  [pizza, "🍕", /pizza|calzone/i],
  [hamburger, "🍔", /burger/i],
  [sushi, "🍣", /sushi|sashimi|nigiri|(salmon|cucumber|tuna|dragon|california) roll/i],
  [burrito, "🌯", /burrito|wrap|summer roll|spring roll/i],
  [taco, "🌮", /taco|mexican|quesadilla/i],
  [dumpling, "🥟", /dumpling|gyoza|samosa|dim sum|wonton/i],
  [spaghetti, "🍝", /pasta|spaghetti|rigatoni|tagliatelle|lasagna|italian/i],
  [steamingBowl, "🍜", /ramen|noodle|pad thai/i],
  [potOfFood, "🍲", /\bpho\b|soup|stew|vietnamese/i],
  [curryRice, "🍛", /curry|masala|paneer|biryani|indian|lamb rice/i],
  [sandwich, "🥪", /sandwich|banh mi|toast/i],
  [greenSalad, "🥗", /salad|healthy/i],
  [frenchFries, "🍟", /fries|fast food/i],
  [onion, "🧅", /onion/i],
  [croissant, "🥐", /croissant|pastr|bakery/i],
  [cookie, "🍪", /cookie/i],
  [shortcake, "🍰", /cake|dessert|tiramisu/i],
  [pie, "🥧", /baklava|\bpie\b/i],
  [hotBeverage, "☕", /coffee|latte|flat white|espresso|\btea\b/i],
  [cupWithStraw, "🥤", /shake|cooler|juice|soda|smoothie|lassi|lemonade|drink/i],
  [flatbread, "🫓", /naan|bread|focaccia|pita/i],
  [stuffedFlatbread, "🥙", /shawarma|gyro|falafel|mediterranean/i],
  [friedShrimp, "🍤", /shrimp|tempura/i],
  [poultryLeg, "🍗", /chicken|wings/i],
  [cutOfMeat, "🥩", /steak|beef|lamb|kebab/i],
  [avocado, "🥑", /avocado|guac/i],
  [earOfCorn, "🌽", /corn/i],
  [beans, "🫘", /bean|edamame/i],
  [cookedRice, "🍚", /rice|poke/i],
  [bowlWithSpoon, "🥣", /bowl|breakfast/i],
  [takeoutBox, "🥡", /chinese|asian|wok/i],
];

/** An image for the first of `names` that is a known emoji or mentions a known food. */
export function pictureFor(...names: string[]): string {
  const found = names
    .map((name) => PICTURES.find(([, emoji, words]) => emoji === name || words.test(name)))
    .find(Boolean);
  const { body } = found?.[0] ?? forkAndKnifeWithPlate;
  return `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">${body}</svg>`)}`;
}
