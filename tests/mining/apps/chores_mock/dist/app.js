// A list of chores for the miner's tests. Like a real app, it writes times, ids and a log on the side.
const query = `?sid=${new URLSearchParams(location.search).get("sid")}`;
const state = (await (await fetch(`/state${query}`)).json()).stored_state;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function save() {
  const body = JSON.stringify({ action: "set_current", state });
  fetch(`/post${query}`, { method: "POST", body });
  show();
}

function change(chore, fields) {
  Object.assign(chore, fields, { touched: new Date().toISOString() });
  state.activity.push({ id: crypto.randomUUID(), chore: chore.id });
  save();
}

function row(chore) {
  const finish = { disabled: chore.done, onclick: () => change(chore, { done: true }) };
  const link = make("a", { href: `#${chore.id}` }, chore.title);
  const cells = [link, chore.room, chore.owner, make("button", finish, "Mark done")];
  return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
}

function list() {
  const field = make("input", { placeholder: "New chore" });
  const onsubmit = (event) => {
    event.preventDefault();
    if (!field.value) return;
    const made = { id: crypto.randomUUID(), title: field.value, touched: Date.now() };
    state.chores.push({ ...made, room: "Hall", owner: "Nobody", done: false });
    save();
  };
  const heads = ["Chore", "Room", "Owner"].map((text) => make("th", {}, text));
  const table = make("table", {}, make("tr", {}, ...heads), ...state.chores.map(row));
  return [table, make("form", { onsubmit }, field)];
}

function details(chore) {
  const onclick = () => {
    if (!confirm("Delete it?")) return;
    state.chores = state.chores.filter((each) => each !== chore);
    save();
  };
  const rooms = ["Garden", "Study", "Kitchen", "Hall"].map((room) =>
    make("option", { selected: room === chore.room }, room),
  );
  const onchange = (event) => change(chore, { room: event.target.value });
  const room = make("label", {}, "Room", make("select", { onchange }, ...rooms));
  return [make("h1", {}, chore.title), room, make("button", { onclick }, "Delete")];
}

function show() {
  const chore = state.chores.find((each) => `#${each.id}` === location.hash);
  document.querySelector("main").replaceChildren(...(chore ? details(chore) : list()));
}

addEventListener("hashchange", () => {
  state.trail.last = location.hash;
  save();
});
show();
