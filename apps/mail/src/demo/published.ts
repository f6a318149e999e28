import { renaming } from "@apps/shared/standIn";

export const published = renaming(
  {
    "Nora Lindqvist": "Katy Reid",
    "Imani Okafor": "Elvia Atkins",
    "Tomas Reyes": "Marcus Chen",
    "Greta Halloran": "Lydia Bauer",
    "Devraj Menon": "Kevin Thompson",
    "Celia Fontaine": "Alex Wilber",
    "Wen Zhao": "Megan Bowen",
    "Oskar Brandt": "Pradeep Gupta",
    "Farah Siddiqui": "Nestor Wilke",
    "Jonah Whitlock": "Johanna Lorenz",
    "Marisol Vega": "Isaiah Langer",
    "Kenji Arakawa": "Lee Gu",
    "Beatrix Adeyemi": "Miriam Graham",
    "Linnea Lindqvist": "Daisy Phillips",
    "Hugo Marchetti": "Amanda Brady",
    "Ruth Castellano": "Shannon Trine",
    "Samir Haddad": "Kristin Patterson",
  },
  {
    "nora.lindqvist@harrowgate.example": "katyreid@outlook.com",
    "harrowgate.example": "contoso.example",
    "Harrowgate Instruments": "Contoso Ltd",
    "Pellworth Plastics": "Brady Real Estate",
    "Alderbrook Orchards": "Fabrikam Inc",
    "Quillon Labs": "Woodgrove Bank",
    "Larkwing Air": "Contoso Airlines",
    "Tidewater Lodge": "Margie's Travel",
  },
);
