// Lets long work share the event loop, so that sockets are answered and timers fire while it goes on.

/** How long work may go on before others have a turn. */
const SLICE_MS = 25;

/** When the first caller in this turn of the event loop asked. All callers share the one slice. */
let sliceStart: number | undefined;

/**
 * Await this in each round of a long loop. It waits only once the slice is used up, so short work is not slowed.
 * Awaiting a query is not enough, since SQLite answers without leaving the microtask queue.
 */
export async function giveWay(): Promise<void> {
  if (sliceStart !== undefined && performance.now() - sliceStart > SLICE_MS) await new Promise(setImmediate);
  if (sliceStart !== undefined) return;
  sliceStart = performance.now();
  setImmediate(() => {
    sliceStart = undefined;
  });
}

/** Long work without effects, which yields wherever it can be paused. */
export type Pausable<Result> = Generator<void, Result, void>;

/** For a command, where nothing else is waiting. */
export function atOnce<Result>(work: Pausable<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

export async function inSlices<Result>(work: Pausable<Result>): Promise<Result> {
  for (;;) {
    await giveWay();
    const step = work.next();
    if (step.done) return step.value;
  }
}
