// Gives up on calls that one server or API leaves unanswered.
//
// Many servers work on one call at a time. So a call's time starts again with each sign of life from a call that was
// sent before it: the time that it waits its turn does not count. Later calls do nothing for it, or a call that is
// stuck on a busy server would never end.

import { type Clock, HOUR } from "../lib/clock.ts";
import { type Phrase, phrase, say } from "../words/phrase.ts";

/** However much progress there is, unless the timeout is longer. */
const LONGEST_CALL_MS = HOUR;

export class TooSlow extends Error {
  readonly phrase: Phrase;

  constructor(ms: number) {
    const cause = phrase("noAnswerWithin", ms);
    super(say(cause));
    this.phrase = cause;
  }
}

export class CallTimeouts {
  /** For each call under way, oldest first, the function that starts its time again. */
  readonly #restarts: (() => void)[] = [];

  /** Runs `work` with a signal that aborts with TooSlow after `quietMs` with no progress, or at the limit for any call. */
  async run<T>(
    clock: Clock,
    quietMs: number,
    work: (signal: AbortSignal, onProgress: () => void) => Promise<T>,
  ): Promise<T> {
    const deadline = new AbortController();
    const startedAt = clock.elapsed();
    const longestMs = Math.max(quietMs, LONGEST_CALL_MS);
    let allowedMs = quietMs;
    const check = (): void => {
      const left = startedAt + allowedMs - clock.elapsed();
      if (left > 0) cancelTimer = clock.at(clock.now() + left, check);
      else deadline.abort(new TooSlow(allowedMs === longestMs ? longestMs : quietMs));
    };
    let cancelTimer = clock.at(clock.now() + quietMs, check);
    const restart = (): void => {
      allowedMs = Math.min(longestMs, clock.elapsed() - startedAt + quietMs);
    };
    this.#restarts.push(restart);
    try {
      return await work(deadline.signal, () => this.#restartFrom(restart));
    } finally {
      cancelTimer();
      if (!deadline.signal.aborted) this.#restartFrom(restart);
      this.#restarts.splice(this.#restarts.indexOf(restart), 1);
    }
  }

  #restartFrom(first: () => void): void {
    const index = this.#restarts.indexOf(first);
    if (index >= 0) for (const restart of this.#restarts.slice(index)) restart();
  }
}
