// Starts a run for each slot of a schedule that has come due.

import type { Catalogue } from "../catalogue/catalogue.ts";
import { userOf } from "../catalogue/users.ts";
import { type Config, type CurrentConfig, isSchedule, type Schedule } from "../config/config.ts";
import type { Health } from "../inbox/health.ts";
import { peopleHoldingUp, readHeldUp } from "../inbox/held-up.ts";
import { addNotice } from "../inbox/notices.ts";
import { type Clock, earliest, latestBelievable, MINUTE } from "../lib/clock.ts";
import { giveWay } from "../lib/slices.ts";
import { loginAwaitedBy } from "../lifecycle/awaiting-login.ts";
import { cancelRun } from "../lifecycle/endings.ts";
import { noteFailure } from "../lifecycle/failure-streaks.ts";
import { dueSlots, nextSlot } from "../policy/slots.ts";
import { isReplayable } from "../policy/turn-order.ts";
import { callsOf } from "../runs/ledger.ts";
import { noteLostSlots } from "../runs/lost-slots.ts";
import { adminPause } from "../runs/pauses.ts";
import { openRunsOfTrigger } from "../runs/runs.ts";
import { startRun } from "../runs/start.ts";
import type { Store, Tx } from "../store/store.ts";
import type { NoticeRow } from "../store/tables/index.ts";
import { listOfPeople } from "../words/people-list.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { SCHEDULE_CHANGES } from "./chat-schedules.ts";

/** A busy service may be this far behind without calling it late. */
const GRACE_MS = MINUTE;

export class Scheduler {
  #upSince: number;
  #isFailing = false;
  /** The last pass found that an admin had paused Intray. */
  #wasPaused = false;

  constructor(
    private readonly deps: {
      store: Store;
      config: CurrentConfig;
      catalogue: Catalogue;
      clock: Clock;
      health: Health;
    },
  ) {
    this.#upSince = deps.clock.now();
  }

  /** A slot and its run are recorded in one transaction, so a crash neither loses nor repeats it. */
  async pass(): Promise<number | undefined> {
    const passing = this.deps.store.write(async (tx) => {
      // The clock may have been set back since the start.
      this.#upSince = Math.min(this.#upSince, tx.now);
      // Slots that pass meanwhile stay unhandled, as they do while Intray is not running, and so follow `catchUp`.
      if (await adminPause(tx.db)) {
        this.#wasPaused = true;
        return undefined;
      }
      // A paused schedule's row is deleted here, so on resuming it starts afresh and catches up on nothing.
      const triggers = this.#active();
      await tx.db
        .deleteFrom("schedules")
        .where(
          "trigger",
          "not in",
          triggers.map(({ name }) => name),
        )
        .execute();
      const next: (number | undefined)[] = [];
      for (const trigger of triggers) {
        await giveWay();
        next.push(await this.#fireIfDue(tx, trigger));
      }
      this.#wasPaused = false;
      return earliest(next);
    });
    try {
      const next = await passing;
      this.#isFailing = false;
      return next;
    } catch (error) {
      this.#isFailing = true;
      throw error;
    }
  }

  /** The schedules that the next pass will start. None while passes fail, so that nothing waits for them in vain. */
  async due(tx: Tx): Promise<{ schedule: Schedule; dueAt: number }[]> {
    if (this.#isFailing || (await adminPause(tx.db))) return [];
    const due = [];
    for (const schedule of this.#active()) {
      await giveWay();
      const since = await handledUntil(tx, schedule);
      const dueAt = since === undefined ? undefined : nextSlot(schedule, since);
      if (dueAt !== undefined && dueAt <= tx.now) due.push({ schedule, dueAt });
    }
    return due;
  }

  #active(): Schedule[] {
    return this.deps
      .config()
      .triggers.filter(isSchedule)
      .filter(({ paused }) => !paused);
  }

  async #fireIfDue(tx: Tx, trigger: Schedule): Promise<number | undefined> {
    const timing = timingOf(trigger);
    const since = await handledUntil(tx, trigger);
    const due = since === undefined ? undefined : dueSlots(trigger, since, tx.now);
    if (since !== undefined && !due) return nextSlot(trigger, since);

    await tx.db
      .insertInto("schedules")
      .values({ trigger: trigger.name, timing, handledUntil: tx.now })
      .onConflict((row) => row.column("trigger").doUpdateSet({ timing, handledUntil: tx.now }))
      .execute();
    if (due) await this.#fire(tx, trigger, due.latest, due.earlier);
    const next = nextSlot(trigger, tx.now);
    if (trigger.at && due) await SCHEDULE_CHANGES.remove(tx, trigger.name);
    // Its time had passed when it was first read. An old line in the file must not start anything.
    if (trigger.at && !due && !next)
      await addNotice(tx, {
        person: trigger.owner,
        kind: "missed",
        subject: trigger.name,
        cause: phrase("timeHadPassed"),
      });
    return next;
  }

