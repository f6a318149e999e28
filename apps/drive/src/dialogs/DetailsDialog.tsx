import { Field, FormDialog } from "@apps/shared";
import { useState } from "react";
import { setFields } from "../state/actions";
import { findUser, locationOf } from "../state/select";
import { useAppState } from "../state/store";
import type { Item } from "../state/types";
import { formatSize, formatTime, kindOf } from "../ui/kinds";
import { Facts } from "./Facts";
import { closeDialog } from "./host";

export function DetailsDialog({ item }: { item: Item }) {
  const state = useAppState();
  const [description, setDescription] = useState(item.description ?? "");
  const access = item.sharedWith.map((to) => `${findUser(state, to.userId).name} (${to.role})`);
  return (
    <FormDialog
      title={item.name}
      width={500}
      submitLabel="Save"
      canSubmit={description !== (item.description ?? "")}
      onSubmit={() => setFields([item], { description })}
      onClose={closeDialog}
    >
      <Facts
        facts={{
          Type: kindOf(item).label,
          Size: formatSize(item),
          Location: locationOf(state, item),
          Owner: findUser(state, item.ownerId).name,
          "Shared with": access.join(", ") || "No one",
          Created: formatTime(item.createdAt),
          Modified: formatTime(item.modifiedAt),
          Opened: formatTime(item.accessedAt),
        }}
      />
      <Field label="Description">
        <textarea rows={3} value={description} onChange={(e) => setDescription(e.target.value)} />
      </Field>
    </FormDialog>
  );
}
