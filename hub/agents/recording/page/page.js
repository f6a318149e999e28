// Shows the rollout that is being recorded, and sends the person's actions to it, one at a time.

import { watchGestures } from "./gestures.js";

const element = (id) => document.getElementById(id);
let view = {};
let queue = Promise.resolve();
let waiting = 0;

function ask(route, order) {
  waiting += 1;
  showStatus();
  const request = order && {
    method: "POST",
    body: JSON.stringify({ number: view.number, ...order }),
  };
  queue = queue.then(async () => {
    try {
      if (!view.over) show(await (await fetch(route, request)).json());
    } catch {
      element("error").textContent = "The recorder does not answer. See its terminal.";
    }
    waiting -= 1;
    showStatus();
  });
}

function showStatus() {
  element("status").textContent = waiting ? "Working…" : `Steps: ${view.steps}`;
}

function show(next) {
  if (next.number !== view.number) element("answer").value = "";
  view = next;
  element("title").textContent = view.over ? "All recorded. You can close this page." : view.title;
  element("instruction").textContent = view.instruction ?? "";
  element("error").textContent = view.error ?? "";
  element("controls").hidden = element("stage").hidden = view.over;
  element("outcomes").replaceChildren(...view.outcomes.map(outcomeItem).reverse());
  if (view.over) return;
  element("screen").src = view.screenshot;
  element("tabs").replaceChildren(...view.tabs.map(tabButton));
}

function tabButton(title, place) {
  const button = document.createElement("button");
  button.textContent = title || "Untitled";
  button.ariaCurrent = String(place === view.tab);
  button.onclick = () => {
    // Control+9 is the last tab, whichever that is.
    act({ type: "key", text: `Control+${Math.min(place + 1, 9)}` });
    element("keys").focus({ preventScroll: true });
  };
  return button;
}

function outcomeItem({ task, status, reward, reason, checks }) {
  const item = document.createElement("li");
  const missed = Object.keys(checks).filter((name) => checks[name] < 1);
  const notes = [reason, missed.length && `missed: ${missed.join(", ")}`].filter(Boolean);
  item.textContent = [`${task}: ${status} ${reward ?? ""}`.trim(), ...notes].join(" · ");
  return item;
}

const act = watchGestures({
  screen: element("screen"),
  keys: element("keys"),
  sendsHovers: () => element("hover").checked,
  send: (action) => ask("act", { action }),
});
element("controls").onsubmit = (event) => {
  event.preventDefault();
  act({ type: "done", text: element("answer").value });
};
element("wait").onclick = () => act({ type: "wait" });
element("fail").onclick = () => act({ type: "fail" });
element("restart").onclick = () => ask("act", { restart: true });
ask("view");
