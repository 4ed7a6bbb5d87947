// What cards, pages and the API read: each item together with the run around it.

import { type SqlBool, sql } from "kysely";
import { withoutParticulars } from "../lib/text.ts";
import { peopleIn } from "../policy/approvers.ts";
import { approvalsOf } from "../runs/approvals.ts";
import { callsOf } from "../runs/ledger.ts";
import { getRun } from "../runs/runs.ts";
import type { Db } from "../store/store.ts";
import type { CallAction } from "../store/tables/index.ts";
import {
  type ActionRow,
  type CallRow,
  fromJson,
  type LetterRow,
  type RecipientRow,
  type RunRow,
  sayStored,
} from "../store/tables/index.ts";
import { waitingActionsOf } from "./actions.ts";
import { type Attachment, attachmentsOf } from "./attachments.ts";
import { letterOfRun } from "./letters.ts";
import { type NamedCall, withNamings } from "./namings.ts";

/**
 * The run's columns that every view includes. `urgent` is selected separately, because letters have a column
 * of that name too.
 */
export const RUN_FACTS = [
  "skill",
  "skillName",
  "about",
  "owner",
  "source",
  "startedVia",
  "trigger",
  "lateMs",
  "sightings",
  "shadow",
  "tally",
] as const;

export type RunFacts = Pick<RunRow, (typeof RUN_FACTS)[number] | "urgent">;

export type ActionView = ActionRow & ActionContext;

/** An Action that is about a call. */
export type CallActionView = CallAction & ActionContext;

interface ActionContext extends RunFacts {
  threadId: string;
  runEndedAt: number | null;
  runReason: RunRow["reason"];
  askChange: RunRow["askChange"];
  callState: CallRow["state"] | null;
  callResult: string | null;
  unmadeBecause: CallRow["unmadeBecause"];
  /** Present if its call is made with the own account of the run's owner. */
  account: CallRow["account"];
  /** A later approval of the same call took its place. */
  wasAskedAgain: SqlBool;
  wasCutOffSince: SqlBool;
  editedArgs: CallRow["editedArgs"];
  /** The name of its run's latest attachment. */
  attached: string | null;
  /** Set only within a message: the reader's role as a recipient of this Action. */
  readerRole?: RecipientRow["role"] | null;
  /** Set only within a message: who has nudged the reader about it. */
  nudgedBy?: string | null;
  runCreatedAt: number;
  /** Set only for a card of its own. */
  outlook?: Outlook;
}

/** Who else has an Action, and what becomes of it if nobody decides, as one reader is told. */
export interface Outlook extends Pick<ActionRow, "escalateAt" | "expireAt"> {
  now: number;
  timezone: string;
  alsoAsked: string[];
  escalatesTo: string[];
}

/** The calls of a client's run are held up one by one, and those of any other run together. */
const WHAT_HOLDS_IT_UP = sql<RunRow["reason"]>`coalesce(runs.reason, (
  select asks."heldUpBy" from asks where asks."runId" = actions."runId" and asks.step = actions.step
))`;

export function actionViews(db: Db) {
  return db
    .selectFrom("actions")
    .innerJoin("runs", "runs.id", "actions.runId")
    .leftJoin("calls", (join) =>
      join
        .onRef("calls.runId", "=", "actions.runId")
        .onRef("calls.step", "=", "actions.step")
        .onRef("calls.position", "=", "actions.position"),
    )
    .selectAll("actions")
    .select([...RUN_FACTS, "urgent", "threadId", "runs.endedAt as runEndedAt", "editedArgs"])
    .select([
      "calls.account",
      "calls.unmadeBecause",
      "calls.state as callState",
      WHAT_HOLDS_IT_UP.as("runReason"),
      "runs.askChange",
      "runs.createdAt as runCreatedAt",
    ])
    .select(({ exists, selectFrom }) => {
      const later = selectFrom("actions as later")
        .select("later.id")
        .whereRef("later.runId", "=", "actions.runId")
        .whereRef("later.step", "=", "actions.step")
        .whereRef("later.position", "=", "actions.position")
        .whereRef("later.seq", ">", "actions.seq");
      return [
        exists(later.where("later.kind", "=", "approval")).as("wasAskedAgain"),
        exists(later.where("later.kind", "=", "unknown")).as("wasCutOffSince"),
      ];
    })
    .select(({ selectFrom }) =>
      selectFrom("attachments")
        .select("name")
        .whereRef("attachments.runId", "=", "actions.runId")
        .orderBy("number", "desc")
        .limit(1)
        .as("attached"),
    )
    .select(sql<string | null>`substr(calls.result, 1, 500)`.as("callResult"))
    .$castTo<ActionView>();
}

