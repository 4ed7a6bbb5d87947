// Applies everything that falls due with time: the end of absences and snoozes, new daily caps, alerts about
// urgent work, and the expiry and escalation of Actions. Returns when the next of these is due.

import type { Config } from "../config/config.ts";
import {
  aboutAction,
  closeAction,
  getAction,
  publicKindAndTool,
  waitingActionsOf,
} from "../inbox/actions.ts";
import { awayPeople, comeBack } from "../inbox/people.ts";
import { recipientsOfAction, reroute } from "../inbox/recipients.ts";
import { routeActions, setClocks } from "../inbox/routing.ts";
import { earliest, HOUR } from "../lib/clock.ts";
import { cancelRun } from "../lifecycle/endings.ts";
import { beginNewDay } from "../lifecycle/parking.ts";
import { tookEffect } from "../policy/tally.ts";
import { audit } from "../runs/audit.ts";
import { callsWithDelegates } from "../runs/delegation.ts";
import { moveCall } from "../runs/ledger.ts";
import { getRun } from "../runs/runs.ts";
import { wakeRun } from "../runs/state.ts";
import { recordActivity } from "../store/activity.ts";
import { refreshCardsOfAction, replan } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import { phrase, say } from "../words/phrase.ts";
import { alertOnSlowUrgentRuns, escalateAlarms, escalateUrgentRuns } from "./urgent-runs.ts";
import { whenDue } from "./when-due.ts";

const LONG_OVERDUE_MS = HOUR;

export async function applyTimeouts(tx: Tx, config: Config): Promise<number | undefined> {
  const next = [
    await endAbsences(tx),
    await endSnoozes(tx),
    await beginNewDay(tx),
    await alertOnSlowUrgentRuns(tx, config),
    await escalateUrgentRuns(tx, config),
    await escalateAlarms(tx, config),
  ];
  await routeActions(tx, config);
  await setClocks(tx, config);
  await expire(tx, config);
  if (await escalate(tx, config)) await routeActions(tx, config);
  return earliest([...next, await nextDueTime(tx, "escalateAt"), await nextDueTime(tx, "expireAt")]);
}

async function endAbsences(tx: Tx): Promise<number | undefined> {
  return whenDue(
    tx,
    await awayPeople(tx.db).execute(),
    ({ awayUntil }) => awayUntil,
    ({ id }) => comeBack(tx, id),
  );
}

async function endSnoozes(tx: Tx): Promise<number | undefined> {
  const snoozed = await tx.db
    .selectFrom("recipients")
    .selectAll()
    .where("snoozedUntil", "is not", null)
    .execute();
  return whenDue(
    tx,
    snoozed,
    ({ snoozedUntil }) => snoozedUntil,
    async ({ actionId, person }) => {
      await tx.db
        .updateTable("recipients")
        .set({ snoozedUntil: null })
        .where((eb) => eb.and({ actionId, person }))
        .execute();
      await reroute(tx, actionId);
    },
  );
}

async function dueIds({ db, now }: Tx, clock: "escalateAt" | "expireAt"): Promise<string[]> {
  return (await db.selectFrom("actions").select("id").where(clock, "<=", now).orderBy(clock).execute()).map(
    ({ id }) => id,
  );
}

async function nextDueTime({ db, now }: Tx, clock: "escalateAt" | "expireAt"): Promise<number | undefined> {
  const first = await db
    .selectFrom("actions")
    .select(clock)
    .where(clock, ">", now)
    .orderBy(clock)
    .limit(1)
    .executeTakeFirst();
  return first?.[clock] ?? undefined;
}

