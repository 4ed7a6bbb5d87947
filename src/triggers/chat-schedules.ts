// Stores the schedules that people have added or paused in chat.
import { isSchedule, isSetInChat, type Trigger } from "../config/config.ts";
import type { ScheduleChanges } from "../config/overlays.ts";
import { TOTAL } from "../inbox/views.ts";
import { nextSlot } from "../policy/slots.ts";
import type { Db, Tx } from "../store/store.ts";
import type { ChatScheduleRow } from "../store/tables/index.ts";

export type NewSchedule = Pick<
  ChatScheduleRow,
  "owner" | "skill" | "input" | "cron" | "at" | "timezone" | "deliver" | "report" | "marks"
>;

/** Oldest first. */
export function chatSchedules(db: Db) {
  return db
    .selectFrom("chatSchedules")
    .selectAll()
    .where("removedAt", "is", null)
    .orderBy("createdAt")
    .orderBy("name");
}

export async function storedScheduleChanges(db: Db): Promise<ScheduleChanges> {
  const paused = await db.selectFrom("pausedSchedules").select("name").execute();
  const added = [...(await chatSchedules(db).execute()), ...(await spentWithOpenRuns(db))];
  return { added, paused: paused.map(({ name }) => name) };
}

/** A schedule that has run its once still says how that run's letter is delivered. */
function spentWithOpenRuns(db: Db): Promise<ChatScheduleRow[]> {
  const open = db
    .selectFrom("runs")
    .select("trigger")
    .where("endedAt", "is", null)
    .where("requestKey", "like", "slot:%");
  return db
    .selectFrom("chatSchedules")
    .selectAll()
    .where("at", "is not", null)
    .where("removedAt", "is not", null)
    .where("name", "in", open)
    .execute();
}

/** It was set in chat to run once, and its time has come. */
export function isSpent(trigger: Trigger, now: number): boolean {
  return (
    isSchedule(trigger) &&
    !!trigger.at &&
    isSetInChat(trigger.name) &&
    !trigger.paused &&
    !nextSlot(trigger, now)
  );
}

/** Stores a new schedule and returns its name, such as `report#2`. */
export async function storeSchedule(tx: Tx, schedule: NewSchedule): Promise<string> {
  const { total } = await tx.db
    .selectFrom("chatSchedules")
    .select(TOTAL)
    .where("skill", "=", schedule.skill)
    .executeTakeFirstOrThrow();
  const name = `${schedule.skill}#${total + 1}`;
  await tx.db
    .insertInto("chatSchedules")
    .values({ ...schedule, name, createdAt: tx.now })
    .execute();
  return name;
}

/** Each of these says whether it changed anything. */
export const SCHEDULE_CHANGES = {
  async pause({ db }: Tx, name: string): Promise<boolean> {
    const added = db
      .insertInto("pausedSchedules")
      .values({ name })
      .onConflict((row) => row.doNothing());
    return !!(await added.returning("name").executeTakeFirst());
  },
  async resume({ db }: Tx, name: string): Promise<boolean> {
    const deleted = db.deleteFrom("pausedSchedules").where("name", "=", name);
    return !!(await deleted.returning("name").executeTakeFirst());
  },
  async remove({ db, now }: Tx, name: string): Promise<boolean> {
    const marked = db
      .updateTable("chatSchedules")
      .set({ removedAt: now })
      .where("name", "=", name)
      .where("removedAt", "is", null);
    return !!(await marked.returning("name").executeTakeFirst());
  },
};

export function removedSchedules(db: Db): Promise<ChatScheduleRow[]> {
  return db.selectFrom("chatSchedules").selectAll().where("removedAt", "is not", null).execute();
}

export async function bringBack({ db }: Tx, name: string): Promise<void> {
  await db.updateTable("chatSchedules").set({ removedAt: null }).where("name", "=", name).execute();
}
