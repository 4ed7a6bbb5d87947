// Opens an ask, and finds one again. Each is a turn with one call, which the gate judges like any other.

import type { Client, Config } from "../config/config.ts";
import { judgeTurn, type Vet } from "../gate/judge.ts";
import { DoorRefusal } from "../inbox/door.ts";
import { sha256 } from "../lib/hash.ts";
import { canonicalJson, type JsonObject } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import { findCall, latestStep } from "../runs/ledger.ts";
import { newId } from "../store/numbering.ts";
import type { Db, Tx } from "../store/store.ts";
import {
  type AskRow,
  type CallRow,
  type CallState,
  type OwnTool,
  type RunRow,
  toJson,
} from "../store/tables/index.ts";
import { nameForModel } from "../tools/model-names.ts";
import type { Tool } from "../tools/tool.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { atGate, noteHeard, openClientRuns, openRunOfSession, startClientRun } from "./runs.ts";
import { takeUrgency } from "./urgency.ts";

/** For each client. More would bury its owner's other Actions. */
const MOST_WAITING = 100;
/** A longer session goes on in a new run of its thread, so that no letter lists more. */
const MOST_CALLS_IN_A_RUN = 200;

export const OPEN_STATES: CallState[] = ["proposed", "asking", "cleared", "started", "unknown"];

export interface NewAsk extends Pick<AskRow, "key" | "madeBy"> {
  tool: Tool;
  args: JsonObject;
  ownTool?: OwnTool;
  reason?: string | undefined;
  session?: string | undefined;
}

/** Records the call, and asks nobody yet. A key that has been seen gives its first ask. */
export async function openAsk(
  tx: Tx,
  config: Config,
  client: Client,
  request: NewAsk,
  vet?: Vet,
): Promise<AskRow> {
  const { key, madeBy, tool, args, ownTool, reason = "", session } = request;
  const requestHash = requestHashOf(nameForModel(tool.ref), args);
  const first = await findAskByKey(tx.db, client, key);
  if (first?.requestHash === requestHash) return first;
  if (first)
    throw new Refusal(
      "closed",
      `The key "${clip(key, 80)}" was used for another call. Give each call a key of its own.`,
    );

  const { run, step } = await placeForNextCall(tx, config, client, session);
  const turn = { source: "client" as const, text: reason, calls: [{ tool, args }] };
  const [call] = await judgeTurn(tx, atGate(config, run), step, turn, vet);
  if (call?.state === "proposed" && call.risk !== "low") await requireRoomToWait(tx.db, client);
  const ask: AskRow = {
    id: await newId(tx, "asks"),
    client: client.name,
    key,
    requestHash,
    runId: run.id,
    step,
    madeBy,
    ownTool: ownTool ? toJson(ownTool) : null,
    attempt: null,
    dueAt: null,
    heldUpBy: null,
    tries: 0,
    isOwed: 0,
  };
  await tx.db.insertInto("asks").values(ask).execute();
  await noteHeard(tx, run.id);
  return ask;
}

/** By the name that the client knows the tool by, so that the gateway can find a call while its server is down. */
export function requestHashOf(toolName: string, args: JsonObject): string {
  return sha256(canonicalJson([toolName, args]));
}

async function placeForNextCall(
  tx: Tx,
  config: Config,
  client: Client,
  session: string | undefined,
): Promise<{ run: RunRow; step: number }> {
  const run = session ? await openRunOfSession(tx.db, client, session) : undefined;
  const step = run ? (await latestStep(tx.db, run.id)) + 1 : 0;
  // Urgency belongs to a run, so the session goes on in a new one when it gains or loses that.
  return run && step < MOST_CALLS_IN_A_RUN && !!run.urgent === (await takeUrgency(tx, client))
    ? { run, step }
    : { run: await startClientRun(tx, config, client, session), step: 0 };
}

async function requireRoomToWait(db: Db, { name }: Client): Promise<void> {
  const waiting = await openAsks(db)
    .select("asks.id")
    .where("asks.client", "=", name)
    // The gateway raises a call's Action a moment after it has recorded the call.
    .where((eb) =>
      eb("state", "in", ["asking", "unknown"]).or(eb("state", "=", "proposed").and("risk", "!=", "low")),
    )
    .execute();
  if (waiting.length >= MOST_WAITING)
    throw new DoorRefusal(
      "too_many",
      phrase("tooManyAsksWait", name, MOST_WAITING),
      phrase("decideOrWithdrawAsks"),
    );
}

/** With their calls. */
export function openAsks(db: Db) {
  return openClientRuns(db)
    .innerJoin("asks", "asks.runId", "runs.id")
    .innerJoin("calls", (join) =>
      join.onRef("calls.runId", "=", "asks.runId").onRef("calls.step", "=", "asks.step"),
    )
    .where("state", "in", OPEN_STATES);
}

export function findAskByKey(db: Db, { name }: Client, key: string): Promise<AskRow | undefined> {
  return db
    .selectFrom("asks")
    .selectAll()
    .where((eb) => eb.and({ client: name, key }))
    .executeTakeFirst();
}

/** Another client's ask is answered as one that does not exist. */
export async function getAsk(db: Db, client: string, id: string): Promise<AskRow> {
  const ask = await db
    .selectFrom("asks")
    .selectAll()
    .where((eb) => eb.and({ client, id }))
    .executeTakeFirst();
  if (!ask) throw new Refusal("not_found", `${client} has no ask "${clip(id, 40)}".`);
  return ask;
}

export async function callOfAsk(db: Db, { id, runId, step }: AskRow): Promise<CallRow> {
  const call = await findCall(db, { runId, step, position: 0 });
  if (!call) throw new Error(`The ask ${id} has no call in the ledger`);
  return call;
}

export async function amendAsk(
  tx: Tx,
  { id }: Pick<AskRow, "id">,
  changes: Partial<Pick<AskRow, "attempt" | "dueAt" | "heldUpBy" | "tries" | "isOwed">>,
): Promise<void> {
  await tx.db.updateTable("asks").set(changes).where("id", "=", id).execute();
  tx.wake("clients");
}
