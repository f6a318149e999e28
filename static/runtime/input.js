// Telling the hub of input, so that /go waits for the save that follows it.

import { awaited, holdQuiet, hurryTimers, isWorking, startWork, whenQuiet } from "./activity.js";
import { mayPass, standing, startAgain, tellHub, tellHubNow } from "./link.js";
import { elapsed, nativeTimeout, wrapMethod } from "./native.js";
import { rememberSid, sid } from "./place.js";
import { saveNow, saveOnClosing } from "./saver.js";
import { stepping } from "./stepped.js";
import { storeItem } from "./storage.js";
import { isPage } from "./urls.js";

const INPUT_EVENTS = `pointerdown pointerup mousedown mouseup click dblclick auxclick contextmenu
  wheel touchstart touchend keydown keyup beforeinput input change submit compositionend cut paste
  dragstart drop dragend`.split(/\s+/);
/** Well inside the hub's lease on a busy page. */
const RENEWAL = 2000;
const RETRY_PAUSE = 500;
const LONGEST_NAVIGATION = 5000;

let inputTurn = 0;
let isLeaving = false;
/** @type {number | null} When the hub was last told that the page is busy; null if it is not. */
let toldBusyAt = null;

/** @param {string} kind */
const signalOf = (kind) => JSON.stringify({ kind, turn: inputTurn });

/** Returns false if the page is out of date, and the input must not reach the app. */
export function noteInput() {
  if (standing.abandoned) return false;
  standing.inputs++;
  if (!standing.touched) {
    // What the app did on loading has to be saved apart from what the agent is about to do.
    hurryTimers();
    saveNow();
    standing.touched = true;
  }
  return signalWork();
}

/** Returns false if the page is out of date. */
export function signalWork() {
  startWork();
  if (toldBusyAt !== null && elapsed() - toldBusyAt < 1.5 * RENEWAL) return true;
  // The engine waits for a stepped page itself, so the hub need only learn that settling is over.
  if (stepping && inputTurn) return true;

  // A link that is opened in a new tab finds its sid there.
  rememberSid(storeItem);
  inputTurn++;
  // Blocking, so that whoever sent the input cannot reach /go before the hub knows of it.
  if (tellHubNow("/_hub/signal", signalOf("input")).body.stale) startAgain();
  if (standing.abandoned) return false;
  if (stepping) {
    closeLast();
    void awaited(sayQuiet());
    return true;
  }
  if (toldBusyAt === null) void stayBusy();
  toldBusyAt = elapsed();
  return true;
}

function onClosing() {
  const isBusy = toldBusyAt !== null;
  saveOnClosing({ closing: isBusy ? inputTurn : 0, successor: isBusy && isLeaving });
}

/** @param {{destination: {url: string, sameDocument: boolean}, downloadRequest: unknown}} event */
function onNavigate({ destination, downloadRequest }) {
  const url = new URL(destination.url);
  const isOwnSession = (url.searchParams.get("sid") ?? sid) === sid;
  if (destination.sameDocument || downloadRequest !== null || !isPage(url) || !isOwnSession) return;
  isLeaving = true;
  // The page stays busy until it is replaced, or until it seems that it will not be.
  const release = holdQuiet();
  nativeTimeout(() => {
    isLeaving = false;
    release();
  }, LONGEST_NAVIGATION);
}

/** After the app's own listeners, which may save too. */
function closeLast() {
  removeEventListener("pagehide", onClosing);
  addEventListener("pagehide", onClosing);
}

async function stayBusy() {
  closeLast();
  const renewing = setInterval(() => {
    toldBusyAt = elapsed();
    void tellHub("/_hub/signal", signalOf("busy"));
  }, RENEWAL);
  while (isWorking()) await whenQuiet();
  clearInterval(renewing);
  toldBusyAt = null;
  void sayQuiet();
}

/** The hub counts the page as busy until it has this, so a failure is not the end of it. */
async function sayQuiet(signal = signalOf("quiet")) {
  const answer = await tellHub("/_hub/signal", signal, true);
  if (mayPass(answer)) nativeTimeout(() => sayQuiet(signal), RETRY_PAUSE);
}

async function catchUp() {
  if (document.hidden || standing.abandoned) return;
  const turn = inputTurn;
  const { body } = await awaited(tellHub("/_hub/signal", signalOf("look")));
  // A reload would interrupt work that has begun meanwhile, and its saves merge anyway.
  const isIdle = turn === inputTurn && toldBusyAt === null;
  if (isIdle && (body.stale || body.behind)) startAgain();
}

export function watchInput() {
  /** @param {Event} event */
  const onInput = (event) => {
    if (noteInput()) return;
    event.stopImmediatePropagation();
    if (event.type !== "wheel" && event.type !== "touchstart") event.preventDefault();
  };
  // The app's own handlers can hold the page until the hub's lease on it has lapsed.
  const afterInput = () => toldBusyAt !== null && signalWork();
  for (const type of INPUT_EVENTS) {
    addEventListener(type, onInput, true);
    addEventListener(type, afterInput, { passive: true });
  }

  // Answering a dialog is input that no event reports.
  for (const name of ["alert", "confirm", "prompt"]) {
    wrapMethod(globalThis, name, (original, _, args) => {
      // The dialog blocks the page for as long as the agent likes, and nobody should wait for that.
      saveNow();
      if (toldBusyAt !== null) {
        tellHubNow("/_hub/signal", signalOf("quiet"));
        toldBusyAt = -Infinity;
      }
      const answer = original(...args);
      noteInput();
      return answer;
    });
  }

  addEventListener("focus", catchUp);
  document.addEventListener("visibilitychange", () => {
    // A hidden tab's timers are held back, and with them its save.
    if (document.hidden) hurryTimers();
    else void catchUp();
  });
  addEventListener("pageshow", (event) => event.persisted && startAgain());

  Reflect.get(globalThis, "navigation")?.addEventListener("navigate", onNavigate);
  addEventListener("pagehide", hurryTimers);
  closeLast();
}
