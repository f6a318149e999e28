// Shows its seed's `html`, one element in each row of 40 pixels, and runs its seed's `script`.
const query = `?sid=${new URLSearchParams(window.location.search).get("sid")}`;
globalThis.state = (await (await fetch(`/state${query}`)).json()).stored_state;

globalThis.save = (changes) => {
  globalThis.state = { ...globalThis.state, ...changes };
  const body = JSON.stringify({ action: "set_current", state: globalThis.state });
  fetch(`/post${query}`, { method: "POST", body });
};
globalThis.log = (entry) => globalThis.save({ log: [...globalThis.state.log, entry] });

document.querySelector("main").innerHTML = globalThis.state.html;
addEventListener("input", ({ target }) => {
  if (target.name) globalThis.save({ [target.name]: target.value });
});
new Function(globalThis.state.script)();
