// The shapes in which the API pauses and resumes Intray.

import { z } from "zod";
import type { AdminPause } from "../runs/pauses.ts";

export const pause = z
  .object({ by: z.string(), since: z.iso.datetime(), reason: z.string().nullable() })
  .describe("An admin's pause. No trigger's run begins, and no call with an effect is made.");

export const paused = z.object({
  paused: pause,
  wasPaused: z.boolean().describe("It had been paused before this request, which changed nothing."),
  callsInFlight: z.number().describe("Calls with an effect that had been sent already. They finish."),
});

const kind = z.enum(["admin", "restore"]).nullable();

export const resumed = z.object({
  resumed: z.boolean(),
  ended: kind.describe("The pause that has ended: an admin's, or the one after a restore."),
  remains: kind.describe("The pause that is still in force, and takes another request."),
  runs: z.number().describe("Runs that were waiting for this."),
});

export type PauseJson = z.infer<typeof pause>;
export type PausedJson = z.infer<typeof paused>;
export type ResumedJson = z.infer<typeof resumed>;

export function pauseToJson({ person, since, reason }: AdminPause): PauseJson {
  return { by: person, since: new Date(since).toISOString(), reason };
}
