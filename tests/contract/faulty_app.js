// A small app that keeps the contract on any server, but for the one fault that its page names.
const { fault, outside } = document.documentElement.dataset;
const has = (...faults) => faults.includes(fault);

const sid =
  new URLSearchParams(window.location.search).get("sid") ??
  (has("forgets_sid") ? "" : localStorage.getItem("sid"));
localStorage.setItem("sid", sid);
const storageKey = has("shares_storage") ? "list" : `list_${sid}`;

const demo = {
  owner: { name: "Demo owner" },
  items: ["Paint the fence", "Oil the gate", "Clear the gutter"].map((title, id) => ({
    id,
    title,
  })),
};

function post(state, action = "set_current", more = {}) {
  if (has("never_posts")) return;
  const request = new XMLHttpRequest();
  request.open(
    "POST",
    `/post?sid=${has("posts_to_last_sid") ? localStorage.getItem("sid") : sid}`,
    false,
  );
  request.send(JSON.stringify({ action, state, ...more }));
}

function add(state) {
  const id = state.items.length;
  const next = { ...state, items: [...state.items, { id, title: `Chore ${id}` }] };
  if (has("saves_late")) setTimeout(() => post(next, "set_current", { slow: true }), 300);
  else post(next);
  show(next);
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function line({ title }) {
  if (!has("is_an_editor")) return element("p", { textContent: title });
  const canvas = element("canvas", { height: 20 });
  canvas.getContext("2d").fillText(title, 0, 15);
  return canvas;
}

function show(state) {
  const owner = has("needs_whole_seed") ? state.owner.name : state.owner?.name;
  document.body.replaceChildren(
    element("h1", { textContent: `The chores of ${owner ?? "the house"}` }),
    ...state.items.map(line),
  );
  if (!has("has_no_controls")) {
    document.body.append(element("button", { textContent: "Add", onclick: () => add(state) }));
  }
  if (has("loads_outside")) document.body.append(element("img", { src: `${outside}/logo.png` }));
  localStorage.setItem(storageKey, JSON.stringify(state));
}

async function load() {
  const copy = JSON.parse(localStorage.getItem(storageKey));
  if (copy && has("prefers_its_copy", "shares_storage", "ignores_seed")) return copy;
  if (has("ignores_seed")) return demo;
  const reply = await (await fetch(`/state?sid=${sid}`)).json();
  return has("wants_bare_state") ? reply : reply.stored_state;
}

if (has("throws_markup"))
  throw new Error('</script></td>"><img src=x onerror=alert(1)>\x1b[2J[/b]');

let state = await load();
if (!state) {
  state = has("is_an_editor") ? { items: [] } : demo;
  post(state, "set");
  // Too long a delay to count as a pending save, so the page is quiet meanwhile.
  if (has("starts_slowly")) await new Promise((resolve) => setTimeout(resolve, 1500));
}
const isReload = performance.getEntriesByType("navigation")[0].type === "reload";
if (has("tidies_on_load") || (has("tidies_on_reload") && isReload)) {
  state = { sortBy: "id", ...state };
  post(state);
}
show(state);
