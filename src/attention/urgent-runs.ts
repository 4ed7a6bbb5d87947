// Urgent work climbs until a person takes it up or it resolves. A waiting Action climbs by itself
// (timeouts.ts). This file does it for an urgent run at every other moment, whatever holds the run up and
// however it has ended, and for an alarm, which is urgent trouble with no run.

import { sql } from "kysely";
import { type Config, termsOfTrigger } from "../config/config.ts";
import { personInCharge } from "../config/duty.ts";
import { lettersAndNoticesOfRun, stopClimbing } from "../inbox/acknowledging.ts";
import { escalatingAlarms, markAlarmEscalated, noticesOfAlarm, stopAlarm } from "../inbox/alarms.ts";
import { addNotice } from "../inbox/notices.ts";
import { peopleOutOfReach } from "../inbox/people.ts";
import { directoryOf } from "../inbox/routing.ts";
import { eventOf, involvedIn, resultOf, tellAboutRun } from "../inbox/urgent-news.ts";
import { earliest, HOUR, MINUTE, NEVER } from "../lib/clock.ts";
import { giveWay } from "../lib/slices.ts";
import { nextStepUp, type Step } from "../policy/climbing.ts";
import type { Directory } from "../policy/recipients.ts";
import { markAlerted, markEscalated } from "../runs/escalation.ts";
import { getRun } from "../runs/runs.ts";
import { recordActivity } from "../store/activity.ts";
import type { Tx } from "../store/store.ts";
import { type AlarmRow, fromJson, type NoticeRow, type RunRow } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { whenDue } from "./when-due.ts";

const LONGEST_SILENCE_MS = MINUTE;
/** Longer, because a fix takes time to make and to check. */
const LONGEST_SILENCE_AFTER_DECISION_MS = 5 * MINUTE;

type Copy = Pick<NoticeRow, "person" | "digestId">;

const startOf = ({ gatherUntil, createdAt }: Pick<RunRow, "gatherUntil" | "createdAt">): number =>
  gatherUntil ?? createdAt;

/**
 * Tells the owner, and whoever decided, of each urgent run that has said nothing for too long. Returns when to
 * check again.
 */
export async function alertOnSlowUrgentRuns(tx: Tx, config: Config): Promise<number | undefined> {
  const unalerted = await tx.db
    .selectFrom("runs")
    .select(["id", "gatherUntil", "createdAt", "escalatedAt"])
    .where(sql<boolean>`urgent = 1 and alerted = 0 and "endedAt" is null`)
    .where("stopping", "is", null)
    .execute();
  return whenDue(
    tx,
    unalerted,
    (run) =>
      run.escalatedAt === null
        ? startOf(run) + LONGEST_SILENCE_MS
        : run.escalatedAt + LONGEST_SILENCE_AFTER_DECISION_MS,
    async ({ id }) => {
      const run = await getRun(tx.db, id);
      await markAlerted(tx, id);
      const cause =
        run.escalatedAt === null
          ? phrase("noWordYet", run.id, eventOf(tx, run))
          : phrase("notFinishedYet", run.id, await resultOf(tx, run));
      for (const person of new Set([personInCharge(config, run), ...(await involvedIn(tx.db, run))]))
        await tellAboutRun(tx, run, person, cause);
    },
  );
}

/**
 * After each `escalateAfter`, tells one more person. Once everyone has been told, reminds them all. Returns
 * when the next step is due.
 */
export async function escalateUrgentRuns(tx: Tx, config: Config): Promise<number | undefined> {
  const rows = await tx.db
    .selectFrom("runs")
    .select(["id", "seq", "trigger", "gatherUntil", "createdAt", "escalatedAt"])
    .where(sql<boolean>`escalating = 1`)
    .execute();
  if (rows.length === 0) return undefined;
  const directory = directoryOf(config, await peopleOutOfReach(tx.db));
  const runs = rows
    .sort((a, b) => a.seq - b.seq)
    .map((run) => {
      const { escalateAfter = HOUR, expireAfter = NEVER } = termsOfTrigger(config, run.trigger) ?? {};
      return { ...run, escalateAfter, expireAfter, dueAt: (run.escalatedAt ?? startOf(run)) + escalateAfter };
    });
  const dueTriggers = new Set(runs.flatMap(({ trigger, dueAt }) => (dueAt <= tx.now ? [trigger] : [])));
  const latest = new Map(runs.map(({ trigger, id }) => [trigger, id]));
  const wakes: number[] = [];
  for (const { id, trigger, escalateAfter, expireAfter, dueAt } of runs) {
    await giveWay();
    if (escalateAfter === NEVER) {
      await stopClimbing(tx, id);
      continue;
    }
    const turn = { isDue: dueAt <= tx.now, isLatest: latest.get(trigger) === id, expireAfter };
    const hasEscalated = dueTriggers.has(trigger) && (await escalateRun(tx, id, directory, turn));
    wakes.push(hasEscalated ? tx.now + escalateAfter : dueAt);
  }
  return earliest(wakes);
}

