import { madeFile } from "@apps/shared/madeFile";
import { subDays } from "date-fns";
import { utcStamp } from "../model/dates";
import { SYSTEM_NAMES } from "../model/folders";
import { addressOf, type Loose } from "../model/records";
import type { User } from "../model/types";
import letters from "./letters.json";
import { type Person, person } from "./people";
import { published } from "./published";

export const demoFolders: Loose[] = [
  ...SYSTEM_NAMES.map((name) => ({ id: `folder-${name}` })),
  { id: "folder-expenses", displayName: "Expenses", isFavorite: true },
  { id: "folder-invoices", displayName: "Invoices", isFavorite: true },
  { id: "folder-projects", displayName: "Projects" },
];

export const demoCategories: Loose[] = ["Blue", "Green", "Orange", "Purple", "Red", "Yellow"].map(
  (color) => ({ id: `cat-${color.toLowerCase()}`, displayName: `${color} category` }),
);

const serial = (n: number): string => String(n).padStart(3, "0");

/** A letter names people by their key in people.ts, and is dated [days ago, hour, minute]. */
export function demoMessages(now: Date, owner: User): Loose[] {
  const me = addressOf(owner);
  const who = (key: string) => (key.includes("@") ? key : person(key as Person));
  let files = 0;
  return published(letters).map(
    ({ from, to, cc, at, html, thread, attachments, ...fields }, index) => {
      const [days = 0, hour = 0, minute = 0] = at;
      const content = html.replaceAll("{me}", me.name.match(/[\p{L}-]+/u)?.[0] ?? "there");
      return {
        conversationId: `conv-${serial(thread ?? index + 1)}`,
        from: from ? who(from) : me,
        toRecipients: to?.map(who) ?? [me],
        ccRecipients: cc?.map(who),
        receivedDateTime: utcStamp(subDays(now, days), hour * 60 + minute),
        body: { contentType: "html", content },
        attachments: attachments?.map((file) => ({
          id: `att-${serial(++files)}`,
          size: madeFile(file.name, file.content).length,
          ...file,
        })),
        isRead: true,
        ...fields,
      };
    },
  );
}