async function expire(tx: Tx, config: Config): Promise<void> {
  for (const id of await dueIds(tx, "expireAt")) {
    const action = await getAction(tx.db, id);
    const run = await getRun(tx.db, action.runId);
    // A client's calls do not depend on each other, and it goes on without one that has expired.
    const isAlone = run.source === "client";
    const together = isAlone
      ? [action]
      : (await waitingActionsOf(tx.db, run.id)).filter(({ kind }) => kind !== "unknown");
    // Expiry ends the run and all of its Actions, so wait until the last of those Actions is due.
    if (action.status !== "waiting" || together.some(({ expireAt }) => (expireAt ?? Infinity) > tx.now))
      continue;
    // Intray was down, or the clock has jumped. Either way people had no fair chance to decide, so start
    // again.
    if (isAlone ? (action.expireAt ?? 0) < tx.now - LONG_OVERDUE_MS : await isLongOverdue(tx, run.id)) {
      for (const each of together) await startClocksAgain(tx, each.id);
      continue;
    }
    for (const each of together) {
      await closeAction(tx, each, { status: "expired" });
      await recordActivity(tx, "action.expired", { runId: run.id, person: each.person, actionId: each.id });
      await audit(tx, "expiry", aboutAction(run, each));
    }
    const unmade = phrase(
      action.approvedBy ? "tooFewApproved" : "nobodyDecided",
      publicKindAndTool(action).tool,
    );
    if (isAlone && action.step !== null) {
      await moveCall(tx, action, "asking", {
        state: "unmade",
        unmadeBecause: "expired",
        result: say(unmade),
      });
      await wakeRun(tx, run.id);
      continue;
    }
    // To say that the tool's call was not made would hide those of its calls that were.
    const hasDoneSome = (await callsWithDelegates(tx.db, run.id)).some(tookEffect);
    await cancelRun(tx, config, run, hasDoneSome ? phrase("stoppedAtExpiry") : unmade, "expired");
  }
}

/**
 * Counts from the run's last Action to expire or close, because an Action cannot expire while another keeps
 * the run open.
 */
async function isLongOverdue({ db, now }: Tx, runId: string): Promise<boolean> {
  const all = await db
    .selectFrom("actions")
    .select(["expireAt", "closedAt"])
    .where("runId", "=", runId)
    .execute();
  return all.every(({ expireAt, closedAt }) => (expireAt ?? closedAt ?? 0) < now - LONG_OVERDUE_MS);
}

async function startClocksAgain(tx: Tx, id: string): Promise<void> {
  await tx.db
    .updateTable("recipients")
    .set({ toldAt: null, since: tx.now })
    .where("actionId", "=", id)
    .execute();
  await reroute(tx, id, { toldAt: null, expireAt: null, escalateAt: null });
  await replanRecipients(tx, id);
}

/** Returns whether any Action escalated. */
async function escalate(tx: Tx, config: Config): Promise<boolean> {
  const due = await dueIds(tx, "escalateAt");
  for (const id of due) {
    const { runId, level } = await getAction(tx.db, id);
    const askedBefore = await askedAbout(tx, id);
    await reroute(tx, id, { level: Math.min(level + 1, config.people.length) });
    await routeActions(tx, config);
    const to = (await askedAbout(tx, id)).filter((person) => !askedBefore.includes(person));
    await recordActivity(tx, "action.escalated", { runId, actionId: id, to });
    if (level === 0) await refreshCardsOfAction(tx, id);
    if (to.length > 0) continue;
    // There is nobody left to escalate to. For an urgent Action, tell everyone again. Any other Action stays
    // overdue.
    const { urgent } = await getRun(tx.db, runId);
    if (urgent)
      await tx.db
        .updateTable("recipients")
        .set({ toldAt: null, since: tx.now })
        .where("actionId", "=", id)
        .execute();
    await reroute(tx, id);
    await replanRecipients(tx, id);
  }
  return due.length > 0;
}

async function replanRecipients(tx: Tx, actionId: string): Promise<void> {
  for (const { person } of await recipientsOfAction(tx.db, actionId)) await replan(tx, person);
}

async function askedAbout(tx: Tx, actionId: string): Promise<string[]> {
  return (await recipientsOfAction(tx.db, actionId)).flatMap(({ person, quiet }) => (quiet ? [] : person));
}
