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

// Actions that are on their way count as taken.
function stepsLeft() {
  return view.playing ? Math.max(0, (view.limit ?? Infinity) - view.steps - waiting) : 0;
}

function showStatus() {
  const { steps, limit } = view;
  const count = limit ? `Steps left: ${limit - steps} of ${limit}` : `Steps: ${steps}`;
  const words = [steps !== undefined && !view.over && count, waiting && "Working…"];
  element("status").textContent = words.filter(Boolean).join(" · ");
}

function show(next) {
  const earlier = view;
  view = next;
  if (view.number !== earlier.number || view.over) showAnother();
  element("error").textContent = view.error ?? "";
  element("hint").textContent =
    view.limit - view.steps === 1
      ? "This is the last step. If you hold a button, let it go."
      : "While you hold a button, each pause is a step, and shows its effect.";
  // Choosing another would drop the work on this one.
  for (const button of element("recorded").querySelectorAll("button")) {
    button.disabled = view.over || (view.playing && view.steps > 0);
  }
  if (view.screenshot) element("screen").src = view.screenshot;
  // A button that is replaced between a press and its release loses the click.
  if (JSON.stringify([view.tabs, view.tab]) !== JSON.stringify([earlier.tabs, earlier.tab])) {
    element("tabs").replaceChildren(...(view.tabs ?? []).map(tabButton));
  }
}

// Another rollout has begun, or this one has ended.
function showAnother() {
  const { over, playing, result } = view;
  gestures.forget();
  if (playing) element("answer").value = "";
  element("title").textContent = over ? "Finished. You can close this page." : view.title;
  element("instruction").textContent = over ? "" : (view.instruction ?? "");
  element("controls").hidden = over || !view.instruction;
  element("fields").disabled = !playing;
  element("hint").hidden = !(playing && view.limit);
  element("stage").hidden = over || !view.screenshot;
  element("stage").classList.toggle("playing", playing);
  element("result").hidden = over || playing;
  element("score").textContent = result?.score ?? "All are recorded";
  element("score").className = result ? verdictOf(result) : "";
  const kept = result && !result.kept ? ["The earlier recording is kept."] : [];
  element("why").textContent = [...(result?.why ?? []), ...kept].join("\n");
  element("next").hidden = view.next === null;
  element("finish").className = view.next === null ? "main" : "";
  element("again").hidden = !result;
  element("recorded").replaceChildren(...view.recorded.map(recordedItem).reverse());
  giveKeysToTask();
}

function giveKeysToTask() {
  element("keys").focus({ preventScroll: true });
}

function verdictOf({ solved }) {
  return solved ? "solved" : "missed";
}

function tabButton(title, place) {
  const button = document.createElement("button");
  button.textContent = title || "Untitled";
  button.ariaCurrent = String(place === view.tab);
  // Control+9 is the last tab, whichever that is.
  button.onclick = () => gestures.act({ type: "key", text: `Control+${Math.min(place + 1, 9)}` });
  return button;
}

function recordedItem(recorded) {
  const [item, words, button] = ["li", "span", "button"].map((tag) => document.createElement(tag));
  words.textContent = `${recorded.name}: ${recorded.score}`;
  words.title = recorded.why.join("\n");
  words.className = verdictOf(recorded);
  button.textContent = "Redo";
  button.onclick = () => record(recorded.place);
  item.append(words, button);
  return item;
}

function record(place) {
  gestures.forget();
  ask("act", { record: place });
}

const gestures = watchGestures({
  screen: element("screen"),
  keys: element("keys"),
  sendsHovers: () => element("hover").checked,
  stepsLeft,
  isBusy: () => waiting > 0,
  typesElsewhere: (event) => !view.playing || event.target === element("answer"),
  send: (action) => view.playing && ask("act", { action }),
});
// The second click of a double click would land on whatever the first brought up.
addEventListener(
  "click",
  (event) => {
    if (!event.target.matches("button, #hover")) return;
    giveKeysToTask();
    if (event.detail > 1 && !event.target.matches("#wait, #hover")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);
element("controls").onsubmit = (event) => {
  event.preventDefault();
  gestures.act({ type: "done", text: element("answer").value });
};
element("wait").onclick = () => gestures.act({ type: "wait" });
element("fail").onclick = () => gestures.act({ type: "fail" });
element("restart").onclick = element("again").onclick = () => record(view.place);
element("next").onclick = () => record(view.next);
element("finish").onclick = () => ask("act", { finish: true });
ask("view");