/**
 * Takes the run's next step, and returns whether it did. A reminder goes early if another run of the same
 * trigger is due, so that a storm of runs yields one message.
 */
async function escalateRun(
  tx: Tx,
  runId: string,
  directory: Directory,
  { isDue, isLatest, expireAfter }: { isDue: boolean; isLatest: boolean; expireAfter: number },
): Promise<boolean> {
  const run = await getRun(tx.db, runId);
  const { endedAt, source, status } = run;
  const owner = personInCharge(directory.config, run);
  const copies = await lettersAndNoticesOfRun(tx.db, runId);
  const step = nextStepUp(directory, {
    owner,
    involved: await involvedIn(tx.db, run),
    told: peopleIn(copies),
  });
  if (!step.isReminder && !isDue) return false;
  await markEscalated(tx, runId);
  // `expireAfter` ends only the reminders, and only those of a run that is over.
  if (step.isReminder && endedAt !== null && tx.now - endedAt >= expireAfter) {
    await stopClimbing(tx, runId);
    return true;
  }
  // Taking up a schedule's latest run takes up the earlier ones, so one reminder does for them all.
  if (step.isReminder && source === "schedule" && !isLatest) return true;

  await recordActivity(tx, "run.escalated", { runId, to: step.isReminder ? [] : step.to });
  const cause = phrase(
    status === "done" ? "nobodyReadIt" : "nobodyHasIt",
    runId,
    owner,
    await resultOf(tx, run),
  );
  for (const person of withNothingOnTheWay(step, copies)) await tellAboutRun(tx, run, person, cause);
  return true;
}

/** As for runs. Returns when the next step is due. */
export async function escalateAlarms(tx: Tx, config: Config): Promise<number | undefined> {
  const wakes: number[] = [];
  for (const alarm of await escalatingAlarms(tx.db).execute()) {
    const waitMs = waitOf(alarm, config);
    if (waitMs === NEVER) await stopAlarm(tx, alarm.id);
    else if (alarm.escalatedAt + waitMs > tx.now) wakes.push(alarm.escalatedAt + waitMs);
    else {
      await escalateAlarm(tx, alarm, directoryOf(config, await peopleOutOfReach(tx.db)));
      wakes.push(tx.now + waitMs);
    }
  }
  return earliest(wakes);
}

/** The `escalateAfter` of the trigger that the alarm names, or else the shortest among its owner's urgent triggers. */
function waitOf({ subject, owner }: AlarmRow, { triggers }: Config): number {
  const named = triggers.filter(({ name }) => name === subject);
  const affected = named.length > 0 ? named : triggers.filter((each) => each.urgent && each.owner === owner);
  return earliest(affected.map(({ escalateAfter = HOUR }) => escalateAfter)) ?? HOUR;
}

async function escalateAlarm(tx: Tx, alarm: AlarmRow, directory: Directory): Promise<void> {
  const { id: alarmId, kind, subject, owner } = alarm;
  const copies = await noticesOfAlarm(tx.db, alarmId);
  const step = nextStepUp(directory, { owner, involved: [], told: peopleIn(copies) });
  const cause = phrase("nobodyHasAlarm", owner, fromJson(alarm.cause));
  await markAlarmEscalated(tx, alarmId);
  for (const person of withNothingOnTheWay(step, copies))
    await addNotice(tx, { person, kind, subject, cause, urgent: true, alarmId });
}

function peopleIn(copies: Copy[]): string[] {
  return copies.map(({ person }) => person);
}

/** While a platform is down, reminders must not pile up. */
function withNothingOnTheWay({ to }: Step, copies: Copy[]): string[] {
  return to.filter((person) => !copies.some((copy) => copy.person === person && copy.digestId === null));
}
