/** Buttons that change something. Each asks first, and shows the hub's error if it fails. */

/** @import {Child} from "./dom.js" */
import { appPath } from "./api.js";
import { element, fill } from "./dom.js";
import { updates } from "./live.js";
import { failure } from "./widgets.js";

/**
 * @param {string} label
 * @param {() => Child[]} question A field's title says what it takes.
 * @param {(form: FormData) => Promise<unknown>} act
 */
export function actionButton(label, question, act) {
  const tone = label === "Delete" ? "danger" : "";
  return element("button", { className: tone, onclick: ask }, label);

  function ask() {
    const outcome = element("div", "");
    const cancel = element("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
    const confirm = element("button", { className: `primary ${tone}` }, label);
    const buttons = element("div", "actions", cancel, confirm);
    const form = element("form", "", element("h2", "", label), ...question(), outcome, buttons);
    const dialog = element("dialog", { ariaLabel: label, onclose: () => dialog.remove() }, form);
    /** @param {Event} event */
    const refuse = (event) => {
      event.preventDefault();
      fill(outcome, failure(new Error(/** @type {HTMLElement} */ (event.target).title)));
    };
    form.addEventListener("invalid", refuse, true);
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      confirm.disabled = true;
      try {
        await act(new FormData(form));
        dialog.close();
        updates.dispatchEvent(new Event("refresh"));
      } catch (error) {
        fill(outcome, failure(/** @type {Error} */ (error)));
        confirm.disabled = false;
      }
    });
    document.body.append(dialog);
    dialog.showModal();
  }
}

export function closeQuestions() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {string} text */
export function asking(text) {
  return () => [element("p", "", text)];
}

/**
 * @param {string} app
 * @param {string} [sid]
 * @param {string} [pageUrl] its episode's
 */
export function openLink(app, sid = "", pageUrl = undefined) {
  // An empty sid is the shared session. With none, a page opens the one that the browser last used.
  const href = `${appPath(app, pageUrl)}?${new URLSearchParams({ sid })}`;
  // Without `noreferrer` the app could reach this tab, and the token in its storage.
  return element("a", { className: "button", href, target: "_blank", rel: "noreferrer" }, "Open");
}
