// Reads from the ledger what an ending run and its delegates did and left undone. No model has a say in it.

import { isChannel } from "../config/config.ts";
import { recipientsOfAction } from "../inbox/recipients.ts";
import { type TalliedCall, tallyOf } from "../policy/tally.ts";
import { callsWithDelegates } from "../runs/delegation.ts";
import type { Db } from "../store/store.ts";
import type { Ending, RunRow } from "../store/tables/index.ts";
import type { Phrase } from "../words/phrase.ts";

export async function tallyOfRun(db: Db, run: RunRow, status: Ending): Promise<Phrase | undefined> {
  const calls: TalliedCall[] = await callsWithDelegates(db, run.id);
  if (calls.every(({ state }) => state === "done") && (status === "done" || status === "silent"))
    return undefined;
  const expired = await db
    .selectFrom("actions")
    .select(["id", "runId", "step", "position", "person"])
    .where("runId", "in", [run.id, ...calls.flatMap(({ delegate }) => delegate ?? [])])
    .where("status", "=", "expired")
    .execute();
  for (const { id, runId, step, position, person } of expired) {
    const call = calls.find((one) => one.runId === runId && one.step === step && one.position === position);
    const asked = (await recipientsOfAction(db, id)).filter((one) => !one.quiet && !isChannel(one.person));
    if (call) call.expiredWith = asked.length > 0 ? asked.map((one) => one.person).sort() : [person];
  }
  return tallyOf(calls, run.owner, status !== "done" && status !== "silent");
}
