// Does for clients' runs what no request does: follows up decisions, notices deadlines, and ends runs that are over.
// It reads where each open ask stands afresh, so nothing is lost if a wake-up is.

import { type Config, type CurrentConfig, findClient } from "../config/config.ts";
import { isReady } from "../gate/claim.ts";
import { recover } from "../gate/settle.ts";
import { stopEscalating } from "../inbox/acknowledging.ts";
import { type Clock, earliest, HOUR, MINUTE, NEVER } from "../lib/clock.ts";
import { recordCutOff } from "../lifecycle/cut-off.ts";
import { isReplayable } from "../policy/turn-order.ts";
import { markAlerted } from "../runs/escalation.ts";
import { endCall } from "../runs/ledger.ts";
import { adminPause } from "../runs/pauses.ts";
import { getRun } from "../runs/runs.ts";
import { waitWithClient } from "../runs/state.ts";
import type { Db, Store, Tx } from "../store/store.ts";
import type { AskRow, CallRow, RunRow } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { amendAsk, callOfAsk, openAsks } from "./asks.ts";
import { endWithoutLetter } from "./letters.ts";
import { askOrOffer } from "./own-calls.ts";
import { openClientRuns } from "./runs.ts";
import { giveUpUnclaimed } from "./withdrawing.ts";

/** A session that has been quiet for this long, with no open call, is taken to be over. */
const IDLE_MS = 30 * MINUTE;

type OpenAsk = AskRow & Pick<CallRow, "state" | "risk">;
type OpenRun = Pick<RunRow, "id" | "waitsFor" | "urgent" | "alerted" | "escalating"> & {
  session: string | null;
  heardAt: number;
  asks: OpenAsk[];
  /** The Action that asks its owner to sign in to a server, if the run has it. */
  loginAction: string | null;
};

/** Returns when something next falls due. */
export async function tendClientRuns({
  store,
  clock,
  config,
}: {
  store: Store;
  clock: Clock;
  config: CurrentConfig;
}): Promise<number | undefined> {
  const later: (number | undefined)[] = [];
  for (const run of await readOpenRuns(store.db)) {
    const dueAt = earliest([runDueAt(run), ...run.asks.map(askDueAt)]);
    if (dueAt !== undefined && dueAt <= clock.now()) await store.write((tx) => tend(tx, config(), run.id));
    else later.push(dueAt);
  }
  return earliest(later);
}

async function readOpenRuns(db: Db, only?: string): Promise<OpenRun[]> {
  const runs = openClientRuns(db)
    .select(["id", "waitsFor", "urgent", "alerted", "escalating", "session", "heardAt"])
    .select((eb) =>
      eb
        .selectFrom("actions")
        .select("actions.id")
        .whereRef("actions.runId", "=", "runs.id")
        .where("kind", "=", "login")
        .where("actions.status", "=", "waiting")
        .limit(1)
        .as("loginAction"),
    );
  const asks = openAsks(db).selectAll("asks").select(["state", "risk"]);
  const found = await (only ? runs.where("id", "=", only) : runs).execute();
  const theirs = found.length > 0 ? await (only ? asks.where("runs.id", "=", only) : asks).execute() : [];
  return found.map((run) => ({ ...run, asks: theirs.filter(({ runId }) => runId === run.id) }));
}

function askDueAt(ask: OpenAsk): number | undefined {
  if (ask.state === "started") return ask.dueAt ?? 0;
  // The gateway asks about its own calls, and makes them.
  if (ask.madeBy === "intray" || isWithAPerson(ask) || ask.dueAt === NEVER) return undefined;
  return isReady(ask) ? (ask.dueAt ?? 0) : 0;
}

function runDueAt(run: OpenRun): number | undefined {
  return run.waitsFor === waitsFor(run) && !climbsForNothing(run) ? endsAt(run) : 0;
}

/** An urgent session that only reads, or is between two calls, is not slow: nobody waits for anything from it. */
function climbsForNothing({ urgent, alerted, escalating, asks }: OpenRun): boolean {
  return (
    urgent === 1 &&
    (escalating === 1 || alerted === 0) &&
    asks.every(({ risk, state }) => risk === "low" && state !== "unknown")
  );
}

function endsAt({ asks, session, heardAt, loginAction }: OpenRun): number | undefined {
  if (asks.length > 0 || loginAction) return undefined;
  return session === null ? 0 : heardAt + IDLE_MS;
}

function waitsFor({ asks, loginAction }: OpenRun): "decision" | "client" {
  return loginAction || asks.some(isWithAPerson) ? "decision" : "client";
}

function isWithAPerson({ state }: OpenAsk): boolean {
  return state === "asking" || state === "unknown";
}

async function tend(tx: Tx, config: Config, runId: string): Promise<void> {
  // For the next pass, which finds out when this run is next due.
  tx.wake("clients");
  for (const ask of (await readOpenRuns(tx.db, runId))[0]?.asks ?? [])
    if ((askDueAt(ask) ?? Infinity) <= tx.now) await tendAsk(tx, config, ask);
  const [run] = await readOpenRuns(tx.db, runId);
  if (!run) return;
  if (climbsForNothing(run)) {
    await markAlerted(tx, runId);
    await stopEscalating(tx, runId);
  }
  if ((endsAt(run) ?? Infinity) <= tx.now)
    await endWithoutLetter(tx, config, await getRun(tx.db, runId), run.session);
  else if (run.waitsFor !== waitsFor(run)) await waitWithClient(tx, runId, waitsFor(run));
}

async function tendAsk(tx: Tx, config: Config, ask: OpenAsk): Promise<void> {
  const call = await callOfAsk(tx.db, ask);
  if (call.state === "started") return giveUpOnOutcome(tx, config, ask, call);
  if (!isReady(call) || ask.dueAt === null) return askOrOffer(tx, config, ask);
  // Its client cannot claim it during a pause.
  if (await adminPause(tx.db)) return amendAsk(tx, ask, { dueAt: tx.now + HOUR });
  return giveUpUnclaimed(tx, ask, call);
}

async function giveUpOnOutcome(tx: Tx, config: Config, ask: AskRow, call: CallRow): Promise<void> {
  const run = await getRun(tx.db, ask.runId);
  if (ask.madeBy === "intray") return recover(tx, { config, run }, call);
  if (isReplayable(call)) return endCall(tx, run, call, "done", "The client did not say what it read.");
  const allowedMs =
    findClient(config, ask.client)?.client.outcomeWithin ?? tx.now - (call.startedAt ?? tx.now);
  return recordCutOff(tx, config, run, call, { cause: phrase("noOutcome", ask.client, allowedMs) });
}
