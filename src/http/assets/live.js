// Keeps the page current, and says when it cannot. Everything works without it, by reloading.
import { redraw } from "./redraw.js";

/** Some changes are not announced, such as an edit to the configuration. */
const LOOK_EVERY_MS = 15_000;
const ANSWERS_WITHIN_MS = 20_000;
const LEAVES_WITHIN_MS = 2000;

const main = document.querySelector("main");
const [stopped, signedOut] = ["stopped", "signed-out"].map((id) => document.getElementById(id));
let isStale = false;
let isFetching = false;
let isPressing = false;
let leftAt = -Infinity;
let lookedAt = performance.now();
let source;

const isLeaving = () => performance.now() - leftAt < LEAVES_WITHIN_MS;

async function refresh() {
  // Nothing announces the progress of a replay.
  const wait = stopped.hidden && !main.querySelector(".replay progress") ? LOOK_EVERY_MS : 1000;
  isStale ||= performance.now() - lookedAt > wait;
  if (!isStale || isFetching || isPressing || isLeaving() || document.hidden) return;
  [isStale, isFetching] = [false, true];
  try {
    const response = await fetch(main.dataset.address, {
      headers: { "Intray-Refresh": "1" },
      signal: AbortSignal.timeout(ANSWERS_WITHIN_MS),
    });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    // A proxy answers with an error of its own for a service that has stopped.
    stopped.hidden = response.status < 500;
    signedOut.hidden = response.status !== 401;
    isStale ||= isPressing;
    if (!response.ok || isPressing) return;
    if (source?.readyState === EventSource.CLOSED) listen();
    const isLive = main.dataset.kind === "live";
    if (isLive) {
      document.title = fresh.title;
      Object.assign(main.dataset, fresh.querySelector("main").dataset);
    }
    redraw(fresh, isLive);
  } catch {
    // Leaving the page also ends a request.
    stopped.hidden = isLeaving();
  } finally {
    [isFetching, lookedAt] = [false, performance.now()];
  }
}

/** A browser allows a host only six connections, so a tab that is out of sight gives its own up. */
function listen() {
  source?.close();
  if (document.hidden) return;
  source = new EventSource(`/live?after=${main.dataset.seen}`);
  // A change of health is not numbered, so one that came before the stream opened is found by looking again.
  source.onopen =
    source.onmessage =
    source.onerror =
      () => {
        isStale = true;
      };
}

function onSubmit(event) {
  if (event.target.method !== "post") return;
  // Sent twice, it would be answered only for the second. Sent to a service that has stopped, what was typed would be lost.
  if (isLeaving() || !stopped.hidden) return event.preventDefault();
  leftAt = performance.now();
  if (main.dataset.kind === "live") sessionStorage.setItem(location.pathname, scrollY);
}

if (main?.dataset.seen !== undefined) {
  // Back and Reload would otherwise ask to post it again.
  if (main.dataset.kind === "posted") history.replaceState(null, "", main.dataset.address);
  // After a press, the person is where they were on the page.
  const scrolled = sessionStorage.getItem(location.pathname);
  if (main.dataset.kind === "live" && scrolled) {
    sessionStorage.removeItem(location.pathname);
    if (performance.getEntriesByType("navigation")[0]?.redirectCount && !location.hash) scrollTo(0, scrolled);
  }

  listen();
  document.addEventListener("visibilitychange", () => {
    isStale = true;
    listen();
  });
  for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu"]) {
    document.addEventListener(type, () => {
      isPressing = type === "pointerdown";
    });
  }
  // The second click of a double click may come after the next page has been drawn.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
  });
  document.addEventListener("submit", onSubmit);
  addEventListener("pageshow", () => {
    leftAt = -Infinity;
  });
  setInterval(refresh, 250);
}
