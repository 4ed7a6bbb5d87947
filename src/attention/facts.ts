import { isChannel, type Person } from "../config/config.ts";
import { MOST_PRESSING, TOTAL } from "../inbox/views.ts";
import { DAY, latestBelievable } from "../lib/clock.ts";
import type { Db, Tx } from "../store/store.ts";
import type { MessageKind } from "../store/tables.ts";
import { startOfDay } from "./calendar.ts";
import { type Plan, plan } from "./planner.ts";

/** Locks the person's row first, so that two planners could not both spend the last ping. */
export async function planFor(tx: Tx, person: Person): Promise<Plan> {
  const { db, now } = tx;
  const { digestHandledAt } = await db
    .updateTable("people")
    .set((eb) => ({
      digestHandledAt: eb
        .case()
        .when("digestHandledAt", ">", latestBelievable(now))
        .then(now)
        .else(eb.ref("digestHandledAt"))
        .end(),
    }))
    .where("id", "=", person.id)
    .returning("digestHandledAt")
    .executeTakeFirstOrThrow();
  const untold = await untoldActions(db, person.id);
  const earliestThatCounts = Math.min(startOfDay(person, now), now - person.attention.gap);
  const facts = {
    untold: untold.map(({ risk, attendedBy, attendedUntil, ...action }) => ({
      ...action,
      pressing: risk === "high",
      // Whoever decides in a channel looks there for the next card.
      attendedUntil: attendedBy === person.id || isChannel(person.id) ? attendedUntil : 0,
    })),
    pings: await sentSince(tx, person.id, "ping", earliestThatCounts),
    pressingPerDay: untold.length > 0 ? await pressingPerDay(db, person.id, now) : 0,
    digestSentAt: (await sentSince(tx, person.id, "digest", now - 8 * DAY)).at(-1),
    digestHandledAt,
  };
  return plan(person, facts, now);
}

function untoldActions(db: Db, person: string) {
  return askedOf(db, person)
    .innerJoin("runs", "runs.id", "actions.runId")
    .innerJoin("threads", "threads.id", "runs.threadId")
    .select(["actions.id", "risk", "since as createdAt", "attendedUntil", "attendedBy"])
    .where("recipients.toldAt", "is", null)
    .orderBy(MOST_PRESSING)
    .execute();
}

/** The waiting Actions that a person is to be told of, or has been. */
export function askedOf(db: Db, person: string) {
  return db
    .selectFrom("recipients")
    .innerJoin("actions", "actions.id", "actionId")
    .where("recipients.person", "=", person)
    .where("waiting", "=", 1)
    .where("quiet", "=", 0);
}

async function sentSince(
  { db, now }: Tx,
  person: string,
  kind: MessageKind,
  time: number,
): Promise<number[]> {
  const rows = await db
    .selectFrom("messages")
    .select("sentAt")
    .where("person", "=", person)
    .where("kind", "=", kind)
    .where("sentAt", ">=", time)
    .where("sentAt", "<=", latestBelievable(now))
    .where("state", "=", "sent")
    .orderBy("sentAt")
    .execute();
  return rows.map(({ sentAt }) => Number(sentAt));
}

/** The last day or the week's average, whichever was busier, so that a sudden rush shows at once. */
async function pressingPerDay(db: Db, person: string, now: number): Promise<number> {
  const perDayOver = async (days: number): Promise<number> => {
    const { total } = await db
      .selectFrom("recipients")
      .innerJoin("actions", "actions.id", "actionId")
      .select(TOTAL)
      .where("recipients.person", "=", person)
      .where("since", ">", now - days * DAY)
      .where("quiet", "=", 0)
      .where("risk", "=", "high")
      .executeTakeFirstOrThrow();
    return total / days;
  };
  return Math.max(await perDayOver(1), await perDayOver(7));
}
