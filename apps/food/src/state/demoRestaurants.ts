import type { Category, MenuItem, Promotion, Restaurant, Review } from "./types";

type Row = [
  name: string,
  cuisines: string,
  rating: number,
  reviews: number,
  price: string,
  fee: number,
  minutes: number,
  miles: number,
];

const ROWS: Row[] = [
  ["Forno Lucia", "Italian, Pizza, Pasta", 4.7, 812, "$$", 1.99, 25, 1.1],
  ["Kumo Kitchen", "Japanese, Sushi, Ramen", 4.8, 1240, "$$$", 3.49, 30, 2.3],
  ["Griddle & Stack", "American, Burgers, Fast Food", 4.4, 2105, "$", 0.99, 15, 0.6],
  ["La Milpa Verde", "Mexican, Tacos, Burritos", 4.6, 967, "$", 1.49, 20, 0.9],
  ["Paper Lantern House", "Chinese, Asian, Dim Sum", 4.3, 540, "$$", 2.99, 30, 1.8],
  ["Cardamom Lane", "Indian, Curry, Tandoori", 4.9, 688, "$$", 2.49, 35, 2.6],
  ["Sprout Counter", "Healthy, Salads, Bowls", 4.5, 329, "$$", 1.99, 20, 0.8],
  ["Early Crumb Bakery", "Dessert, Bakery, Coffee", 4.8, 451, "$", 0, 15, 0.4],
  ["Basil & Broth", "Vietnamese, Pho, Banh Mi", 4.6, 733, "$", 2.29, 25, 1.5],
  ["Olive & Ember", "Mediterranean, Kebabs, Falafel", 4.5, 396, "$$$", 0, 30, 2.0],
];

const STREETS = ["Alder St", "Ferry Rd", "Juniper Ave", "Canal Way", "Foundry Ln"];

export function demoRestaurants(menu: MenuItem[]): Restaurant[] {
  return ROWS.map(
    ([name, cuisines, rating, reviewCount, priceRange, deliveryFee, minutes, distance], index) => {
      const id = `rest_${index + 1}`;
      return {
        id,
        name,
        imageUrl: "",
        cuisineType: cuisines.split(", "),
        rating,
        reviewCount,
        priceRange,
        deliveryFee,
        deliveryTimeMin: minutes,
        deliveryTimeMax: minutes + 15,
        distance,
        isOpen: true,
        hours: cuisines.includes("Bakery") ? "6:30 AM - 6:00 PM" : "11:00 AM - 10:30 PM",
        address: `${140 + index * 73} ${STREETS[index % STREETS.length]}, Portland, OR`,
        phone: `(503) 555-01${20 + index}`,
        isSponsored: index === 2,
        promotions: [],
        categories: [
          ...new Set(menu.filter((item) => item.restaurantId === id).map((item) => item.category)),
        ],
        tags: rating >= 4.8 ? ["Top Rated"] : reviewCount > 800 ? ["Popular"] : [],
        supportsPickup: index !== 4,
        pickupTimeMin: minutes - 10,
        pickupTimeMax: minutes,
      };
    },
  );
}

export function demoCategories(): Category[] {
  const icons = {
    Pizza: "🍕",
    Burgers: "🍔",
    Sushi: "🍣",
    Mexican: "🌮",
    Chinese: "🥡",
    Indian: "🍛",
    Healthy: "🥗",
    Dessert: "🍰",
    Coffee: "☕",
    Ramen: "🍜",
    Italian: "🍝",
    Bakery: "🥐",
    "Fast Food": "🍟",
    Vietnamese: "🍲",
    Mediterranean: "🥙",
  };
  return Object.entries(icons).map(([name, icon], index) => ({
    id: `cat_${index + 1}`,
    name,
    icon,
  }));
}

export function demoPromotions(): Promotion[] {
  const offers: (Partial<Promotion> & Pick<Promotion, "type" | "title" | "description">)[] = [
    {
      type: "discount",
      title: "Take $5 off dinner",
      description: "At any restaurant, from $25",
      code: "SAVE5",
      minOrder: 25,
      discountAmount: 5,
    },
    {
      type: "free_delivery",
      title: "Free delivery",
      description: "Grill plates from Olive & Ember",
      restaurantId: "rest_10",
    },
    {
      type: "percentage",
      title: "20% welcome offer",
      description: "On a basket of $15 or more",
      code: "FIRST20",
      minOrder: 15,
      discountPercent: 20,
    },
    {
      type: "discount",
      title: "$3 off sushi night",
      description: "At Kumo Kitchen, from $15",
      code: "SUSHI3",
      minOrder: 15,
      discountAmount: 3,
      restaurantId: "rest_2",
    },
    {
      type: "free_delivery",
      title: "Pastries delivered free",
      description: "All day from Early Crumb Bakery",
      restaurantId: "rest_8",
    },
  ];
  return offers.map((offer, index) => ({
    id: `promo_${index + 1}`,
    code: null,
    minOrder: 0,
    discountAmount: 0,
    discountPercent: null,
    expiresAt: "2030-12-31",
    restaurantId: null,
    ...offer,
  }));
}

export function demoReviews(): Review[] {
  const rows: [restaurant: number, userName: string, rating: number, comment: string][] = [
    [1, "Imani T.", 5, "The crust was still crisp after the ride over."],
    [1, "Gus P.", 4, "Lovely rigatoni. I wish the portion were bigger."],
    [2, "Hana R.", 5, "They pack the broth apart from the noodles, so nothing goes soft."],
    [3, "Devon A.", 4, "Quick every time, and the fries travel well."],
    [4, "Lucía M.", 5, "Ask for it hot. The charred salsa is the best part."],
    [5, "Owen B.", 4, "Not one dumpling had burst."],
    [6, "Farah S.", 5, "The lentils alone are worth the wait."],
    [7, "Joel K.", 4, "Fresh, filling and dressed just enough."],
    [8, "Bea W.", 5, "The croissant arrived warm."],
    [9, "Minh D.", 5, "A clear, deep broth and a heap of herbs."],
    [10, "Ruth E.", 4, "Generous plates. Order extra garlic sauce."],
  ];
  return rows.map(([restaurant, userName, rating, comment], index) => ({
    id: `rev_${index + 1}`,
    restaurantId: `rest_${restaurant}`,
    userId: `user_${index + 2}`,
    userName,
    rating,
    comment,
    createdAt: `2026-11-${28 - index}T19:00:00Z`,
    orderId: null,
  }));
}
