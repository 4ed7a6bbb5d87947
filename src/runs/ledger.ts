// The ledger of calls. Every call is written here before it starts, and its state changes only if it is in
// the state that the writer expects.

import type { Rule } from "../config/rules.ts";
import type { JsonObject } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import type { Spent } from "../policy/caps.ts";
import { recordActivity } from "../store/activity.ts";
import { refreshCardsOfCall } from "../store/outbox.ts";
import { prepared } from "../store/prepared.ts";
import type { Db, Tx } from "../store/store.ts";
import { type CallRow, type CallState, fromJson, type RunRow, type TurnRow } from "../store/tables/index.ts";
import { RECALL } from "../tools/memory/recall.ts";
import { WORDS } from "../words/phrase.ts";
import { decidersOf } from "./approvals.ts";
import { aboutCall, aboutRun, audit } from "./audit.ts";
import { prunedEnclosed } from "./enclosed.ts";
import { IllegalTransition, noteProgress } from "./state.ts";

export type CallKey = Pick<CallRow, "runId" | "step" | "position">;
export type Turn = TurnRow & { calls: CallRow[] };

/** What the gate makes of a call, as the ledger keeps it. */
export type Judgement = Pick<CallRow, "risk" | "riskSource" | "effect" | "openWorld" | "rule" | "standing">;

export interface NewCall extends Judgement, Pick<CallRow, "tool" | "proposedArgs" | "result"> {
  state: "proposed" | "invalid" | "refused" | "shadowed";
}

export type NewTurn = Pick<TurnRow, "source" | "text"> &
  Partial<Spent & Pick<TurnRow, "reasoning" | "toldTime">> & { calls: NewCall[] };

/** The arguments that run, or ran. */
export function argsOf(call: Pick<CallRow, "proposedArgs" | "editedArgs">): JsonObject {
  return fromJson(call.editedArgs ?? call.proposedArgs);
}

const insertTurn = prepared((db, row: TurnRow) => db.insertInto("turns").values(row));
const insertCall = prepared((db, row: CallRow) => db.insertInto("calls").values(row));

type Span = { runId: string; from: number; to: number };
const LAST_STEP = 2 ** 31 - 1;

const turnsIn = prepared((db, { runId, from }: Omit<Span, "to">) =>
  db.selectFrom("turns").selectAll().where("runId", "=", runId).where("step", ">=", from).orderBy("step"),
);
const callsIn = prepared((db, { runId, from, to }: Span) =>
  db
    .selectFrom("calls")
    .selectAll()
    .where("runId", "=", runId)
    .where((eb) => eb.between("step", from, to))
    .orderBy("step")
    .orderBy("position"),
);

export async function recordTurn(
  tx: Tx,
  run: RunRow,
  step: number,
  { calls, ...turn }: NewTurn,
): Promise<CallRow[]> {
  const runId = run.id;
  const { source, text, reasoning = null, toldTime = null, tokens = 0, cost = 0 } = turn;
  await insertTurn(tx.db, { runId, step, source, text, reasoning, toldTime, tokens, cost, at: tx.now });
  const rows = calls.map((call, position) => ({ ...NOT_YET, ...call, runId, step, position }));
  for (const row of rows) await insertCall(tx.db, row);
  for (const call of calls) {
    const entry = { ...aboutRun(run), ...aboutCall(call) };
    if (call.state === "refused") await audit(tx, "refusal", { ...entry, detail: call.result });
    if (call.state === "shadowed") await audit(tx, "call", { ...entry, detail: "Not made: shadow mode." });
  }
  await recordActivity(tx, "turn.recorded", { runId, step });
  await noteProgress(tx, run);
  return rows;
}

export const NOT_YET = {
  enclosed: null,
  editedArgs: null,
  editNote: null,
  overtakenBy: null,
  sameKey: null,
  proposedKey: null,
  onceKey: null,
  preview: null,
  binding: null,
  account: null,
  approvedUnder: null,
  approvedOnDuty: null,
  approvedBy: null,
  delegate: null,
  decidedBy: null,
  unmadeBecause: null,
  startedAt: null,
  endedAt: null,
};

/**
 * A run's turns with their calls. To save reading them again, pass as `known` its first turns, whose calls
 * have all been settled.
 */
export async function historyOf(db: Db, runId: string, known: Turn[] = []): Promise<Turn[]> {
  const rows = await turnsIn(db, { runId, from: known.length });
  if (rows.length === 0) return known;
  const turns = [...known, ...rows.map((row): Turn => ({ ...row, calls: [] }))];
  for (const call of await callsIn(db, { runId, from: known.length, to: LAST_STEP }))
    turns[call.step]?.calls.push(call);
  return turns;
}

