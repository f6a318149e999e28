// The page runtime. scripts/build-runtime makes one script of it, which runs before the app's.

import { holdQuiet, offerControls, startWork, watchActivity } from "./activity.js";
import { expectState } from "./api.js";
import { supplyClipboard } from "./clipboard.js";
import { fixClock } from "./clock.js";
import { rewriteElements } from "./elements.js";
import { signalWork, watchInput } from "./input.js";
import { standing, tellHubNow } from "./link.js";
import { logicCalls } from "./logic.js";
import { nativeTimeout } from "./native.js";
import { routeNavigation } from "./navigation.js";
import { routeRequests } from "./network.js";
import { resendSaves } from "./outbox.js";
import { base, pinOwnUrl, rememberSid } from "./place.js";
import { seedRandom } from "./random.js";
import { startFrom } from "./saver.js";
import { onStored, preseed } from "./seeding.js";
import { stepping, stopTime } from "./stepped.js";
import { replaceStorage, storeItem } from "./storage.js";
import { fixTimezone } from "./timezone.js";
import { innerPath } from "./urls.js";
import { replaceWindow } from "./window.js";

const RETRY_PAUSE = 2000;

/** The agent asked for this URL: it is no reload, and no redirect by the app. */
function isVisit() {
  const [entry] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  return entry?.type !== "reload" && !document.referrer.startsWith(`${location.origin}${base}/`);
}

function placeInApp() {
  const query = new URLSearchParams(location.search);
  query.delete("sid");
  return `${innerPath(location)}?${query}${location.hash}`;
}

/**
 * An app that ran without its session would show demo data, and lose the agent's work.
 * @param {import("./link.js").Answer} answer
 */
function showFailure({ status, body }) {
  stop();
  const shown = document.createElement("body");
  shown.textContent = `Something went wrong: ${body.error}`;
  document.documentElement.replaceChildren(shown);
  if (status === 0 || status >= 500) nativeTimeout(() => location.reload(), RETRY_PAUSE);
}

function boot() {
  const visit = isVisit();
  pinOwnUrl();
  const answer =
    resendSaves() ?? tellHubNow("/_hub/open", JSON.stringify({ url: placeInApp(), visit }));
  if (answer.status !== 200) return showFailure(answer);
  const opening = answer.body;
  Object.assign(standing, { epoch: opening.epoch, rev: opening.rev, private: opening.private });
  rememberSid(storeItem);

  if (stepping) stopTime();
  else if (opening.now !== null) fixClock(opening.now);
  if (opening.timezone) fixTimezone(opening.timezone);
  if (opening.seed !== null) seedRandom(opening.seed);
  supplyClipboard();

  startFrom(opening.state);
  expectState(opening.state !== null);
  replaceStorage(opening, onStored);
  if (opening.state) preseed({ ...opening.state, ...opening.missing });

  watchActivity();
  watchInput();
  routeRequests();
  routeNavigation(opening.guarded, visit);
  rewriteElements();
  replaceWindow();

  addEventListener("load", holdQuiet(), { once: true });
  startWork();
  // Opening a link can be work in itself, such as reading a message.
  if (!opening.settling) signalWork();
  offerControls(logicCalls);
}

boot();