/** To someone who has given their approval, an Action that still waits for others is one that they have decided. */
export function asReadBy<View extends ActionView>(action: View, reader: string): View {
  const { status, needs } = action;
  if (status !== "waiting" || !needs || peopleIn(fromJson(needs)).includes(reader)) return action;
  const hasApproved = approvalsOf(action).some(({ person }) => person === reader);
  return hasApproved ? { ...action, status: "decided", decision: "approve", decidedBy: reader } : action;
}

/** What is in a person's pending list. */
export function actionsWaitingFor(db: Db, person: string) {
  return actionViews(db)
    .innerJoin("recipients", "recipients.actionId", "actions.id")
    .where("recipients.person", "=", person)
    .where("waiting", "=", 1);
}

export function getActionView(db: Db, id: string): Promise<ActionView> {
  return actionViews(db).where("actions.id", "=", id).executeTakeFirstOrThrow();
}

/** Overdue first, then high before medium, then the one whose event came most often, then the oldest. */
export const MOST_PRESSING = sql`case actions.level when 0 then 1 else 0 end, case actions.risk when 'high' then 0 else 1 end,
  (select own.sightings from runs as own where own.id = actions."runId") desc, actions.seq`;

/** Enough of a letter for one line about it. */
export interface LetterLine extends LetterRow, RunFacts, Pick<RunRow, "status" | "reason" | "threadId"> {
  opening: string | null;
}

export const OPENING = sql<string | null>`substr(runs.text, 1, 600)`.as("opening");

export function letterLines(db: Db) {
  return db
    .selectFrom("letters")
    .innerJoin("runs", "runs.id", "letters.runId")
    .selectAll("letters")
    .select([...RUN_FACTS, "status", "reason", "threadId", OPENING]);
}

export interface RunView {
  run: RunRow;
  calls: NamedCall[];
  waiting: ActionRow[];
  /** For a client's letter: what waited in its session, and so was left in another run. */
  waitingInSession?: ActionRow[];
  letter: LetterRow | undefined;
  attachments: Attachment[];
}

export async function getRunView(db: Db, runId: string): Promise<RunView> {
  const run = await getRun(db, runId);
  return {
    run,
    waitingInSession: run.source === "client" ? await waitingBefore(db, run) : [],
    calls: await withNamings(db, await callsOf(db, runId)),
    waiting: await waitingActionsOf(db, runId),
    letter: await letterOfRun(db, runId),
    attachments: await attachmentsOf(db, runId),
  };
}

/** Whoever may read this run need not be allowed to read a private one before it. */
async function waitingBefore(db: Db, { threadId, seq, ownerOnly }: RunRow): Promise<ActionRow[]> {
  const earlier = await db
    .selectFrom("runs")
    .select("id")
    .where((eb) => eb.and({ threadId, ownerOnly }))
    .where("seq", "<", seq)
    .where("endedAt", "is", null)
    .execute();
  return (await Promise.all(earlier.map(({ id }) => waitingActionsOf(db, id)))).flat();
}

export interface Pending {
  /** The most pressing few. */
  actions: ActionView[];
  /** The newest few. */
  letters: LetterLine[];
  counts: Counts;
}

export async function getPending(db: Db, person: string, most: number): Promise<Pending> {
  return {
    actions: await actionsWaitingFor(db, person).orderBy(MOST_PRESSING).limit(most).execute(),
    letters: await letterLines(db)
      .where("person", "=", person)
      .where("readAt", "is", null)
      .orderBy("letters.seq", "desc")
      .limit(most)
      .execute(),
    counts: await countBoxes(db, person),
  };
}

export interface Counts {
  action: number;
  unread: number;
}

export async function countBoxes(db: Db, person: string): Promise<Counts> {
  const actions = db
    .selectFrom("recipients")
    .select(TOTAL)
    .where("person", "=", person)
    .where("waiting", "=", 1);
  const letters = db
    .selectFrom("letters")
    .select(TOTAL)
    .where("person", "=", person)
    .where("readAt", "is", null);
  return {
    action: (await actions.executeTakeFirstOrThrow()).total,
    unread: (await letters.executeTakeFirstOrThrow()).total,
  };
}

export const TOTAL = sql<number>`count(*)`.as("total");

export function wentWrong({ status }: LetterLine): boolean {
  return status === "failed" || status === "parked" || status === "expired";
}

/** A key that is equal for runs that went wrong in the same way. */
export function causeOf({ reason }: LetterLine): string {
  return withoutParticulars(sayStored(reason));
}
