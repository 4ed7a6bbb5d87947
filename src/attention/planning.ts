// Puts each person's plan into effect: messages into the outbox, held Actions onto their last card.
import { audienceOf, type Config, type Person } from "../config/config.ts";
import { absentPeople, passOn } from "../inbox/people.ts";
import { DAY, earliest } from "../lib/clock.ts";
import { enqueueOnce, refreshMessage } from "../store/outbox.ts";
import type { Store, Tx } from "../store/store.ts";
import { attachActions } from "./contents.ts";
import { planFor } from "./facts.ts";

export async function planAttention(store: Store, config: Config): Promise<number | undefined> {
  await store.write((tx) => passOn(tx, config));
  const gone = (await absentPeople(store.db)).flatMap(({ id, absence }) => (absence === "gone" ? id : []));
  const reviews: number[] = [];
  for (const person of audienceOf(config).filter(({ id }) => !gone.includes(id))) {
    reviews.push(await store.write((tx) => carryOut(tx, person)));
  }
  return earliest(reviews);
}

async function carryOut(tx: Tx, person: Person): Promise<number> {
  const plan = await planFor(tx, person);
  if (plan.reply.length > 0) await enqueueOnce(tx, person.id, "reply");
  if (plan.digest) await enqueueOnce(tx, person.id, "digest");
  if (plan.ping) await enqueueOnce(tx, person.id, "ping");
  if (plan.held.length > 0) await hold(tx, person.id, plan.held);
  return plan.reviewAt;
}

async function hold(tx: Tx, person: string, actionIds: string[]): Promise<void> {
  const lastCard = await tx.db
    .selectFrom("messages")
    .select("id")
    .where("person", "=", person)
    .where("kind", "in", ["ping", "reply", "pending", "digest", "asked-digest"])
    .where("sentAt", ">", tx.now - 7 * DAY)
    .where("state", "=", "sent")
    .where("plain", "=", 0)
    .orderBy("sentAt", "desc")
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  if (lastCard && (await attachActions(tx, lastCard.id, actionIds, { held: true })) > 0) {
    await refreshMessage(tx, lastCard.id);
  }
}
