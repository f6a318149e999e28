import type { MenuItem, OptionGroup } from "./types";

type Choice = [name: string, extra: number];

/** Each letter is a choice that a dish can offer: its title, how many may be picked, the options. */
const CHOICES: Record<string, [title: string, most: number, ...options: Choice[]]> = {
  S: ["Size", 1, ["Personal", 0], ["Regular", 2.5], ["Family", 6]],
  T: ["Toppings", 2, ["Burrata", 3], ["Olives", 1], ["Hot honey", 1.25]],
  H: ["Heat", 1, ["Mild", 0], ["Medium", 0], ["Hot", 0]],
  B: ["Extras", 3, ["Avocado", 1.75], ["Fried egg", 1.5], ["Pickled onions", 0.5]],
  N: ["Add to your bowl", 2, ["Soft egg", 1.5], ["More noodles", 2.5], ["Chili oil", 0]],
  M: ["Milk", 1, ["Whole", 0], ["Oat", 0.75], ["Almond", 0.75]],
};

/** Lower-case marks: p popular, v vegetarian, n vegan, g gluten-free, x sold out. Capitals: CHOICES. */
type Dish = [section: string, name: string, price: number, description: string, marks: string];

const MENUS: Dish[][] = [
  [
    [
      "Pizza",
      "Tomato and Basil Pizza",
      13.5,
      "Crushed tomatoes, fior di latte and torn basil",
      "pvST",
    ],
    [
      "Pasta",
      "Peppered Rigatoni",
      17,
      "Cured pork, egg yolk, pecorino and plenty of black pepper",
      "p",
    ],
    ["Pizza", "Spicy Salami Pizza", 16, "Salami, smoked mozzarella and chili flakes", "ST"],
    ["Pasta", "Mushroom Tagliatelle", 18.5, "Fresh pasta with porcini, thyme and cream", "v"],
    ["Starters", "Rosemary Focaccia", 6, "Baked every hour, with olive oil and sea salt", "vn"],
    [
      "Starters",
      "Fennel and Orange Salad",
      9.5,
      "Shaved fennel, blood orange and black olives",
      "vng",
    ],
    ["Desserts", "Espresso Cream Cake", 8, "Coffee-soaked sponge under mascarpone", "v"],
  ],
  [
    ["Rolls", "Seared Salmon Roll", 15.5, "Eight pieces with avocado and citrus soy", "p"],
    ["Rolls", "Crab and Cucumber Roll", 11, "Eight pieces rolled in toasted sesame", ""],
    ["Ramen", "Pork Broth Ramen", 16.5, "Twelve-hour broth, pork belly and scallions", "pN"],
    ["Ramen", "Roasted Miso Ramen", 15, "Sweet corn, tofu and wood ear mushrooms", "vnN"],
    ["Small plates", "Pan-fried Gyoza", 8, "Six chicken dumplings with a crisp skirt", ""],
    ["Small plates", "Salted Soybeans", 5, "Steamed in the pod", "vng"],
    ["Small plates", "Shrimp Tempura", 10.5, "Four pieces with grated radish", "x"],
  ],
  [
    [
      "Burgers",
      "House Smash Burger",
      11.5,
      "Two thin patties, cheddar, pickles and house sauce",
      "pB",
    ],
    ["Burgers", "Smokehouse Burger", 14, "Thick bacon, crisp onions and smoked ketchup", "pB"],
    ["Burgers", "Black Bean Burger", 12, "With roasted peppers and lime mayo", "vB"],
    ["Burgers", "Hot Chicken Sandwich", 12.5, "Buttermilk thigh and slaw on a potato bun", "H"],
    ["Sides and shakes", "Skin-on Fries", 4.5, "Fried twice, with rosemary salt", "vng"],
    ["Sides and shakes", "Onion Rings", 5.5, "In a light malt batter", "v"],
    ["Sides and shakes", "Malted Vanilla Shake", 6.5, "Spun to order", "v"],
  ],
  [
    ["Tacos", "Grilled Steak Tacos", 13, "Three corn tortillas, charred salsa and onion", "pgH"],
    ["Burritos", "Braised Pork Burrito", 13.5, "Rice, pinto beans, crema and salsa verde", "pHB"],
    ["Tacos", "Crisp Fish Tacos", 14, "Battered cod with cabbage and chipotle", ""],
    ["Burritos", "Sweet Potato Burrito", 11.5, "Black beans, pepitas and pickled onion", "vnH"],
    ["Sides", "Chips and Avocado Dip", 7, "Mashed to order with lime", "vng"],
    ["Sides", "Charred Corn", 5, "With cotija and chili", "vg"],
    ["Sides", "Hibiscus Cooler", 4, "Iced, tart and lightly sweet", "vng"],
  ],
  [
    ["From the wok", "Chili Peanut Chicken", 15, "Dried chilies, peanuts and numbing pepper", "pH"],
    ["Dim sum", "Soup Dumplings", 11, "Eight, filled with pork and ginger broth", "p"],
    ["From the wok", "Black Pepper Beef", 17.5, "With onions and snap peas", ""],
    ["From the wok", "Sesame Noodles", 12, "Hand-pulled, with cucumber and chili crisp", "vn"],
    ["From the wok", "Egg Fried Rice", 10, "With scallions and sweet peas", "v"],
    ["Dim sum", "Chive Dumplings", 8.5, "Six, steamed in crystal wrappers", "vn"],
  ],
  [
    [
      "Curries",
      "Creamy Tomato Chicken Curry",
      17,
      "Tandoor chicken simmered with fenugreek",
      "pgH",
    ],
    ["Curries", "Spinach and Paneer Curry", 15, "Fresh cheese in gently spiced greens", "pvgH"],
    [
      "Rice and breads",
      "Saffron Lamb Rice",
      19.5,
      "Layered and slow-cooked, served with raita",
      "gH",
    ],
    ["Curries", "Smoky Lentil Curry", 13, "Black lentils cooked overnight", "vng"],
    ["Rice and breads", "Garlic Naan", 4, "Blistered in the tandoor", "v"],
    ["Snacks and drinks", "Potato Samosas", 6.5, "Two, with tamarind chutney", "vn"],
    ["Snacks and drinks", "Mango Yogurt Cooler", 5, "With a pinch of cardamom", "vg"],
  ],
  [
    ["Bowls", "Berry Breakfast Bowl", 11, "Blended berries, banana and seed granola", "pvng"],
    ["Bowls", "Tuna and Rice Bowl", 16.5, "Raw tuna, brown rice, radish and ponzu", "pB"],
    ["Salads", "Kale and Apple Salad", 12.5, "Aged cheddar, walnuts and cider dressing", "vgB"],
    ["Salads", "Roasted Squash Salad", 13, "Farro, arugula and tahini", "vn"],
    ["Toast and juice", "Avocado Toast", 9.5, "On seeded rye with lemon", "vn"],
    ["Toast and juice", "Carrot Ginger Juice", 7, "Pressed this morning", "vng"],
  ],
  [
    ["Cakes", "Burnt Cheesecake", 7.5, "Dark on top and soft in the middle", "pvg"],
    ["Pastries", "Almond Croissant", 5, "Baked twice, with frangipane", "pv"],
    ["Cakes", "Dark Chocolate Cake", 7, "Three layers with salted ganache", "v"],
    ["Pastries", "Brown Butter Cookie", 3.5, "With chocolate chunks", "v"],
    ["Coffee", "Flat White", 4.75, "A double shot of our house coffee", "vgM"],
    ["Coffee", "Iced Latte", 5.25, "Espresso and cold milk over ice", "vgM"],
  ],
  [
    ["Noodle soups", "Brisket Pho", 15.5, "Star anise broth, rice noodles and herbs", "pgN"],
    [
      "Sandwiches",
      "Lemongrass Pork Sandwich",
      10.5,
      "Pickled carrot, cilantro and pâté on a baguette",
      "pH",
    ],
    ["Noodle soups", "Ginger Chicken Pho", 14.5, "Poached chicken and fried shallots", "gN"],
    ["Sandwiches", "Crisp Tofu Sandwich", 9.5, "With mushroom spread and cucumber", "vn"],
    ["Sides", "Shrimp Summer Rolls", 8, "Two, with peanut sauce", "g"],
    ["Sides", "Sweet Iced Coffee", 5, "Slow drip over condensed milk", "vg"],
  ],
  [
    [
      "From the grill",
      "Spit-roast Chicken Plate",
      16.5,
      "With rice, pickles and garlic sauce",
      "pg",
    ],
    ["From the grill", "Lamb Skewer Plate", 19, "Two skewers with sumac onions and bulgur", "p"],
    ["Wraps", "Falafel Wrap", 11, "Herbed chickpea fritters, tahini and tomato", "vnH"],
    ["Wraps", "Halloumi Wrap", 12, "Grilled cheese, mint and roasted peppers", "v"],
    ["Mezze and sweets", "Hummus and Flatbread", 7.5, "With warm chickpeas and olive oil", "vn"],
    ["Mezze and sweets", "Village Salad", 9, "Tomato, cucumber, feta and oregano", "vg"],
    ["Mezze and sweets", "Pistachio Baklava", 5.5, "Two pieces in orange blossom syrup", "v"],
  ],
];

