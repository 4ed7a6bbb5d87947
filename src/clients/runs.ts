// A client's runs. One of its sessions is one thread, whose asks gather in one run until the session reports or goes idle.

import { sql } from "kysely";
import { type Client, type Config, findClient, findPerson } from "../config/config.ts";
import type { GateContext } from "../gate/context.ts";
import { getRun } from "../runs/runs.ts";
import { startRun } from "../runs/start.ts";
import { waitWithClient } from "../runs/state.ts";
import { parseSkill } from "../skills/skill.ts";
import type { Db, Tx } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { unindexed } from "../store/unindexed.ts";
import { WORDS, type Words } from "../words/phrase.ts";
import { takeUrgency } from "./urgency.ts";

/** Every run keeps the text of its skill. A client's instructions are its own, and Intray never sees them. */
const NO_SKILL = "---\ndescription: An agent that runs outside Intray.\n---\nIts instructions are its own.\n";

export function openClientRuns(db: Db) {
  // Literals, because a bound value would keep the query from using the partial index.
  return db
    .selectFrom("runs")
    .innerJoin("clientRuns", "clientRuns.runId", "runs.id")
    .where("runs.source", "=", sql.lit("client"))
    .where("runs.endedAt", "is", null);
}

/** The run in which the session's asks are gathering, if there is one. */
export function openRunOfSession(
  db: Db,
  { name, owner }: Client,
  session: string,
): Promise<RunRow | undefined> {
  return openClientRuns(db)
    .selectAll("runs")
    .where((eb) => eb.and({ client: name, session }))
    .where(unindexed("owner"), "=", owner)
    .orderBy("seq", "desc")
    .executeTakeFirst();
}

export async function startClientRun(
  tx: Tx,
  config: Config,
  client: Client,
  session: string | undefined,
): Promise<RunRow> {
  const { name, owner } = client;
  // A thread has one owner, so a session that outlasts a hand-over goes on in a new one.
  const thread = session
    ? await tx.db
        .selectFrom("clientRuns")
        .innerJoin("runs", "runs.id", "runId")
        .select(["threadId", "ownerOnly"])
        .distinct()
        .where((eb) => eb.and({ client: name, session, owner }))
        .execute()
    : [];
  const runId = await startRun(tx, parseSkill(name, "SKILL.md", NO_SKILL).skill, {
    kind: "client",
    client: { ...client, urgent: await takeUrgency(tx, client) },
    thread,
    about: session ? { title: wordsOf(config, owner).card.session(withShortIds(session)) } : undefined,
  });
  await waitWithClient(tx, runId, "client");
  await tx.db.insertInto("clientRuns").values({ runId, client: name, session, heardAt: tx.now }).execute();
  return getRun(tx.db, runId);
}

/** Agents name a session by a long random id, whose end tells it from the others. */
function withShortIds(session: string): string {
  return session.replace(/([\da-f]{8})-[\da-f]{4}(-[\da-f]{4}){2}-[\da-f]{12}/gi, (id) => id.slice(-8));
}

/** What a run is about is stored as text, and so is worded for its owner. */
export function wordsOf(config: Config, owner: string): Words {
  return WORDS[findPerson(config, owner)?.locale ?? "en"];
}

/** Notes that the client is still at work on the run, and has whatever waits on it look again. */
export async function noteHeard(tx: Tx, runId: string): Promise<void> {
  await tx.db.updateTable("clientRuns").set({ heardAt: tx.now }).where("runId", "=", runId).execute();
  tx.wake("clients");
}

/** A client that has left the file has no settings, so each of its calls asks. */
export function atGate(config: Config, run: RunRow): GateContext {
  const interruptOn = findClient(config, run.trigger)?.client.interruptOn ?? {};
  return { config, run, interruptOn, isScripted: false };
}
