// Deliveries that were accepted, and whose events are not becoming runs. Their senders will not notice, so Intray must.

import type { Config } from "../config/config.ts";
import type { Fault } from "../inbox/health.ts";
import { addNotice, withdrawNotices } from "../inbox/notices.ts";
import { MINUTE } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import { clip } from "../lib/text.ts";
import { endLastingFault, lastingFaults, noteLastingFault } from "../lifecycle/lasting-faults.ts";
import type { Db, Tx } from "../store/store.ts";
import type { LastingFaultRow } from "../store/tables/health.ts";
import { fromJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";

/** A large delivery takes a while even when all is well, above all with a distant database. */
const OVERDUE_MS = 5 * MINUTE;
/** About half a minute's worth. Fewer are not worth waking anyone for. */
const LASTING_FAILURES = 6;

/** Not the trigger's bare name, under which there may be other notices. */
const subjectOf = (trigger: string): string => `${trigger} (webhook)`;

async function failureOf(db: Db, trigger: string): Promise<LastingFaultRow | undefined> {
  return (await lastingFaults(db)).find(({ kind, name }) => kind === "delivery" && name === trigger);
}

/** Status and the digest show it from now on. The owner of an urgent trigger cannot wait for those, and is told once. */
export async function noteStuck(tx: Tx, { triggers }: Config, name: string, error: unknown): Promise<void> {
  const cause = phrase("deliveryStuck", clip(tx.secrets.mask(messageOf(error)), 200));
  await noteLastingFault(tx, { kind: "delivery", name }, { cause, nextStep: phrase("readTheLog") });
  const trigger = triggers.find((each) => each.name === name);
  if (!trigger?.urgent || (await failureOf(tx.db, name))?.times !== LASTING_FAILURES) return;
  const notice = { person: trigger.owner, subject: subjectOf(name), cause };
  await addNotice(tx, { ...notice, kind: "service", urgent: true }, 0);
}

export async function noteMoving(tx: Tx, trigger: string): Promise<void> {
  const failure = await failureOf(tx.db, trigger);
  if (!failure) return;
  await endLastingFault(tx, failure);
  await withdrawNotices(tx, "service", subjectOf(trigger));
}

/** By trigger. A delivery that has met no error counts once it is overdue, whatever holds it up. */
export async function stuckDeliveries(db: Db, now: number): Promise<Map<string, Fault>> {
  const oldest = await db
    .selectFrom("storedDeliveries")
    .select((eb) => ["trigger", eb.fn.min("receivedAt").as("since")])
    .where("contents", "is not", null)
    .groupBy("trigger")
    .execute();
  const stuck = new Map<string, Fault>();
  for (const { trigger, since } of oldest) {
    const failure = await failureOf(db, trigger);
    if (!failure && now - since < OVERDUE_MS) continue;
    const cause = failure ? fromJson(failure.cause) : phrase("deliveryOverdue");
    stuck.set(trigger, { cause, nextStep: phrase("readTheLog"), since });
  }
  return stuck;
}