export function callsOf(db: Db, runId: string, step?: number): Promise<CallRow[]> {
  return callsIn(db, { runId, from: step ?? 0, to: step ?? LAST_STEP });
}

const callAt = prepared((db, key: CallKey) =>
  db
    .selectFrom("calls")
    .selectAll()
    .where((eb) => eb.and(key)),
);

export async function findCall(db: Db, { runId, step, position }: CallKey): Promise<CallRow | undefined> {
  const [call] = await callAt(db, { runId, step, position });
  return call;
}

/** The tools that have been sent a call by any run of the thread. */
export async function toolsCalledIn(db: Db, threadId: string): Promise<string[]> {
  const calls = await db
    .selectFrom("runs")
    .innerJoin("calls", "runId", "runs.id")
    .select("tool")
    .distinct()
    .where("threadId", "=", threadId)
    .where("startedAt", "is not", null)
    .execute();
  return calls.map(({ tool }) => tool);
}

export function findTurn(db: Db, runId: string, step: number): Promise<TurnRow | undefined> {
  return db
    .selectFrom("turns")
    .selectAll()
    .where("runId", "=", runId)
    .where("step", "=", step)
    .executeTakeFirst();
}

export async function latestStep(db: Db, runId: string): Promise<number> {
  const turn = await db
    .selectFrom("turns")
    .select("step")
    .where("runId", "=", runId)
    .orderBy("step", "desc")
    .limit(1)
    .executeTakeFirst();
  return turn?.step ?? 0;
}

/** The states to which a call can move from each state. A move to the same state only amends the call. */
const NEXT_STATES: Partial<Record<CallState, CallState[]>> = {
  proposed: ["proposed", "asking", "started", "refused", "unmade", "failed"],
  asking: ["cleared", "rejected", "answered", "unmade"],
  cleared: ["cleared", "started", "asking", "proposed", "refused", "unmade", "unknown"],
  started: ["started", "done", "failed", "unknown", "proposed", "cleared", "unmade"],
  // A client may say how a call went after it was given up for lost.
  unknown: ["happened", "unmade", "cleared", "started"],
  unmade: ["proposed"],
};

const updateCall = prepared(
  (db, { runId, step, position, from, ...changes }: CallKey & Partial<CallRow> & { from: CallState }) =>
    db
      .updateTable("calls")
      .set(changes)
      .where((eb) => eb.and({ runId, step, position, state: from }))
      .returning("state"),
);

/**
 * The ledger's guard, and the only writer of a call's state. Throws, and so undoes the transaction, unless the call
 * is in the state `from` and may move on from there to the new one.
 */
export async function moveCall(
  tx: Tx,
  call: CallKey,
  from: CallState,
  to: Pick<CallRow, "state"> & Partial<CallRow>,
): Promise<void> {
  const name = `Call ${call.runId}/${call.step}/${call.position}`;
  if (!NEXT_STATES[from]?.includes(to.state))
    throw new IllegalTransition(`${name} cannot go from ${from} to ${to.state}`);
  const { runId, step, position } = call;
  const changes = Object.fromEntries(Object.entries(to).filter(([, value]) => value !== undefined));
  const moved = await updateCall(tx.db, { ...changes, runId, step, position, from });
  if (moved.length === 0) throw new IllegalTransition(`${name} is not ${from}`);
}

/** Succeeds once for each time that the call was cleared. Only gate/claim.ts calls it. */
export async function startCall(tx: Tx, run: RunRow, call: CallRow): Promise<void> {
  const { sameKey, proposedKey, onceKey, binding, account, rule, risk, riskSource, decidedBy } = call;
  const mustBe = risk === "low" && call.state === "proposed" ? "proposed" : "cleared";
  await moveCall(tx, call, mustBe, {
    state: "started",
    startedAt: tx.now,
    sameKey,
    proposedKey,
    onceKey,
    binding,
    account,
    rule,
  });
  await recordActivity(tx, "call.started", describe(call));
  const detail = decidedBy
    ? `Allowed by ${decidersOf(call).join(" and ")}.`
    : `Allowed without asking: ${WORDS.en.why[riskSource]}.`;
  await audit(tx, "call", { ...aboutRun(run), ...aboutCall(call), detail });
  await noteProgress(tx, run);
}

/**
 * Returns calls to the model unmade. They were planned assuming that the call `because` would go as proposed.
 */