  async #fire(tx: Tx, trigger: Schedule, slot: number, earlier: number): Promise<void> {
    const notify = (kind: NoticeRow["kind"], cause: Phrase, times = 1): Promise<void> =>
      addNotice(tx, { person: trigger.owner, kind, subject: trigger.name, cause }, times);

    const isLate = slot < this.#upSince || tx.now - slot > GRACE_MS;
    const lateMs = isLate ? tx.now - slot : 0;
    const missed = earlier + (lateMs > trigger.catchUp ? 1 : 0);
    const outage = this.deps.health.storeOutage;
    const wasStoreDown =
      outage && outage.since <= slot + GRACE_MS && (outage.until ?? tx.now) >= tx.now - MINUTE;
    const why = this.#wasPaused ? "wasPaused" : wasStoreDown ? "storeWasDown" : "wasNotRunning";
    if (missed > 0) await notify("missed", phrase(why), missed);
    if (missed > 0) await noteLostSlots(tx, trigger.name, { missed });
    if (lateMs > trigger.catchUp) return;

    try {
      const skill = this.deps.catalogue.require(trigger.skill, { user: userOf(trigger), canWait: true });
      const login = await loginAwaitedBy(tx.db, trigger.name, trigger.owner);
      if (login) return await notify("skipped", login);
      const overlap = await applyOverlapPolicy(tx, this.deps.config(), trigger, this.#wasPaused);
      if (overlap === "skipped") {
        await noteLostSlots(tx, trigger.name, { skipped: 1, lastSkipped: [slot] });
        return await notify(overlap, await whySkipped(tx, trigger));
      }
      if (overlap === "replaced") await notify(overlap, phrase("lastRunWithdrawn"));
      await startRun(tx, skill, { kind: "schedule", schedule: trigger, slot, lateMs });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { owner, name, skill, urgent } = trigger;
      await addNotice(tx, { person: owner, kind: "unavailable", subject: name, cause: error.phrase, urgent });
      await noteFailure(tx, { skill, owner, trigger: name });
    }
  }
}

async function whySkipped({ db }: Tx, { name }: Schedule): Promise<Phrase> {
  const people = peopleHoldingUp((await readHeldUp(db, { trigger: name })).first);
  return people.length > 0 ? phrase("lastRunWaitsFor", listOfPeople(people)) : phrase("lastRunOpen");
}

function timingOf({ cron, at, timezone }: Schedule): string {
  return `${cron ?? at} ${timezone}`;
}

/** Undefined for a new or retimed schedule, which does not catch up on past slots. A reminder from chat does, having no other. */
async function handledUntil({ db, now }: Tx, schedule: Schedule): Promise<number | undefined> {
  const stored = await db
    .selectFrom("schedules")
    .selectAll()
    .where("trigger", "=", schedule.name)
    .executeTakeFirst();
  const isKnown = stored?.timing === timingOf(schedule) && stored.handledUntil <= latestBelievable(now);
  return isKnown ? stored.handledUntil : schedule.at ? schedule.addedAt : undefined;
}

async function applyOverlapPolicy(
  tx: Tx,
  config: Config,
  trigger: Schedule,
  wasPaused: boolean,
): Promise<"free" | "skipped" | "replaced"> {
  const open = trigger.overlap === "allow" ? [] : await openRunsOfTrigger(tx.db, trigger.name);
  if (open.length === 0) return "free";
  if (trigger.overlap === "skip") {
    // An earlier owner may never sign in, and nobody else can do it for them.
    for (const { owner } of open) if (!(await loginAwaitedBy(tx.db, trigger.name, owner))) return "skipped";
    return "free";
  }
  for (const run of open) {
    // The new run might repeat a call whose outcome nobody knows yet.
    const calls = await callsOf(tx.db, run.id);
    if (calls.some((call) => ["started", "unknown"].includes(call.state) && !isReplayable(call)))
      return "skipped";
    // A call that was approved during a pause has had no chance to be made.
    if (wasPaused && calls.some(({ state }) => state === "cleared")) return "skipped";
  }
  for (const run of open) await cancelRun(tx, config, run, phrase("replacedByNewer"));
  return "replaced";
}
