// Nudging the people who hold a run up. A nudge only asks the planner for a ping: it passes no budget and no quiet
// hours, and it leaves alone the time at which they were told, from which escalation and expiry count.

import { type Config, findPerson, type Person } from "../config/config.ts";
import { aboutAction } from "../inbox/actions.ts";
import { type HeldUpAction, type Holder, isNudgeOnItsWay } from "../inbox/held-up.ts";
import { refreshOwnersOf } from "../inbox/is-held-up.ts";
import { groupBy } from "../lib/collections.ts";
import { startOfDay } from "../policy/calendar.ts";
import { type Actor, audit } from "../runs/audit.ts";
import { getRun } from "../runs/runs.ts";
import { recordActivity } from "../store/activity.ts";
import { replan } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import { forecast } from "./forecast.ts";
import { factsFor } from "./planner-facts.ts";

/** When a nudge will reach one person. */
export type Nudged = { person: string } & (
  | { outcome: "now" | "ping" | "digest" | "snoozed" | "away"; at: number }
  | { outcome: "unreachable"; at: null }
  /** One reached them today, at `at`, so this one is dropped. */
  | { outcome: "already"; at: number; nextAt: number }
);

type Held = { action: HeldUpAction; holder: Holder };

export async function nudgeHolders(
  tx: Tx,
  config: Config,
  actions: HeldUpAction[],
  actor: Actor,
): Promise<Nudged[]> {
  const all = actions.flatMap((action) => action.holders.map((holder) => ({ action, holder })));
  const nudged: Nudged[] = [];
  for (const theirs of groupBy(all, ({ holder }) => holder.person)) {
    const { person: id } = theirs[0].holder;
    const person = findPerson(config, id);
    nudged.push(
      person ? await nudge(tx, person, theirs, actor) : { person: id, outcome: "unreachable", at: null },
    );
  }
  return nudged;
}

async function nudge(tx: Tx, person: Person, theirs: Held[], actor: Actor): Promise<Nudged> {
  // Once a day, or one impatient owner could spend all of someone's pings.
  const due = theirs.filter(({ holder }) => (holder.remindedAt ?? 0) < startOfDay(person, tx.now));
  const [first] = due.toSorted((a, b) => (a.holder.snoozedUntil ?? 0) - (b.holder.snoozedUntil ?? 0));
  if (!first) {
    const at = Math.max(...theirs.map(({ holder }) => holder.remindedAt ?? 0));
    return { person: person.id, outcome: "already", at, nextAt: startOfDay(person, tx.now, 1) };
  }
  for (const held of due) if (!isNudgeOnItsWay(held.holder)) await record(tx, held, actor);
  await replan(tx, person.id);
  return arrivalOf(tx, person, first.holder);
}

async function record(tx: Tx, { action, holder: { actionId, person } }: Held, actor: Actor): Promise<void> {
  await tx.db
    .updateTable("recipients")
    .set({ nudgedAt: tx.now, nudgedBy: actor.person, remindedAt: null })
    .where((eb) => eb.and({ actionId, person }))
    .execute();
  await refreshOwnersOf(tx, [actionId]);
  await recordActivity(tx, "action.nudged", { ...actor, runId: action.runId, actionId, to: person });
  await audit(tx, "escalation", {
    ...aboutAction(await getRun(tx.db, action.runId), action, actor),
    detail: `Nudged ${person}.`,
  });
}

async function arrivalOf(tx: Tx, person: Person, holder: Holder): Promise<Nudged> {
  const { actionId, absence, awayUntil, snoozedUntil } = holder;
  const facts = absence ? undefined : await factsFor(tx, person);
  if (!facts) return { person: person.id, outcome: "unreachable", at: null };
  if (awayUntil !== null) return { person: person.id, outcome: "away", at: awayUntil };
  if (snoozedUntil !== null) return { person: person.id, outcome: "snoozed", at: snoozedUntil };
  const { by, at } = forecast(person, facts, actionId, tx.now);
  return { person: person.id, outcome: by === "ping" && at <= tx.now ? "now" : by, at };
}
