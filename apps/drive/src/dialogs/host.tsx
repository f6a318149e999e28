import { type ReactNode, useEffect, useState } from "react";

let show: (dialog: ReactNode) => void = () => {};

export const openDialog = (dialog: ReactNode) => show(dialog);
export const closeDialog = () => show(null);

/** Holds the one open dialog, so that it outlives the row or menu that opened it. */
export function DialogHost() {
  const [dialog, setDialog] = useState<ReactNode>(null);
  useEffect(() => {
    show = setDialog;
  }, []);
  return dialog;
}
