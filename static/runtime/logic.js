// For an app whose logic is on the server: its page sends input, and gets views.

import { holdQuiet } from "./activity.js";
import { noteInput } from "./input.js";
import { MARK_HEADER, pageMark, standing, startAgain } from "./link.js";
import { nativeTimeout } from "./native.js";
import { base, sid } from "./place.js";

/**
 * @typedef {object} Question
 * @property {string | null} input A numbered input as JSON; null if only a view is wanted.
 * @property {(view: unknown) => void} resolve
 * @property {(error: Error) => void} reject
 */

const INPUTS_AT_ONCE = 100;
const LONGEST_INPUT = 8000;
const LONGEST_ASKING_PAUSE = 1000;

/** @type {Question[]} */
const unanswered = [];
let inputCount = 0;

/**
 * By the `fetch` that the app sees, so that whatever waits for the app's requests waits for this.
 * @param {Question[]} questions
 * @param {boolean} [keepalive] The request outlives the page.
 * @returns {Promise<import("./link.js").Answer>}
 */
async function askLogic(questions, keepalive = false) {
  const url = `${location.origin}${base}/_hub/act?sid=${encodeURIComponent(sid)}`;
  const headers = { [MARK_HEADER]: pageMark(), "Content-Type": "application/json" };
  const body = `{"inputs":[${questions.flatMap(({ input }) => input ?? [])}]}`;
  try {
    const reply = await fetch(url, { method: "POST", headers, body, keepalive });
    return { status: reply.status, body: await reply.json() };
  } catch {
    return { status: 0, body: {} };
  }
}

/** One request at a time keeps the order. The hub skips an input that it has had before. */
async function askUntilAnswered() {
  const sendRest = () => void askLogic(unanswered.slice(0, INPUTS_AT_ONCE), true);
  addEventListener("pagehide", sendRest);
  for (let pause = 50; unanswered.length && !standing.abandoned; ) {
    const asked = unanswered.slice(0, INPUTS_AT_ONCE);
    const { status, body } = await askLogic(asked);
    if (body.refused === "stale_write") {
      startAgain();
    } else if (status === 0 || status === 408 || status === 429 || status > 500) {
      await new Promise((resolve) => nativeTimeout(resolve, pause));
      pause = Math.min(2 * pause, LONGEST_ASKING_PAUSE);
    } else {
      if (status === 200) standing.rev = body.rev;
      for (const { resolve, reject } of unanswered.splice(0, asked.length)) {
        if (status === 200) resolve(body.view);
        else reject(new Error(body.error));
      }
    }
  }
  removeEventListener("pagehide", sendRest);
}

/** @param {string | null} input */
function viewAfter(input) {
  return new Promise((resolve, reject) => {
    const isFirst = unanswered.push({ input, resolve, reject }) === 1;
    if (isFirst) void askUntilAnswered().finally(holdQuiet());
  });
}

/** What `cuaHub` offers such a page. */
export const logicCalls = {
  view: () => viewAfter(null),
  /** @param {unknown} input */
  act(input) {
    const text = JSON.stringify(input ?? null);
    if (new Blob([text]).size > LONGEST_INPUT) {
      throw new RangeError(`an input may be at most ${LONGEST_INPUT} bytes of JSON`);
    }
    noteInput();
    return viewAfter(`{"number":${++inputCount},"input":${text}}`);
  },
};
