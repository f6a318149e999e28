// An app built for "/", with the habits of the real ones. A test picks them in `globalThis.habits`.
const habits = { saveDelay: 300, action: "set_current", ...globalThis.habits };
const sid = habits.sid ?? new URLSearchParams(window.location.search).get("sid");
const query = sid ? `?sid=${encodeURIComponent(sid)}` : "";
const storageKey = sid ? `notes_${sid}` : "notes";

const demo = () => ({
  user: "Demo user",
  notes: ["Water the plants", "Book the dentist"].map((text, at) => ({ id: `demo-${at}`, text })),
});

let state;
let saveTimer;

function post(body) {
  return fetch(`/post${query}`, { method: "POST", body: JSON.stringify(body) });
}

function commit(next) {
  state = next;
  render();
  localStorage.setItem(storageKey, JSON.stringify(state));
  if (habits.neverPosts) return;
  clearTimeout(saveTimer);
  saveTimer = setTimeout(() => post({ action: habits.action, state }), habits.saveDelay);
}

function changeNote(id, fields) {
  const notes = state.notes.map((note) => (note.id === id ? { ...note, ...fields } : note));
  commit({ ...state, notes });
}

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function link(text, path) {
  const anchor = element("a", text);
  anchor.setAttribute("href", path);
  anchor.onclick = (event) => {
    event.preventDefault();
    history.pushState(null, "", path);
    follow();
  };
  return anchor;
}

/** Opening a note marks it as read, however its URL was reached. */
function follow() {
  const id = document.defaultView.location.pathname.match(/^\/notes\/(.+)/)?.[1];
  if (id) changeNote(id, { read: true });
  else render();
}

function row(note) {
  const star = () => changeNote(note.id, { stars: note.stars + 1 });
  const item = element("li", "");
  item.append(link(note.text.slice(0, 80), `/notes/${note.id}`));
  item.append(element("button", `Star ${note.id}`, { onclick: star }));
  return item;
}

function render() {
  const add = () => {
    const note = { id: crypto.randomUUID(), text: "New note", made: Date.now() };
    commit({ ...state, notes: [...state.notes, { stars: 0, read: false, ...note }] });
  };
  const clear = () => commit({ user: "", notes: [] });
  document
    .querySelector("main")
    .replaceChildren(
      element("p", `${state.user} at ${window.location.pathname}`, { id: "place" }),
      element("button", "Add", { onclick: add }),
      element("button", "Clear", { onclick: clear }),
      link("Inspect", "/go"),
      ...state.notes.slice(0, 50).map(row),
    );
}

async function load() {
  const stored = localStorage.getItem(storageKey);
  if (stored) return JSON.parse(stored);
  if (habits.ignoresSeed) return demo();
  const reading = fetch(`/${habits.loadsFrom ?? "state"}${query}`);
  if (habits.savesWhileReading) void post({ action: "set", state: demo() });
  const reply = await (await reading).json();
  if (habits.wantsBareState) return reply ?? demo();
  return (habits.loadsFrom ? reply.initial_state : reply.stored_state) ?? demo();
}

const loaded = await load();
const notes = loaded.notes.map((note) => ({ stars: 0, read: false, ...note }));
commit({ user: "Nobody", ...loaded, notes });
follow();
addEventListener("popstate", follow);

// For tests: the `window` that a bundle sees, and ways to act as the app.
Object.assign(globalThis, { appWindow: window, post, commit });
