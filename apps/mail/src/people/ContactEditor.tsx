import { DateInput, Field, FormDialog } from "@apps/shared";
import { dayKey, dayOf } from "../model/dates";
import { applyEdits } from "../model/edits";
import { colorFor, initialsOf, isEmail } from "../model/text";
import type { Contact } from "../model/types";
import { update, useAppState } from "../state/store";
import { CategoryPicker } from "../ui/Categories";
import { Problem, useForm } from "../ui/forms";

const formOf = (contact: Contact) => ({
  givenName: contact.givenName,
  surname: contact.surname,
  email: contact.emailAddresses[0]?.address ?? "",
  mobilePhone: String(contact.mobilePhone ?? ""),
  businessPhone: contact.businessPhones[0] ?? "",
  homePhone: contact.homePhones[0] ?? "",
  companyName: String(contact.companyName ?? ""),
  jobTitle: String(contact.jobTitle ?? ""),
  department: String(contact.department ?? ""),
  officeLocation: String(contact.officeLocation ?? ""),
  birthday: contact.birthday ? dayKey(dayOf(contact.birthday)) : "",
  personalNotes: contact.personalNotes,
  categories: contact.categories,
});

function fieldsOf(contact: Contact, form: ReturnType<typeof formOf>) {
  const [givenName, surname, address] = [
    form.givenName.trim(),
    form.surname.trim(),
    form.email.trim(),
  ];
  const displayName = `${givenName} ${surname}`.trim() || form.companyName.trim() || address;
  const optional = (text: string) => text.trim() || null;
  // The form holds the first of each list; the rest stay.
  const phones = (first: string, list: string[]) =>
    [first.trim(), ...list.slice(1)].filter(Boolean);
  const [email, ...otherEmails] = contact.emailAddresses;
  return {
    givenName,
    surname,
    displayName,
    initials: initialsOf(displayName),
    emailAddresses: address
      ? [{ name: displayName, ...email, address }, ...otherEmails]
      : otherEmails,
    mobilePhone: optional(form.mobilePhone),
    businessPhones: phones(form.businessPhone, contact.businessPhones),
    homePhones: phones(form.homePhone, contact.homePhones),
    companyName: optional(form.companyName),
    jobTitle: optional(form.jobTitle),
    department: optional(form.department),
    officeLocation: optional(form.officeLocation),
    birthday: optional(form.birthday),
    personalNotes: form.personalNotes,
    categories: form.categories,
  };
}

const ROWS = [
  [
    ["First name", "givenName"],
    ["Last name", "surname"],
  ],
  [
    ["Email", "email"],
    ["Mobile phone", "mobilePhone"],
  ],
  [
    ["Company", "companyName"],
    ["Job title", "jobTitle"],
  ],
  [
    ["Department", "department"],
    ["Office", "officeLocation"],
  ],
  [
    ["Business phone", "businessPhone"],
    ["Home phone", "homePhone"],
    ["Birthday", "birthday"],
  ],
] as const;

interface ContactEditorProps {
  contact: Contact;
  onSaved: (id: string) => void;
  onClose: () => void;
}

/** Edits `contact`, and adds it to the contacts if it is not there yet. */
export function ContactEditor({ contact, onSaved, onClose }: ContactEditorProps) {
  const isNew = !useAppState().contacts.some((other) => other.id === contact.id);
  const { initial, values, set, bind, edited } = useForm(() => formOf(contact));
  const fields = fieldsOf(contact, values);
  const email = values.email.trim();
  const problem =
    email && values.email !== initial.email && !isEmail(email)
      ? "The email address is not complete."
      : "";

  function save() {
    update((state) => {
      if (isNew)
        state.contacts.push({ ...contact, ...fields, avatarColor: colorFor(fields.displayName) });
      else applyEdits(state.contacts, contact.id, fieldsOf(contact, initial), fields);
    });
    onSaved(contact.id);
  }

  const footer = (
    <>
      <CategoryPicker names={values.categories} onChange={(categories) => set({ categories })} />
      <Problem>{problem}</Problem>
    </>
  );
  return (
    <FormDialog
      title={isNew ? "New contact" : "Edit contact"}
      width={660}
      submitLabel="Save"
      canSubmit={fields.displayName !== "" && !problem}
      edited={edited}
      onSubmit={save}
      onClose={onClose}
      footer={footer}
    >
      {ROWS.map((row) => (
        <div key={row[0][1]} className="columns">
          {row.map(([label, key]) => (
            <Field key={key} label={label}>
              {key === "birthday" ? (
                <DateInput
                  past
                  value={values.birthday}
                  onChange={(birthday) => set({ birthday })}
                />
              ) : (
                <input {...bind(key)} />
              )}
            </Field>
          ))}
        </div>
      ))}
      <Field label="Notes">
        <textarea rows={2} {...bind("personalNotes")} />
      </Field>
    </FormDialog>
  );
}
