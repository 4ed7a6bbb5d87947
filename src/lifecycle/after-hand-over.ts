// What passes to the person who comes on duty, and how they hear of it.
//
// Waiting Actions pass by being routed again. The news is a `duty` notice, which rides on the next message that the
// attention rules allow, so a hand-over costs no message of its own.

import { sql } from "kysely";
import { type Config, findPerson } from "../config/config.ts";
import { triggersOfRota } from "../config/duty.ts";
import { escalatingAlarms, markAlarmEscalated } from "../inbox/alarms.ts";
import { addNotice, withdrawNotices } from "../inbox/notices.ts";
import { routeActions } from "../inbox/routing.ts";
import { resultOf, tellAboutRun } from "../inbox/urgent-news.ts";
import { markEscalated } from "../runs/escalation.ts";
import { refreshCardsOfOwner } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import { fromJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import type { HandOver } from "./hand-overs.ts";

/** `config` has the new people on duty. */
export async function followHandOvers(tx: Tx, config: Config, handOvers: HandOver[]): Promise<void> {
  if (handOvers.length === 0) return;
  const gained = new Map<string, number>();
  const before = new Map<string, string[]>();
  for (const { to } of handOvers) before.set(to, await actionsAskedOf(tx.db, to));
  await routeActions(tx, config);
  for (const [person, ids] of before) {
    const held = new Set(ids);
    gained.set(person, (await actionsAskedOf(tx.db, person)).filter((id) => !held.has(id)).length);
  }
  for (const handOver of handOvers) {
    await announce(tx, config, handOver, gained.get(handOver.to) ?? 0);
    // Someone who comes on duty in two rotas at once is given the count once.
    gained.delete(handOver.to);
    await passOnHeldUpRuns(tx, config, handOver);
    await passOnUrgentRuns(tx, config, handOver);
    await passOnAlarms(tx, config, handOver);
  }
}

async function actionsAskedOf(db: Db, person: string): Promise<string[]> {
  const asked = db.selectFrom("recipients").select("actionId").where("person", "=", person);
  return (await asked.where("waiting", "=", 1).where("quiet", "=", 0).execute()).map((row) => row.actionId);
}

async function announce(
  tx: Tx,
  config: Config,
  { rota, from, to, until }: HandOver,
  actions: number,
): Promise<void> {
  // Whoever has not yet heard that they were on duty no longer is.
  await withdrawNotices(tx, "duty", rota);
  const { timezone } = findPerson(config, to) ?? config.admin;
  const news = phrase("nowOnDuty", rota, from, until, timezone);
  const cause = actions > 0 ? phrase("both", news, phrase("actionsPassedOn", actions)) : news;
  await addNotice(tx, { person: to, kind: "duty", subject: rota, cause }, 0);
}

/** What waits for others leaves one person's lists, and joins the other's. */
async function passOnHeldUpRuns(tx: Tx, config: Config, { rota, from, to }: HandOver): Promise<void> {
  const waiting = await tx.db
    .selectFrom("actions")
    .innerJoin("runs", "runs.id", "actions.runId")
    .select("runs.id")
    .distinct()
    .where("actions.status", "=", "waiting")
    .where("trigger", "in", triggersOfRota(config, rota))
    .execute();
  for (const { id } of waiting) for (const owner of [from, to]) await refreshCardsOfOwner(tx, { id, owner });
}

/** A run that nobody has been alerted to yet is left out: its first word will go to whoever is then on duty. */
async function passOnUrgentRuns(tx: Tx, config: Config, { rota, from, to }: HandOver): Promise<void> {
  const climbing = await tx.db
    .selectFrom("runs")
    .selectAll()
    .where(sql<boolean>`escalating = 1`)
    .where((eb) => eb("alerted", "=", 1).or("endedAt", "is not", null))
    .where("trigger", "in", triggersOfRota(config, rota))
    .execute();
  for (const run of climbing) {
    await markEscalated(tx, run.id);
    await tellAboutRun(tx, run, to, phrase("urgentRunPassedOn", run.id, from, await resultOf(tx, run)));
  }
}

/** An alarm passes unless it is about another trigger. One about no trigger, such as a dead socket, affects them all. */
async function passOnAlarms(tx: Tx, config: Config, { rota, from, to }: HandOver): Promise<void> {
  const hasUrgentTrigger = config.triggers.some((trigger) => trigger.rota === rota && trigger.urgent);
  for (const { id, kind, subject, cause } of await escalatingAlarms(tx.db)
    .where("owner", "=", from)
    .execute()) {
    const about = config.triggers.find(({ name }) => name === subject.split(" ")[0]);
    if (!(about ? about.rota === rota : hasUrgentTrigger)) continue;
    await tx.db.updateTable("alarms").set({ owner: to }).where("id", "=", id).execute();
    await markAlarmEscalated(tx, id);
    const passedOn = phrase("alarmPassedOn", from, fromJson(cause));
    await addNotice(tx, { person: to, kind, subject, cause: passedOn, urgent: true, alarmId: id });
  }
}
