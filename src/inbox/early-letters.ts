// Marks the letters that are not to wait for the digest. The planner decides when they go.

import { type Config, termsOfTrigger } from "../config/config.ts";
import { replan } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";

/** For a run that has just written its letter. */
export async function sendEarlyIfAsked(tx: Tx, config: Config, run: RunRow): Promise<void> {
  // An urgent letter and an answer in chat go at once anyway, and a delegate leaves the telling to its delegator.
  if (run.urgent || run.answersTo !== "digest") return;
  if (termsOfTrigger(config, run.trigger)?.deliver !== "now") return;
  // *Try them all again* gets one answer, and nobody chose the time at which someone else pressed *Run now*.
  if (run.startedBy !== null) return;
  const letters = await tx.db
    .updateTable("letters")
    .set({ goesEarly: run.source === "schedule" ? "free" : "with-ping" })
    .where("runId", "=", run.id)
    .returning(["person", "channel"])
    .execute();
  for (const { person, channel } of letters) await replan(tx, person, channel);
}
