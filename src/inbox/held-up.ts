// Reads the calls that wait for someone other than their run's owner: who holds each up, and what they have been told.

import { isChannel } from "../config/config.ts";
import { approvalsOf } from "../runs/approvals.ts";
import { callsWithDelegates } from "../runs/delegation.ts";
import type { Db } from "../store/store.ts";
import type { MessageRow, PersonRow, RecipientRow } from "../store/tables/index.ts";
import { unindexed } from "../store/unindexed.ts";
import { IS_HELD_UP, RUN_WATCHER } from "./is-held-up.ts";
import { readerHasAccess } from "./people.ts";
import { type ActionView, actionViews, TOTAL } from "./views.ts";

/** A card shows no more than this many. */
const MOST_ON_A_CARD = 5;

export type Holder = RecipientRow & Pick<PersonRow, "awayUntil" | "absence">;

type WatchedAction = ActionView & { watcher: string };

export type HeldUpAction = ActionView & { holders: Holder[] };

export interface HeldUp {
  /** The oldest first. */
  first: HeldUpAction[];
  count: number;
}

export interface HeldUpChoice {
  /** Or, for a rota's runs, whoever is on duty. */
  owner?: string;
  runIds?: string[];
  trigger?: string;
  /** For a posted message, into which no later Action may slip. */
  raisedBy?: number | null;
}

function watchedActions(db: Db) {
  return actionViews(db).select(RUN_WATCHER.as("watcher"));
}

export function heldUpActions(db: Db, { owner, runIds, trigger, raisedBy }: HeldUpChoice) {
  let query = watchedActions(db).where(IS_HELD_UP);
  if (owner) query = query.where(RUN_WATCHER, "=", owner);
  if (trigger) query = query.where("runs.trigger", "=", trigger);
  if (runIds) query = query.where("actions.runId", "in", runIds);
  return raisedBy ? query.where(unindexed("actions.createdAt"), "<=", raisedBy) : query;
}

export async function readHeldUp(db: Db, choice: HeldUpChoice, most = MOST_ON_A_CARD): Promise<HeldUp> {
  const chosen = heldUpActions(db, choice);
  const actions = await (most < Infinity ? chosen.limit(most) : chosen)
    .orderBy(unindexed("actions.seq"))
    .execute();
  const first = await withHolders(db, actions);
  if (first.length < most) return { first, count: first.length };
  return { first, count: (await chosen.clearSelect().select(TOTAL).executeTakeFirstOrThrow()).total };
}

/** All that holds up a run, its delegates' calls included. */
export async function heldUpInRun(db: Db, runId: string): Promise<HeldUp> {
  return readHeldUp(db, { runIds: await withDelegates(db, runId) }, Infinity);
}

/** As `heldUpInRun`, and also the calls that wait for the owner as well as for others. */
export async function waitingInRun(db: Db, runId: string): Promise<HeldUpAction[]> {
  const waiting = watchedActions(db)
    .where("actions.status", "=", "waiting")
    .where("actions.runId", "in", await withDelegates(db, runId));
  return withHolders(db, await waiting.orderBy("actions.seq").execute());
}

export const NONE_HELD_UP: HeldUp = { first: [], count: 0 };

/** What goes at the foot of a message: what holds up the runs that it is about, or all of its reader's. A digest reads its own. */
export async function heldUpIn(db: Db, { id, kind, person: owner, runId }: MessageRow): Promise<HeldUp> {
  const isAny = await heldUpActions(db, { owner }).limit(1).executeTakeFirst();
  if (!isAny || !(await readerHasAccess(db, id))) return NONE_HELD_UP;
  if (kind === "home" || kind === "pending") return readHeldUp(db, { owner });
  if (kind === "acknowledgement" && runId)
    return readHeldUp(db, { owner, runIds: await withDelegates(db, runId) });
  if (kind !== "ping" && kind !== "reply" && kind !== "urgent") return NONE_HELD_UP;
  const shown = await db
    .selectFrom("messageActions")
    .innerJoin("actions", "actions.id", "actionId")
    .select("runId")
    .distinct()
    .where("messageId", "=", id)
    .execute();
  return readHeldUp(db, { owner, runIds: shown.map((action) => action.runId) });
}

async function withDelegates(db: Db, runId: string): Promise<string[]> {
  return [runId, ...(await callsWithDelegates(db, runId)).flatMap(({ delegate }) => delegate ?? [])];
}

export function peopleHoldingUp(actions: HeldUpAction[]): string[] {
  return [...new Set(actions.flatMap(({ holders }) => holders.map(({ person }) => person)))];
}

export function isNudgeOnItsWay({ nudgedAt, remindedAt }: RecipientRow): boolean {
  return nudgedAt !== null && remindedAt === null;
}

async function withHolders(db: Db, actions: WatchedAction[]): Promise<HeldUpAction[]> {
  const held: HeldUpAction[] = [];
  for (const action of actions) held.push({ ...action, holders: await holdersOf(db, action) });
  return held;
}

/** Those who are asked, and those who were until they snoozed it. Someone who has approved holds nothing up. */
async function holdersOf(db: Db, action: WatchedAction): Promise<Holder[]> {
  const recipients = await db
    .selectFrom("recipients")
    .leftJoin("people", "people.id", "recipients.person")
    .selectAll("recipients")
    .select(["awayUntil", "absence"])
    .where("actionId", "=", action.id)
    .where((eb) => eb("quiet", "=", 0).or("snoozedUntil", "is not", null))
    .orderBy("recipients.level")
    .orderBy("recipients.person")
    .execute();
  const notHolding = [action.watcher, ...approvalsOf(action).map(({ person }) => person)];
  return recipients.filter(({ person }) => !isChannel(person) && !notHolding.includes(person));
}
