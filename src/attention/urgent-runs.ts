// An outage must reach someone even if its agent is slow or down, and so has no Action to show for it.

import { sql } from "kysely";
import type { Config } from "../config/config.ts";
import { letterOfRun } from "../inbox/letters.ts";
import { addNotice } from "../inbox/notices.ts";
import { knownPeople } from "../inbox/people.ts";
import { getRun, stopEscalating } from "../inbox/runs.ts";
import { HOUR, MINUTE, NEVER } from "../lib/clock.ts";
import { asText } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import { substituteFor } from "../policy/recipients.ts";
import type { Db, Tx } from "../store/store.ts";
import { fromJson, type RunRow } from "../store/tables/index.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { directoryOf } from "./routing.ts";
import { whenDue } from "./when-due.ts";

const LONGEST_SILENCE_MS = MINUTE;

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
      await sendEvent(tx, run, run.owner, (event) => phrase("noWordYet", run.id, event));
    },
  );
}

/** Sends it to the next person too, once, if by `escalateAfter` nobody is seen to have it in hand. */
export async function escalateUrgentRuns(tx: Tx, config: Config): Promise<number | undefined> {
  const runs = await tx.db
    .selectFrom("runs")
    .select(["id", "trigger", "gatherUntil", "createdAt"])
    .where(sql<boolean>`urgent = 1 and escalated = 0`)
    .execute();
  const patienceWith = ({ trigger }: Pick<RunRow, "trigger">): number =>
    config.triggers.find(({ name }) => name === trigger)?.escalateAfter ?? HOUR;
  // One that never escalates is taken off the list at once.
  const dueAt = (run: (typeof runs)[number]): number =>
    patienceWith(run) === NEVER ? tx.now : startOf(run) + patienceWith(run);
  return whenDue(tx, runs, dueAt, async (due) => {
    await stopEscalating(tx, due.id);
    if (patienceWith(due) === NEVER) return;
    const run = await getRun(tx.db, due.id);
    const next = substituteFor(directoryOf(config, await knownPeople(tx.db)), run.owner, run.owner);
    if (next && !(await isInHand(tx.db, run)))
      await sendEvent(tx, run, next, (event) => phrase("nobodyHasIt", run.id, run.owner, event));
  });
}

/** An Action escalates by itself. */
async function isInHand(db: Db, { id, status }: RunRow): Promise<boolean> {
  if (status === "failed" || status === "parked") return !!(await letterOfRun(db, id))?.readAt;
  if (status !== "queued" && status !== "running") return true;
  return !!(await db.selectFrom("actions").select("id").where("runId", "=", id).executeTakeFirst());
}

function sendEvent(tx: Tx, run: RunRow, person: string, around: (event: Phrase) => Phrase): Promise<void> {
  const first = clip(tx.secrets.mask(asText(fromJson(run.input))), 1000);
  const event = run.sightings > 1 ? phrase("firstOfEvents", run.sightings, first) : first;
  return addNotice(tx, {
    person,
    kind: "event",
    subject: run.trigger ?? run.skill,
    cause: around(event),
    urgent: true,
  });
}