const DIETS = { v: "Vegetarian", n: "Vegan", g: "Gluten-Free" };

export function demoMenuItems(): MenuItem[] {
  const counts = { item: 0, cg: 0, co: 0 };
  const next = (kind: keyof typeof counts) => `${kind}_${++counts[kind]}`;
  const groupsOf = (marks: string): OptionGroup[] =>
    Object.entries(CHOICES)
      .filter(([mark]) => marks.includes(mark))
      .map(([, [name, most, ...options]]) => ({
        id: next("cg"),
        name,
        required: most === 1,
        maxSelections: most,
        minSelections: most === 1 ? 1 : 0,
        options: options.map(([optionName, priceModifier], index) => ({
          id: next("co"),
          name: optionName,
          priceModifier,
          isDefault: most === 1 && index === 0,
          isAvailable: true,
        })),
      }));
  return MENUS.flatMap((dishes, index) =>
    dishes.map(([category, name, price, description, marks]) => ({
      id: next("item"),
      restaurantId: `rest_${index + 1}`,
      category,
      name,
      description,
      price,
      imageUrl: "",
      isPopular: marks.includes("p"),
      isAvailable: !marks.includes("x"),
      dietaryTags: Object.entries(DIETS).flatMap(([mark, tag]) =>
        marks.includes(mark) ? [tag] : [],
      ),
      customizationGroups: groupsOf(marks),
    })),
  );
}
