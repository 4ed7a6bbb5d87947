// What people are told about an urgent run, besides its Actions and its owner's letter.

import type { Config } from "../config/config.ts";
import { personInCharge } from "../config/duty.ts";
import { asText } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import { isReachable, substituteFor } from "../policy/recipients.ts";
import { approvalsOf } from "../runs/approvals.ts";
import { escalateAgain, runIdsWithDelegates } from "../runs/escalation.ts";
import { getRun } from "../runs/runs.ts";
import type { Db, Tx } from "../store/store.ts";
import { fromJson, type NoticeRow, type RunRow } from "../store/tables/index.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { stopEscalating } from "./acknowledging.ts";
import { isPrivate, letterOfRun } from "./letters.ts";
import { addNotice } from "./notices.ts";
import { peopleOutOfReach } from "./people.ts";
import { whoIsNeeded } from "./quorum-phrases.ts";
import { wasAsked } from "./recipients.ts";
import { directoryOf } from "./routing.ts";

const LONGEST_EXCERPT = 1000;

/**
 * An urgent run that has ended goes on climbing, unless it had nothing to say or was called off. Those who
 * had a hand in it hear at once how it went.
 */
export async function afterUrgentRunEnded(tx: Tx, config: Config, runId: string): Promise<void> {
  const run = await getRun(tx.db, runId);
  if (run.answersTo === "delegator") return;
  // Being replaced by the schedule's next run is not an answer from anyone.
  const wasReplaced = keyOf(run.reason) === "replacedByNewer";
  if (run.status === "silent" || (run.status === "cancelled" && !wasReplaced))
    return void (await stopEscalating(tx, runId));
  await escalateAgain(tx, runId);
  if (wasReplaced) return;

  const directory = directoryOf(config, await peopleOutOfReach(tx.db));
  const inCharge = personInCharge(config, run);
  const addressee = (await isPrivate(tx.db, runId)) ? run.owner : inCharge;
  const reader = isReachable(directory, addressee) ? addressee : substituteFor(directory, addressee);
  // A letter that draws on an own account or a private chat is not passed on, so the substitute is told only that there is one.
  const [getsLetter, inTheirPlace] = run.ownerOnly ? [addressee, reader] : [reader];
  const involved = [inCharge, ...(await involvedIn(tx.db, run)), ...(inTheirPlace ? [inTheirPlace] : [])];
  // A letter in a channel notifies nobody.
  const others = run.channel
    ? involved
    : involved.filter((person) => person !== addressee && person !== getsLetter);
  for (const person of new Set(others))
    await tellAboutRun(tx, run, person, phrase("urgentRunEnded", run.id, run.owner, await resultOf(tx, run)));
}

/** Who has decided one of the Actions of the run or of its delegates, or has taken it up. */
export async function involvedIn(db: Db, { id, takenBy }: RunRow): Promise<string[]> {
  const actions = await db
    .selectFrom("actions")
    .select(["decidedBy", "approvedBy"])
    .where("runId", "in", await runIdsWithDelegates(db, id))
    .execute();
  const deciders = actions.flatMap((action) => [
    ...approvalsOf(action).map(({ person }) => person),
    action.decidedBy,
  ]);
  return [...new Set([...deciders, takenBy].flatMap((person) => person ?? []))];
}

/** The run whose whole letter may be shown in place of this notice: its reader owns the run, or was asked about it. */
export async function runWithLetterFor(
  db: Db,
  { runId, person, cause }: NoticeRow,
): Promise<string | undefined> {
  const letter = runId && keyOf(cause) === "urgentRunEnded" && (await letterOfRun(db, runId));
  if (!letter) return undefined;
  const { owner } = await getRun(db, runId);
  const mayRead =
    person === owner ||
    person === letter.writtenTo ||
    ((await wasAsked(db, person, runId)) && !(await isPrivate(db, runId)));
  return mayRead ? runId : undefined;
}

export function tellAboutRun(tx: Tx, run: RunRow, person: string, cause: Phrase): Promise<void> {
  const { id: runId, trigger, skill } = run;
  return addNotice(tx, { person, kind: "event", subject: trigger ?? skill, cause, urgent: true, runId });
}

/** The start of its report, or else why it is stuck and what started it. */
export async function resultOf(tx: Tx, run: RunRow): Promise<Phrase> {
  const input = phrase("itsInput", eventOf(tx, run));
  const needed = await approvalsAwaitedBy(tx.db, run.id);
  if (needed) return phrase("both", needed, input);
  if (await isPrivate(tx.db, run.id)) return input;
  if (run.status === "done" && run.text) return clip(tx.secrets.mask(run.text), LONGEST_EXCERPT);
  return run.reason
    ? phrase("both", phrase("itsCause", fromJson(tx.secrets.maskJson(run.reason))), input)
    : input;
}

async function approvalsAwaitedBy(db: Db, runId: string): Promise<Phrase | undefined> {
  const action = await db
    .selectFrom("actions")
    .select(["id", "needs", "approvedBy"])
    .where("runId", "in", await runIdsWithDelegates(db, runId))
    .where("status", "=", "waiting")
    .where("needs", "is not", null)
    .orderBy("seq")
    .executeTakeFirst();
  return action && phrase("both", phrase("waitsForApprovers", action.id), whoIsNeeded(action));
}

export function eventOf({ secrets }: Tx, { input, sightings }: RunRow): Phrase {
  const first = clip(secrets.mask(asText(fromJson(input))), LONGEST_EXCERPT);
  return sightings > 1 ? phrase("firstOfEvents", sightings, first) : first;
}

function keyOf(stored: RunRow["reason"]): Exclude<Phrase, string>["key"] | undefined {
  const said = stored && fromJson(stored);
  return said && typeof said === "object" ? said.key : undefined;
}
