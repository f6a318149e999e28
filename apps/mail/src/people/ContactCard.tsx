import { isObject } from "@apps/shared";
import { format } from "date-fns";
import { dayOf } from "../model/dates";
import type { Contact } from "../model/types";
import { CategoryChips } from "../ui/Categories";
import { Face } from "../ui/Face";
import { Facts } from "../ui/Facts";

/** The published schema leaves the fields of an address open. */
const oneLine = (value: unknown): string =>
  isObject(value)
    ? Object.values(value).map(oneLine).filter(Boolean).join(", ")
    : String(value ?? "");

export function ContactCard({ contact }: { contact: Contact }) {
  return (
    <article className="reading" aria-label="Open contact">
      <div className="profile contact-head">
        <Face person={contact} size={76} />
        <div>
          <h2>{contact.displayName}</h2>
          <p className="muted">
            {[contact.jobTitle, contact.companyName].filter(Boolean).join(", ")}
          </p>
          <p className="chips">
            <CategoryChips names={contact.categories} />
          </p>
        </div>
      </div>
      <Facts
        facts={{
          Email: contact.emailAddresses.map((email) => email.address).join("\n"),
          "Mobile phone": oneLine(contact.mobilePhone),
          "Business phone": contact.businessPhones.join("\n"),
          "Home phone": contact.homePhones.join("\n"),
          Company: oneLine(contact.companyName),
          "Job title": oneLine(contact.jobTitle),
          Department: oneLine(contact.department),
          Office: oneLine(contact.officeLocation),
          "Business address": oneLine(contact.businessAddress),
          "Home address": oneLine(contact.homeAddress),
          Birthday: contact.birthday && format(dayOf(contact.birthday), "MMMM d, yyyy"),
          Notes: contact.personalNotes,
        }}
      />
    </article>
  );
}
