// Counts each caller's requests by the minute, in this process.

import type { Context } from "hono";
import { type Clock, MINUTE, SECOND } from "../lib/clock.ts";

export class RateLimits {
  readonly #windows = new Map<string, { opened: number; taken: number }>();

  constructor(private readonly clock: Clock) {}

  /** Counts one request. Past the limit, it also tells the caller when to try again. */
  allows(c: Context, caller: string, perMinute: number): boolean {
    const now = this.clock.now();
    const last = this.#windows.get(caller);
    const window = last && Math.abs(now - last.opened) < MINUTE ? last : { opened: now, taken: 0 };
    this.#windows.set(caller, window);
    if (++window.taken <= perMinute) return true;
    c.header("Retry-After", String(Math.ceil((window.opened + MINUTE - now) / SECOND)));
    return false;
  }
}
