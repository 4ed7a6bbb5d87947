// Remembers the faults that only a run can find, and the runs that they have stopped. A fault ends when the model or the
// tool works, or has been given another key. service/health/recovery.ts then lets those runs go on.

import { clip, oneLine } from "../lib/text.ts";
import { refusedCredentials } from "../policy/tool-faults.ts";
import type { Outcome } from "../runs/state.ts";
import { prepared } from "../store/prepared.ts";
import type { Db, Tx, Writer } from "../store/store.ts";
import type { LastingFaultRow } from "../store/tables/health.ts";
import { type CallRow, type RunRow, toJson } from "../store/tables/index.ts";
import { markLapsed } from "../tools/mcp/accounts.ts";
import { parseRef } from "../tools/tool.ts";
import { type Phrase, phrase } from "../words/phrase.ts";

type Subject = Pick<LastingFaultRow, "kind" | "name">;

export interface Diagnosis {
  cause: Phrase;
  nextStep: Phrase;
}

const allFaults = prepared((db) => db.selectFrom("lastingFaults").selectAll().orderBy("since"));

export function lastingFaults(db: Db): Promise<LastingFaultRow[]> {
  return allFaults(db, {});
}

/** One refusal may be about what was asked for, such as a page behind a login. Two in a row are about the tool. */
export function isConfirmed({ kind, times }: LastingFaultRow): boolean {
  return kind === "model" || times > 1;
}

export async function noteLastingFault(tx: Tx, subject: Subject, found: Diagnosis): Promise<void> {
  const latest = { cause: toJson(found.cause), nextStep: toJson(found.nextStep) };
  await tx.db
    .insertInto("lastingFaults")
    .values({ ...subject, ...latest, since: tx.now, times: 1 })
    .onConflict((row) =>
      row
        .columns(["kind", "name"])
        .doUpdateSet((eb) => ({ ...latest, times: eb("lastingFaults.times", "+", 1) })),
    )
    .execute();
  tx.wake("health");
}

export async function endLastingFault(tx: Tx, { kind, name }: Subject): Promise<void> {
  await tx.db
    .deleteFrom("lastingFaults")
    .where((eb) => eb.and({ kind, name }))
    .execute();
  tx.wake("health");
}

/** A new login is taken to work, until a run finds that it does not. */
export async function endFaultsOfServer(tx: Tx, server: string): Promise<void> {
  for (const fault of await lastingFaults(tx.db))
    if (fault.kind === "tool" && parseRef(fault.name).server === server) await endLastingFault(tx, fault);
}

/** Reads first, so that the usual answer of a model costs no wait for the disk. */
export async function noteModelAnswered(store: Writer, name: string): Promise<void> {
  const fault = (await lastingFaults(store.db)).find((each) => each.kind === "model" && each.name === name);
  if (fault) await store.write((tx) => endLastingFault(tx, fault));
}

/** Learns from a run's ending which of its tools accept their credentials, and holds the run if a fault stopped it. */
export async function learnFromEnding(
  tx: Tx,
  run: RunRow,
  outcome: Outcome,
  calls: CallRow[],
): Promise<void> {
  const telling = calls.filter((call) => call.state === "done" || refusedCredentials(call));
  const lastOfTool = new Map(telling.map((call) => [call.tool, call]));
  if (lastOfTool.size > 0)
    for (const fault of await lastingFaults(tx.db))
      if (fault.kind === "tool" && lastOfTool.get(fault.name)?.state === "done")
        await endLastingFault(tx, fault);
  const refused = [...lastOfTool.values()].filter(refusedCredentials);
  for (const { tool, result, account } of refused) {
    // One person's account is theirs to mend. If it has worked in this run, the refusal was about what was asked for.
    if (account) {
      if (!telling.some((call) => call.account === account && call.state === "done"))
        await markLapsed(tx, account);
      continue;
    }
    const cause = phrase("credentialsRefused", clip(oneLine(result ?? ""), 200));
    await noteLastingFault(tx, { kind: "tool", name: tool }, { cause, nextStep: phrase("renewToolKey") });
  }

  const isHeldUp = outcome.isHeldUp || (outcome.status === "failed" && refused.length > 0);
  // A delegate's failure has been passed to its delegator, which no longer waits for it.
  // Only its client could do a client's work again.
  if (!isHeldUp || run.answersTo === "delegator" || run.source === "client")
    return void (await dropHold(tx, run.id));
  await tx.db
    .insertInto("heldRuns")
    .values({ runId: run.id, state: "held", tries: 0 })
    .onConflict((row) => row.column("runId").doUpdateSet({ state: "held" }))
    .execute();
  tx.wake("health");
}

/** False if the run was not held. */
export async function dropHold(tx: Tx, runId: string): Promise<boolean> {
  const { numDeletedRows } = await tx.db
    .deleteFrom("heldRuns")
    .where("runId", "=", runId)
    .executeTakeFirstOrThrow();
  if (numDeletedRows > 0n) tx.wake("health");
  return numDeletedRows > 0n;
}
