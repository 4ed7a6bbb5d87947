import { setTimeout as sleep } from "node:timers/promises";

/** The first truthy value of `look`, or undefined once `ms` have passed. */
export async function waitFor(look, ms, everyMs = 10) {
  const deadline = Date.now() + ms;
  for (;;) {
    const found = await look();
    if (found) return found;
    if (Date.now() > deadline) return undefined;
    await sleep(everyMs);
  }
}

/** Repeats `step` until the function that it returns is called. That throws if a step did. */
export function repeat(step, everyMs) {
  let isStopped = false;
  const done = (async () => {
    while (!isStopped) {
      await step();
      await sleep(everyMs);
    }
  })();
  done.catch(() => {});
  return () => {
    isStopped = true;
    return done;
  };
}

/** Whether the app acknowledged a gesture in the time that a platform gives it. */
export function isAcknowledged(gesture) {
  const outcome = gesture.then(
    () => true,
    () => false,
  );
  return Promise.race([outcome, sleep(3_000, false, { ref: false })]);
}
