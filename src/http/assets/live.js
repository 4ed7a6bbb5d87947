// Keeps the page current. Everything works without it, by reloading.

const seen = document.querySelector("main")?.dataset.seen;
let isStale = false;
let isFetching = false;
let isPressing = false;
let source;

/** Anything typed, ticked, unfolded or under a finger would be lost by drawing the page again. */
function isInUse() {
  const isChanged = (input) => input.value !== input.defaultValue || input.checked !== input.defaultChecked;
  const inputs = [...document.querySelectorAll("main input:not([type=hidden])")];
  return isPressing || inputs.some(isChanged) || document.querySelector("main details[open]") !== null;
}

/** Every drawing has new keys in its forms, and they are no reason to replace it. */
function appearanceOf(element) {
  return element.innerHTML.replace(/name="key" value="[^"]*"/g, "");
}

async function refresh() {
  if (!isStale || isFetching || isInUse()) return;
  [isStale, isFetching] = [false, true];
  try {
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    isStale ||= isInUse();
    if (!response.ok || isInUse()) return;
    document.title = fresh.title;
    for (const part of ["nav", "main"]) {
      const [shown, next] = [document.querySelector(part), fresh.querySelector(part)];
      if (appearanceOf(shown) !== appearanceOf(next)) shown.replaceWith(next);
    }
  } catch {
    isStale = true;
  } finally {
    isFetching = false;
  }
}

/** A browser allows a host only six connections, so a tab that is out of sight gives its own up. */
function listen() {
  source?.close();
  if (document.hidden) return;
  source = new EventSource(`/live?after=${seen}`);
  source.onmessage = () => {
    isStale = true;
  };
}

if (seen !== undefined) {
  listen();
  document.addEventListener("visibilitychange", listen);
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      isPressing = type === "pointerdown";
    });
  }
  setInterval(refresh, 250);
}
