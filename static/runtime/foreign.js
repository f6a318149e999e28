// The part of the runtime that the engine gives to a page which the hub does not serve.

import { awaited, holdQuiet, offerControls, startWork, watchActivity } from "./activity.js";
import { wrapMethod } from "./native.js";
import { seedRandom } from "./random.js";
import { stepping, stopTime } from "./stepped.js";

if (stepping) {
  stopTime();
  // Each load has its own stream, or ids would repeat after a reload.
  seedRandom(`${stepping.seed} ${stepping.now}`);
}
watchActivity();
wrapMethod(globalThis, "fetch", (original, _, args) => awaited(original(...args)));
wrapMethod(XMLHttpRequest.prototype, "send", (original, request, args) => {
  original.apply(request, args);
  if (request.readyState === XMLHttpRequest.DONE) return;
  request.addEventListener("loadend", holdQuiet(), { once: true });
});
for (const type of ["pointerdown", "pointerup", "keydown", "input", "wheel", "drop"]) {
  addEventListener(type, startWork, true);
}
startWork();
// A slow module script may start its requests after the page has first gone quiet.
addEventListener("load", startWork);
offerControls();
