import { renaming } from "@apps/shared/standIn";

export const published = renaming(
  {
    "Robin Calloway": "Alex Johnson",
  },
  {
    "robin.calloway@mail.example": "alex.johnson@email.com",
    "(503) 555-0147": "(415) 555-0123",
    "48 Larch St": "123 Main St",
    "Apt 12": "Apt 4B",
    "97209": "94102",
    "910 Harbor Ave": "456 Market St",
    "Floor 6": "Suite 800",
    "97204": "94105",
    Portland: "San Francisco",
    OR: "CA",
    "Card ••••4242": "Visa ••••4242",
    "Online wallet": "PayPal",
    "Forno Lucia": "Bella Italia",
    "Kumo Kitchen": "Tokyo Express",
    "Griddle & Stack": "Burger Barn",
    "La Milpa Verde": "Taco Fiesta",
    "Paper Lantern House": "Golden Dragon",
    "Cardamom Lane": "Spice Route",
    "Sprout Counter": "The Green Bowl",
    "Early Crumb Bakery": "Sweet Treats Bakery",
    "Basil & Broth": "Pho King Good",
    "Olive & Ember": "Mediterranean Grill",
  },
);
