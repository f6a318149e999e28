import { renaming } from "@apps/shared/standIn";

export const published = renaming(
  {
    "Noor Haddad": "Alex Johnson",
    "Tomas Lindqvist": "Sarah Chen",
    "Imani Okafor": "Mike Williams",
    "Keiko Arai": "Emily Davis",
    "Rafael Duarte": "James Wilson",
  },
  {
    "fernhill.example": "company.com",
    Projects: "Work Projects",
    Home: "Personal",
    Pictures: "Photos",
    "Team Handbook": "Shared Documents",
    Accounts: "Q4 Reports",
    "Site Drawings": "Design Assets",
    "Tax Returns": "Taxes 2025",
  },
);
