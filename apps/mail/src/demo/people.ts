import { addWeeks, format, setDay } from "date-fns";
import type { Loose } from "../model/records";
import type { Address } from "../model/types";
import { published } from "./published";

const COMPANY = published("Harrowgate Instruments");

export const demoUser = published({
  id: "user-1",
  displayName: "Nora Lindqvist",
  email: "nora.lindqvist@harrowgate.example",
  avatarColor: "#7A4FB5",
  jobTitle: "Product Manager",
  company: COMPANY,
  timezone: "America/New_York",
});

/** Name, job title, department, and the company if it is not the user's. */
const PEOPLE = published({
  imani: ["Imani Okafor", "Design Lead", "Design"],
  tomas: ["Tomas Reyes", "Engineering Manager", "Engineering"],
  greta: ["Greta Halloran", "Financial Controller", "Finance"],
  devraj: ["Devraj Menon", "Firmware Engineer", "Engineering"],
  celia: ["Celia Fontaine", "Head of Product", "Product"],
  wen: ["Wen Zhao", "Marketing Manager", "Marketing"],
  oskar: ["Oskar Brandt", "Quality Engineer", "Engineering"],
  farah: ["Farah Siddiqui", "Legal Counsel", "Legal"],
  jonah: ["Jonah Whitlock", "Support Lead", "Customer Support"],
  marisol: ["Marisol Vega", "People Partner", "People"],
  kenji: ["Kenji Arakawa", "Data Analyst", "Product"],
  beatrix: ["Beatrix Adeyemi", "Sales Director", "Sales"],
  linnea: ["Linnea Lindqvist", "", "", ""],
  hugo: ["Hugo Marchetti", "Account Manager", "Sales", "Pellworth Plastics"],
  ruth: ["Ruth Castellano", "Operations Director", "Operations", "Alderbrook Orchards"],
  samir: ["Samir Haddad", "Test Engineer", "Certification", "Quillon Labs"],
  airline: ["Larkwing Air", "", "", "Larkwing Air"],
  hotel: ["Tidewater Lodge", "", "", "Tidewater Lodge"],
} as const);
export type Person = keyof typeof PEOPLE;

const FAVORITES = ["imani", "tomas", "devraj", "celia", "beatrix"];

export function person(key: Person): Address {
  const [name, , , company = COMPANY] = PEOPLE[key];
  const mailbox = name === company ? "bookings" : name.toLowerCase().replace(" ", ".");
  return {
    name,
    email: `${mailbox}@${company.match(/\w+/)?.[0].toLowerCase() || "postbox"}.example`,
  };
}

export const birthdayOfTomas = (now: Date): Date => addWeeks(setDay(now, 2), 1);

export function demoContacts(now: Date): Loose[] {
  return (Object.keys(PEOPLE) as Person[]).map((key, index) => {
    const [name, jobTitle, department, company = COMPANY] = PEOPLE[key];
    return {
      displayName: name,
      emailAddresses: [{ address: person(key).email, name }],
      businessPhones: company ? [`(617) 555-01${10 + index}`] : [],
      mobilePhone: name === company ? null : `(857) 555-01${40 + index}`,
      jobTitle: jobTitle || null,
      department: department || null,
      companyName: company || null,
      officeLocation: company === COMPANY ? `Mill Building, floor ${2 + (index % 3)}` : null,
      birthday: key === "tomas" ? format(birthdayOfTomas(now), "'1988'-MM-dd") : null,
      personalNotes: key === "ruth" ? "Runs the 40-probe pilot. Prefers calls before noon." : "",
      isFavorite: FAVORITES.includes(key),
    };
  });
}
