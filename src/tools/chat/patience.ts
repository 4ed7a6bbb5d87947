// Waits out a platform's limit on the rate of calls.

import { once } from "node:events";
import { z } from "zod";
import { MINUTE, withDeadline } from "../../lib/clock.ts";
import type { CallContext } from "../builtins/builtin.ts";

const MAX_WAITS = 2;

const briefLimit = z.object({ retryAfterMs: z.number().max(MINUTE) });

export async function patiently<Result>(
  attempt: () => Promise<Result>,
  { clock, signal }: Pick<CallContext, "clock" | "signal">,
): Promise<Result> {
  for (let waits = 0; ; waits++) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      const limit = briefLimit.safeParse(error).data;
      if (!limit || waits === MAX_WAITS) throw error;
      await withDeadline(clock, limit.retryAfterMs, new Error("The wait is over"), (over) =>
        once(over, "abort", { signal }),
      );
    }
  }
}