export async function handBack(tx: Tx, calls: CallRow[], because: CallRow): Promise<void> {
  for (const call of calls) await moveCall(tx, call, "proposed", handedBack(because));
}

export function handedBack(because: CallRow): Pick<CallRow, "state" | "unmadeBecause" | "result"> {
  const result = `It was planned together with a call to ${because.tool}, which did not go as proposed.`;
  return { state: "unmade", unmadeBecause: "handed-back", result };
}

/** On a person's word, a call that was cut off counts as never started, so that a second try is no repeat of it. */
export async function markNotHappened(
  tx: Tx,
  key: CallKey,
  person: string,
  message: string | null,
): Promise<void> {
  const edited = (await findCall(tx.db, key))?.editedArgs;
  const result = [
    `It was cut off, and ${person} confirms that it did not take effect.`,
    edited && `Its arguments had been changed to: ${clip(edited, 2000)}`,
    message && `They add: ${message}`,
  ];
  await moveCall(tx, key, "unknown", {
    state: "unmade",
    unmadeBecause: "not-happened",
    decidedBy: person,
    result: result.filter(Boolean).join(" "),
    startedAt: null,
  });
  await refreshCardsOfCall(tx, key);
}

/** Refuses a call because of a rule that came into force after the call was proposed or approved. */
/** Why a call is refused, and the text of the rule that says so, where it is a rule that does. */
export type Denial = Pick<Rule, "deny"> & { text: string | null };

export async function refuseCall(
  tx: Tx,
  run: RunRow,
  call: CallRow,
  { text: rule, deny = "" }: Denial,
): Promise<void> {
  await moveCall(tx, call, call.state, { state: "refused", result: deny, rule });
  await audit(tx, "refusal", { ...aboutRun(run), ...aboutCall(call), by: null, rule, detail: deny });
  await refreshCardsOfCall(tx, call);
}

export async function endCall(
  tx: Tx,
  run: RunRow,
  call: CallRow,
  state: "done" | "failed" | "unknown",
  result: string,
): Promise<void> {
  await moveCall(tx, call, "started", { state, result, endedAt: tx.now });
  await recordActivity(tx, "call.ended", {
    ...describe(call),
    state,
    // A later decision replaces the result.
    ...(state === "unknown" && { cause: result }),
  });
  if (call.effect)
    await audit(tx, "outcome", {
      ...aboutRun(run),
      ...aboutCall(call),
      detail: state === "done" ? state : `${state}: ${result}`,
      result: state === "done" ? result : null,
    });
  if (call.risk !== "low" || call.decidedBy) await refreshCardsOfCall(tx, call);
}

function describe({ runId, step, position, tool }: CallRow): JsonObject & { runId: string } {
  return { runId, step, position, tool };
}

/** For a run that is retried: the calls that its end left unmade go through the gate again, without their approvals. */
export async function proposeUnmadeCallsAgain(tx: Tx, runId: string): Promise<void> {
  const afresh = { state: "proposed", unmadeBecause: null, result: null, decidedBy: null } as const;
  for (const call of await callsOf(tx.db, runId))
    if (call.unmadeBecause === "run-ended") await moveCall(tx, call, "unmade", afresh);
}

/** After a restore: an approval that was unused at the time of the backup may have been used since. */
export async function revokeUnusedApprovals(tx: Tx): Promise<void> {
  const approved = await tx.db.selectFrom("calls").selectAll().where("state", "=", "cleared").execute();
  for (const call of approved)
    await moveCall(tx, call, "cleared", {
      state: "proposed",
      decidedBy: null,
      risk: "high",
      riskSource: "restored",
    });
}

/** For pruning. What was recalled from notes stays, because a letter lists it as its sources. */
export async function clearResultsAndReasons({ db }: Tx, runIds: string[]): Promise<void> {
  await db
    .updateTable("calls")
    .set({ result: "[This has been pruned.]", preview: null })
    .where("runId", "in", runIds)
    .where("state", "in", ["done", "failed"])
    .where("tool", "!=", RECALL.ref)
    .execute();
  const calls = await db
    .selectFrom("calls")
    .select(["runId", "step", "position", "enclosed"])
    .where("runId", "in", runIds)
    .execute();
  for (const { enclosed, ...key } of calls)
    if (enclosed)
      await db
        .updateTable("calls")
        .set({ enclosed: prunedEnclosed(enclosed) })
        .where((eb) => eb.and(key))
        .execute();
  await db
    .updateTable("turns")
    .set({ text: "", reasoning: null })
    .where("runId", "in", runIds)
    .where("source", "in", ["model", "fault", "client"])
    .execute();
}
