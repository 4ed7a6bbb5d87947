// Applies timeouts, then carries out each person's plan. Messages that are due go into the outbox. Actions
// that must wait are added to the person's latest card, which notifies nobody.

import type { Catalogue } from "../catalogue/catalogue.ts";
import { type CurrentConfig, findReader, type Person } from "../config/config.ts";
import { grantEarnedTrust } from "../inbox/trust.ts";
import { unlistedIn } from "../inbox/unlisted.ts";
import { DAY, earliest, SECOND } from "../lib/clock.ts";
import { enqueueOnce, refreshMessage } from "../store/outbox.ts";
import type { Store, Tx } from "../store/store.ts";
import { type DueSchedules, digestWaitsUntil } from "./digest-wait.ts";
import { attachActions } from "./message-contents.ts";
import { planFor } from "./planner-facts.ts";
import { applyTimeouts } from "./timeouts.ts";

interface PlanningDeps {
  store: Store;
  config: CurrentConfig;
  catalogue: Catalogue;
}

/** How often a digest that waits for schedules looks whether they are done. */
const DIGEST_RECHECK_MS = 10 * SECOND;

/** One pass plans for no more people than this, so that clicks are answered in between. */
const PEOPLE_AT_A_TIME = 20;

export function planAttention(
  { store, config, catalogue }: PlanningDeps,
  dueSchedules: DueSchedules,
): Promise<number | undefined> {
  return store.write(async (tx) => {
    const reviews = [
      await applyTimeouts(tx, config()),
      await grantEarnedTrust(tx, (id) => catalogue.hashOf(id)),
    ];
    const unlisted = await unlistedIn(tx.db, config());
    const first = await tx.db
      .selectFrom("people")
      .select(["id", "planAt"])
      .where("id", "not in", [...unlisted])
      .orderBy("planAt")
      .orderBy("id")
      .limit(PEOPLE_AT_A_TIME)
      .execute();
    let schedules: ReturnType<DueSchedules> | undefined;
    for (const { id, planAt } of first) {
      const person = findReader(config(), id);
      if (!person) unlisted.add(id);
      else if (planAt > tx.now) return earliest([...reviews, planAt]);
      else reviews.push(await carryOut(tx, person, () => (schedules ??= dueSchedules(tx))));
    }
    return first.length === PEOPLE_AT_A_TIME ? tx.now : earliest(reviews);
  });
}

async function carryOut(tx: Tx, person: Person, dueSchedules: DueSchedules): Promise<number> {
  const plan = await planFor(tx, person);
  if (plan.urgent) await enqueueOnce(tx, person.id, "urgent");
  if (plan.reply.length > 0) await enqueueOnce(tx, person.id, "reply");
  if (plan.letters) await enqueueOnce(tx, person.id, "letters");
  const digestWaits =
    plan.digest && (await digestWaitsUntil(tx, person, dueSchedules, plan.letters)) > tx.now;
  if (plan.digest && !digestWaits) {
    await enqueueOnce(tx, person.id, "digest");
    // Also if it was queued before, since a new Action moves it ahead of other digests.
    tx.wake("outbox");
  }
  if (plan.ping) await enqueueOnce(tx, person.id, "ping");
  if (plan.held.length > 0) await addToLatestCard(tx, person.id, plan.held);
  const planAt = Math.min(plan.reviewAt, digestWaits ? tx.now + DIGEST_RECHECK_MS : Infinity);
  await tx.db.updateTable("people").set({ planAt }).where("id", "=", person.id).execute();
  return planAt;
}

async function addToLatestCard(tx: Tx, person: string, actionIds: string[]): Promise<void> {
  const lastCard = await tx.db
    .selectFrom("messages")
    .select("id")
    .where("person", "=", person)
    .where("kind", "in", ["ping", "reply", "pending", "digest", "asked-digest"])
    .where("sentAt", ">", tx.now - 7 * DAY)
    .where("state", "=", "sent")
    .where("plain", "=", 0)
    // A ping that held only letters stays their card.
    .where((eb) =>
      eb("kind", "!=", "ping").or(
        eb.exists(
          eb.selectFrom("messageActions").select("actionId").whereRef("messageId", "=", "messages.id"),
        ),
      ),
    )
    .orderBy("sentAt", "desc")
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  if (lastCard && (await attachActions(tx, lastCard.id, actionIds, { held: true })) > 0) {
    await refreshMessage(tx, lastCard.id);
  }
}
