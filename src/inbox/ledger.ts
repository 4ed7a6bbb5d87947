// Every call is written here before it starts, and moves on only from the state that its writer expects.
import type { JsonObject } from "../lib/json.ts";
import type { Assessment } from "../policy/risk.ts";
import { recordEvent } from "../store/events.ts";
import { refreshCardsOfCall } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import {
  type CallRow,
  type CallState,
  fromJson,
  type RunRow,
  type TurnRow,
  toJson,
} from "../store/tables.ts";
import { addNotice } from "./notices.ts";
import { noteProgress } from "./runs.ts";

export type CallKey = Pick<CallRow, "runId" | "step" | "position">;
export type Turn = TurnRow & { calls: CallRow[] };

export interface NewCall extends Assessment {
  tool: string;
  args: JsonObject;
  /** Why it cannot be made as it stands. */
  fault?: string;
}

export type NewTurn = Pick<TurnRow, "source" | "text"> & { tokens?: number; calls: NewCall[] };

/** The arguments that run, or ran. */
export function argsOf(call: CallRow): JsonObject {
  return fromJson(call.editedArgs ?? call.proposedArgs);
}

export async function recordTurn(
  tx: Tx,
  runId: string,
  step: number,
  { calls, ...turn }: NewTurn,
): Promise<void> {
  await tx.db
    .insertInto("turns")
    .values({ tokens: 0, ...turn, runId, step, at: tx.now })
    .execute();
  const rows = calls.map(({ args, effect, fault, ...call }, position) => ({
    ...call,
    runId,
    step,
    position,
    proposedArgs: toJson(args),
    effect: effect ? (1 as const) : (0 as const),
    state: fault ? ("invalid" as const) : ("proposed" as const),
    result: fault ?? null,
  }));
  if (rows.length > 0) await tx.db.insertInto("calls").values(rows).execute();
  await recordEvent(tx, "turn.recorded", { runId, step });
  await noteProgress(tx, runId);
}

export async function historyOf(db: Db, runId: string): Promise<Turn[]> {
  const rows = await db.selectFrom("turns").selectAll().where("runId", "=", runId).orderBy("step").execute();
  const turns = rows.map((row): Turn => ({ ...row, calls: [] }));
  for (const call of await callsOf(db, runId)) turns[call.step]?.calls.push(call);
  return turns;
}

export function callsOf(db: Db, runId: string, step?: number): Promise<CallRow[]> {
  const calls = db
    .selectFrom("calls")
    .selectAll()
    .where("runId", "=", runId)
    .orderBy("step")
    .orderBy("position");
  return (step === undefined ? calls : calls.where("step", "=", step)).execute();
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

/** Throws, and so undoes the transaction, unless the call is in the state `from`. */
export async function moveCall(
  tx: Tx,
  call: CallKey,
  from: CallState,
  to: Pick<CallRow, "state"> & Partial<CallRow>,
): Promise<void> {
  const { numUpdatedRows } = await tx.db
    .updateTable("calls")
    .set(to)
    .where("runId", "=", call.runId)
    .where("step", "=", call.step)
    .where("position", "=", call.position)
    .where("state", "=", from)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n)
    throw new Error(`Call ${call.runId}/${call.step}/${call.position} is not ${from}`);
}

/** The claim on a call. It succeeds once for each time that the call was cleared. */
export async function startCall(tx: Tx, call: CallRow): Promise<void> {
  const mustBe = call.risk === "low" && call.state === "proposed" ? "proposed" : "cleared";
  await moveCall(tx, call, mustBe, { state: "started", startedAt: tx.now });
  await recordEvent(tx, "call.started", describe(call));
  await noteProgress(tx, call.runId);
}

export async function endCall(
  tx: Tx,
  run: RunRow,
  call: CallRow,
  state: "done" | "failed" | "unknown",
  result: string,
): Promise<void> {
  await moveCall(tx, call, "started", { state, result, endedAt: tx.now });
  await recordEvent(tx, "call.ended", { ...describe(call), state });
  if (call.risk !== "low" || call.decidedBy) await refreshCardsOfCall(tx, call);
  if (state === "done" && call.risk === "low" && call.effect) {
    await addNotice(tx, { person: run.owner, kind: "change", subject: run.skill, cause: call.tool });
  }
}

function describe({ runId, step, position, tool }: CallRow): JsonObject & { runId: string } {
  return { runId, step, position, tool };
}
