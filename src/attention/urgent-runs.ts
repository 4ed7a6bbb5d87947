// An outage must reach someone even if its agent is slow or down, and so has no Action to show for it.

import { sql } from "kysely";
import type { Config } from "../config/config.ts";
import { callsOf } from "../inbox/ledger.ts";
import { addNotice } from "../inbox/notices.ts";
import { knownPeople } from "../inbox/people.ts";
import { getRun } from "../inbox/runs.ts";
import { copiesOf, stopEscalating } from "../inbox/taking-up.ts";
import { earliest, HOUR, MINUTE, NEVER } from "../lib/clock.ts";
import { asText } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import { everyoneAfter, isReachable } from "../policy/recipients.ts";
import { recordEvent } from "../store/events.ts";
import type { Tx } from "../store/store.ts";
import { fromJson, type RunRow } from "../store/tables/index.ts";
import { RECALL } from "../tools/memory/recall.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { directoryOf } from "./routing.ts";
import { whenDue } from "./when-due.ts";

const LONGEST_SILENCE_MS = MINUTE;
const LONGEST_EXCERPT = 1000;

const startOf = ({ gatherUntil, createdAt }: Pick<RunRow, "gatherUntil" | "createdAt">): number =>
  gatherUntil ?? createdAt;

/** Sends the owner the event itself. Returns when it next may have to. */
export async function speakForUrgentRuns(tx: Tx): Promise<number | undefined> {
  const unalerted = await tx.db
    .selectFrom("runs")
    .selectAll()
    .where(sql<boolean>`urgent = 1 and alerted = 0 and "endedAt" is null`)
    .execute();
  return whenDue(
    tx,
    unalerted,
    (run) => startOf(run) + LONGEST_SILENCE_MS,
    async (run) => {
      await tx.db.updateTable("runs").set({ alerted: 1 }).where("id", "=", run.id).execute();
      await tell(tx, run, run.owner, phrase("noWordYet", run.id, eventOf(tx, run)));
    },
  );
}

/** Tells one more person at each `escalateAfter`, each of them once, until someone has it in hand. */
export async function escalateUrgentRuns(tx: Tx, config: Config): Promise<number | undefined> {
  const runs = await tx.db
    .selectFrom("runs")
    .select(["id", "owner", "trigger", "gatherUntil", "createdAt", "escalatedAt"])
    .where(sql<boolean>`escalating = 1`)
    .execute();
  if (runs.length === 0) return undefined;
  const directory = directoryOf(config, await knownPeople(tx.db));
  const wakes: number[] = [];
  for (const { id, owner, trigger, escalatedAt, ...times } of runs) {
    const patience = config.triggers.find(({ name }) => name === trigger)?.escalateAfter ?? HOUR;
    const others = everyoneAfter(directory, owner).filter((person) => person !== owner);
    const dueAt = (escalatedAt ?? startOf(times)) + patience;
    if (patience === NEVER || others.length === 0) await stopEscalating(tx, id);
    else if (dueAt > tx.now) wakes.push(dueAt);
    else if (
      await tellNext(
        tx,
        id,
        others.filter((person) => isReachable(directory, person)),
      )
    )
      wakes.push(tx.now + patience);
    else await stopEscalating(tx, id);
  }
  return earliest(wakes);
}

/** False if there is nobody further, or no need. */
async function tellNext(tx: Tx, runId: string, chain: string[]): Promise<boolean> {
  const run = await getRun(tx.db, runId);
  const told = (await copiesOf(tx.db, runId)).map(({ person }) => person);
  const next = chain.find((person) => !told.includes(person));
  // One that waits with no Action of its own waits for a delegate's.
  if (!next || run.status === "waiting") return false;
  await tx.db.updateTable("runs").set({ escalatedAt: tx.now }).where("id", "=", runId).execute();
  await recordEvent(tx, "run.escalated", { runId, to: [next] });
  const cause =
    run.status === "done"
      ? phrase("nobodyReadIt", runId, run.owner, await reportOf(tx, run))
      : phrase("nobodyHasIt", runId, run.owner, eventOf(tx, run));
  await tell(tx, run, next, cause);
  return true;
}

/** A report that draws on notes may hold what only its owner may read. */
async function reportOf(tx: Tx, run: RunRow): Promise<Phrase> {
  const recalls = (await callsOf(tx.db, run.id)).some(({ tool }) => tool === RECALL.ref);
  return run.text && !recalls ? clip(tx.secrets.mask(run.text), LONGEST_EXCERPT) : eventOf(tx, run);
}

function eventOf({ secrets }: Tx, { input, sightings }: RunRow): Phrase {
  const first = clip(secrets.mask(asText(fromJson(input))), LONGEST_EXCERPT);
  return sightings > 1 ? phrase("firstOfEvents", sightings, first) : first;
}

function tell(tx: Tx, { id, trigger, skill }: RunRow, person: string, cause: Phrase): Promise<void> {
  return addNotice(tx, { person, kind: "event", subject: trigger ?? skill, cause, urgent: true, runId: id });
}
