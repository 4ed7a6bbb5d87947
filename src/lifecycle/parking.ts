// Parks runs at caps, and resumes parked runs from where they stopped. A run parked at a cap is still open. A
// run parked by a failure has ended, and a retry reopens it.

import { type Config, findPerson } from "../config/config.ts";
import { stopEscalating } from "../inbox/acknowledging.ts";
import { withdrawActions } from "../inbox/actions.ts";
import { addNotice } from "../inbox/notices.ts";
import { raiseAction } from "../inbox/raising.ts";
import { budgetOf, type CapReached, isDaily } from "../policy/caps.ts";
import { markRetried } from "../runs/escalation.ts";
import { proposeUnmadeCallsAgain } from "../runs/ledger.ts";
import { biggestSpender } from "../runs/personal-caps.ts";
import { runsOfThread, skillOfRun } from "../runs/runs.ts";
import { spendingDay } from "../runs/spending.ts";
import type { Allowance } from "../runs/state.ts";
import { leaveCap, markGivenUp, pauseRun, reopenRun, runsAtDailyCap, stateOf } from "../runs/state.ts";
import { recordActivity } from "../store/activity.ts";
import { refreshHome, refreshMessage, refreshMessageOfRun } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import { type CapAction, fromJson, type RunRow } from "../store/tables/index.ts";
import { unindexed } from "../store/unindexed.ts";
import { type Phrase, phrase, say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";

/**
 * The owner is asked once about a run's own cap, and once a day about a daily one, however many runs it stops. At
 * their own cap or share they are only told, unless they are an admin.
 */
export async function parkAtCap(tx: Tx, config: Config, run: RunRow, reached: CapReached): Promise<void> {
  const { name, reason, isPersonal } = reached;
  const today = spendingDay(config, tx.now);
  const cap = isDaily(name) ? "daily-cap" : "run-cap";
  const capKey = cap === "daily-cap" ? `day ${today.day} ${run.owner}` : `run ${run.id} ${run.capMultiplier}`;
  const asked = await tx.db
    .selectFrom("actions")
    .select("id")
    .where("capKey", "=", capKey)
    .where("status", "!=", "withdrawn")
    .executeTakeFirst();
  const notice = { person: run.owner, kind: "parked", subject: run.skill } as const;
  if (cap === "daily-cap") await tellAdminsWhoSpent(tx, config, run, reached);
  if (isPersonal && !findPerson(config, run.owner)?.admin)
    await addNotice(tx, { ...notice, cause: phrase("onlyAdminLifts", reason) });
  else if (asked) await addNotice(tx, { ...notice, cause: reason });
  else
    await raiseAction(tx, config, run, {
      kind: "cap",
      cap,
      capKey,
      cause: reason,
      risk: "high",
      riskSource: "question",
      allowed: ["approve", "reject"],
    });
  await pauseRun(
    tx,
    run,
    cap === "daily-cap"
      ? { waitsFor: "daily-cap", reason, until: today.endsAt }
      : { waitsFor: "run-cap", reason },
  );
  await recordActivity(tx, "run.parked", { runId: run.id, person: run.owner, reason: say(reason) });
  await refreshMessageOfRun(tx, run.id, "acknowledgement");
  tx.wake("attention");
}

async function tellAdminsWhoSpent(
  tx: Tx,
  config: Config,
  run: RunRow,
  { name, reason, isPersonal }: CapReached,
): Promise<void> {
  const { day } = spendingDay(config, tx.now);
  const budget = budgetOf(await skillOfRun(tx.db, run));
  const spender = isPersonal
    ? run.owner
    : await biggestSpender(tx.db, day, budget, name === "costPerDay" ? "cost" : "tokens");
  if (!spender) return;
  const cause = isPersonal ? phrase("onlyAdminLifts", reason) : phrase("sharedCapSpentBy", reason, spender);
  for (const { id, admin } of config.people)
    if (admin && id !== spender)
      await addNotice(
        tx,
        { person: id, kind: "service", subject: isPersonal ? run.skill : "Intray", cause },
        0,
      );
}

/**
 * Applies an approval to go past a cap. For a daily cap, releases all the owner's runs that wait at it now.
 * Their per-run caps still apply.
 */
export async function liftCap(tx: Tx, run: RunRow, cap: CapAction["cap"], by: string): Promise<void> {
  const held =
    cap === "daily-cap"
      ? await runsAtDailyCap(tx.db).selectAll().where(unindexed("owner"), "=", run.owner).execute()
      : [run].filter((each) => stateOf(each) === "at-cap");
  // Only an admin is asked about a cap of their own. Anyone else's yes must not get their other runs past theirs.
  await allowPastCap(tx, held, by, stoppedAtPersonalCap(run) ? 2 : 1);
}

function stoppedAtPersonalCap({ reason }: RunRow): boolean {
  const said = reason && fromJson(reason);
  return !!said && typeof said === "object" && (said.key === "ownCapReached" || said.key === "shareUsed");
}

export async function retryRun(tx: Tx, run: RunRow, by: string): Promise<void> {
  if (run.status !== "parked") throw new Refusal("closed", phrase("notParked"));
  if (stateOf(run) === "at-cap") return allowPastCap(tx, [run], by, 2);
  if (run.urgent) {
    await stopEscalating(tx, run.id);
    await markRetried(tx, run.id);
  }
  await reopen(tx, run);
  await recordActivity(tx, "run.retried", { runId: run.id, person: by });
}

/** For a run whose fault has been mended. Nobody has taken it up, so an urgent one goes on escalating. */
export async function resumeRun(tx: Tx, run: RunRow): Promise<void> {
  await reopen(tx, run);
  await recordActivity(tx, "run.retried", { runId: run.id });
}

/** Ends a parked run for good. Its letter stays. */
export async function giveUpRun(tx: Tx, run: RunRow, reason: Phrase): Promise<void> {
  await markGivenUp(tx, run.id, reason);
  await stopEscalating(tx, run.id);
  await recordActivity(tx, "run.ended", {
    runId: run.id,
    person: run.owner,
    status: "cancelled",
    reason: say(reason),
  });
  await refreshMessageOfRun(tx, run.id, "answer");
}

async function allowPastCap(tx: Tx, runs: RunRow[], by: string, pastDailyCap: 1 | 2): Promise<void> {
  for (const { id } of runs) await recordActivity(tx, "run.retried", { runId: id, person: by });
  await releaseFromCaps(tx, runs, phrase("retriedBy", by), ({ waitsFor, capMultiplier }) =>
    waitsFor === "daily-cap" ? { pastDailyCap } : { capMultiplier: capMultiplier + 1 },
  );
}

/**
 * Releases the runs that stopped at the daily cap of a day that is now over. Returns when the next run is due
 * for release.
 */
export async function beginNewDay(tx: Tx): Promise<number | undefined> {
  const held = runsAtDailyCap(tx.db).orderBy("notBefore");
  await releaseFromCaps(
    tx,
    await held.selectAll().where("notBefore", "<=", tx.now).execute(),
    phrase("newDay"),
  );
  return (await held.select("notBefore").limit(1).executeTakeFirst())?.notBefore;
}

/** Releases every run that waits at a cap, so that each is checked against the new limits. */
export async function applyNewLimits(tx: Tx): Promise<void> {
  const held = tx.db.selectFrom("runs").selectAll().where("waitsFor", "in", ["run-cap", "daily-cap"]);
  await releaseFromCaps(tx, await held.execute(), phrase("limitsChanged"));
}

async function releaseFromCaps(
  tx: Tx,
  runs: RunRow[],
  why: Phrase,
  allowanceFor: (run: RunRow) => Allowance = () => ({}),
): Promise<void> {
  // Release all the runs first, because withdrawing a daily cap's Action requeues another run that is still
  // at that cap.
  for (const run of runs) await leaveCap(tx, run.id, allowanceFor(run));
  for (const { id } of runs) {
    await withdrawActions(tx, id, why, ({ kind }) => kind === "cap");
    await refreshMessageOfRun(tx, id, "acknowledgement");
  }
}

/** Reopens an ended run. Its letter is deleted, and its unmade calls go through the gate again. */
async function reopen(tx: Tx, run: RunRow): Promise<void> {
  if ((await runsOfThread(tx.db, run.threadId)).at(-1)?.id !== run.id)
    throw new Refusal("closed", phrase("threadWentOn"));
  await reopenRun(tx, run.id);
  await proposeUnmadeCallsAgain(tx, run.id);
  const letters = await tx.db
    .deleteFrom("letters")
    .where("runId", "=", run.id)
    .returning(["digestId", "person"])
    .execute();
  for (const { digestId, person } of letters) {
    if (digestId) await refreshMessage(tx, digestId);
    await refreshHome(tx, person);
  }
  // The message that held its letter now follows the run, as its acknowledgement does.
  await tx.db
    .updateTable("messages")
    .set({ kind: "acknowledgement" })
    .where("runId", "=", run.id)
    .where("kind", "=", "answer")
    .execute();
  await refreshMessageOfRun(tx, run.id, "acknowledgement");
}
