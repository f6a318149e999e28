// A counter for the task runner's tests. A seed's `habit` makes it misbehave.
const query = `?sid=${new URLSearchParams(window.location.search).get("sid")}`;
let state = (await (await fetch(`/state${query}`)).json()).stored_state;

function commit(changes, kept = state) {
  state = { ...kept, ...changes };
  document.querySelector("h1").textContent = `${state.title}: ${state.count}`;
  const body = JSON.stringify({ action: "set_current", state });
  setTimeout(() => fetch(`/post${query}`, { method: "POST", body }), 50);
}

function add(tag, textContent, top, properties = {}) {
  const element = Object.assign(document.createElement(tag), { textContent }, properties);
  element.style.cssText = `position: absolute; left: 0; top: ${top}px; margin: 0; height: 30px`;
  document.body.append(element);
}

function hang() {
  for (;;) Math.random();
}

if (state.habit === "crashes") throw new Error("the seed has no rows");
if (state.habit === "hangs") hang();
if (state.habit === "apologises") add("p", "Something went wrong. Please reload.", 0);
add("h1", "", 300);
add("button", "Add", 0, { onclick: () => commit({ count: state.count + 1 }) });
add("input", "", 40, { oninput: (event) => commit({ typed: event.target.value }) });
add("button", "Name", 80, { onclick: () => commit({ title: prompt("Which name?", "Unnamed") }) });
add("button", "Hang", 120, { onclick: () => setTimeout(hang, 200) });
add("a", "Inspect", 160, { href: "/go" });
add("select", "", 200, {
  innerHTML: "<option>Small<option>Large",
  onchange: (event) => commit({ size: event.target.value }),
});
if (state.habit === "destroys") commit({ title: "Demo", count: 0 }, {});
else commit({ loaded: true, zone: Intl.DateTimeFormat().resolvedOptions().timeZone });

if (state.habit === "logs") {
  const log = (entry) => commit({ log: [...(state.log ?? []), entry] });
  for (const type of ["mousedown", "mouseup", "dblclick"]) {
    addEventListener(type, (event) => log(`${type} ${event.button} ${event.x},${event.y}`));
  }
  addEventListener("scroll", () => commit({ scrolled: scrollY }));
  addEventListener("mousemove", (event) => commit({ pointer: `${event.x},${event.y}` }));
}
