// Takes a call that the client makes itself through the gate: asking, offering, the one claim, and its outcome.

import { type Client, type Config, findClient, termsOfTrigger } from "../config/config.ts";
import { ask as askAPerson, type Shown } from "../gate/ask.ts";
import { claim, confirmAllowed, isReady } from "../gate/claim.ts";
import { settle } from "../gate/settle.ts";
import { NEVER } from "../lib/clock.ts";
import type { JsonObject } from "../lib/json.ts";
import { DEFAULT_EXPIRY_MS } from "../policy/clocks.ts";
import { assess } from "../policy/risk.ts";
import { argsOf, findTurn } from "../runs/ledger.ts";
import { Paused } from "../runs/pauses.ts";
import { getRun } from "../runs/runs.ts";
import type { Tx } from "../store/store.ts";
import { type AskRow, fromJson, type OwnTool } from "../store/tables/index.ts";
import { allFaults, argumentFaults } from "../tools/arguments.ts";
import type { Tool } from "../tools/tool.ts";
import { cutResult } from "../tools/toolbox.ts";
import { say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { amendAsk, callOfAsk, type NewAsk, openAsk } from "./asks.ts";
import { admitOutcome } from "./late-outcomes.ts";
import { atGate, noteHeard } from "./runs.ts";
import { wasClaimed } from "./standing.ts";

const LONGEST_OUTCOME = 20_000;

export interface OwnCall extends Pick<NewAsk, "key" | "args" | "reason" | "session"> {
  tool: string;
  schema?: JsonObject | undefined;
  readOnly?: boolean | undefined;
}

export async function askForOwnCall(
  tx: Tx,
  config: Config,
  client: Client,
  request: OwnCall,
): Promise<AskRow> {
  const { schema = { type: "object" }, readOnly = false, args } = request;
  const faults = say(allFaults(argumentFaults(schema, args)));
  if (faults) throw new Refusal("invalid", `The arguments do not fit the schema. ${faults}`);
  const ownTool = { schema, readOnly };
  const tool = toolOf(config, client.name, `client:${request.tool}`, ownTool, args);
  const ask = await openAsk(tx, config, client, { ...request, tool, ownTool, madeBy: "client" });
  await askOrOffer(tx, config, ask);
  return ask;
}

/** The client's word that a call only reads is taken where its owner lets the call run unasked. It never lowers a risk. */
function toolOf(
  config: Config,
  client: string,
  ref: string,
  { schema, readOnly }: OwnTool,
  args: JsonObject,
): Tool {
  const title = typeof schema.title === "string" ? schema.title : undefined;
  const tool: Tool = { ref, title, description: "", schema, annotations: {} };
  const interruptOn = findClient(config, client)?.client.interruptOn ?? {};
  const isRead = readOnly && assess({ id: client, interruptOn }, tool, config.rules, args).risk === "low";
  return isRead ? { ...tool, annotations: { readOnlyHint: true } } : tool;
}

/** What the gate is given about an ask, as it stands now. */
async function bringToGate(tx: Tx, config: Config, ask: AskRow) {
  if (!ask.ownTool) throw new Refusal("closed", `Intray makes the call ${ask.id} itself.`);
  const call = await callOfAsk(tx.db, ask);
  const shown: Shown = { reason: (await findTurn(tx.db, ask.runId, ask.step))?.text ?? "", preview: null };
  const tool = toolOf(config, ask.client, call.tool, fromJson(ask.ownTool), argsOf(call));
  return { context: atGate(config, await getRun(tx.db, ask.runId)), call, tool, shown };
}

/**
 * Raises the call's Action, or else offers the call to its client. The rules are asked before the offer as well as at
 * the claim, so that an edit which needs a second person never reads as approved.
 */
export async function askOrOffer(tx: Tx, config: Config, ask: AskRow): Promise<void> {
  const { context, call, tool, shown } = await bringToGate(tx, config, ask);
  if (call.state === "proposed" && call.risk !== "low") {
    await askAPerson(tx, context, call, tool, shown);
    await amendAsk(tx, ask, { dueAt: null });
  } else if (isReady(call) && ask.dueAt === null) {
    if (!(await confirmAllowed(tx, context, call, tool, shown))) return askOrOffer(tx, config, ask);
    // An approval keeps for as long as its card would have, so that a run which deferred overnight finds it.
    const keptMs = termsOfTrigger(config, ask.client)?.expireAfter ?? DEFAULT_EXPIRY_MS;
    await amendAsk(tx, ask, { dueAt: Math.min(tx.now + keptMs, NEVER) });
  } else tx.wake("clients");
}

/** Whether the caller may make the call. True once for each approval, and again only for the same `attempt`. */
export async function claimOwnCall(
  tx: Tx,
  config: Config,
  { client }: Client,
  ask: AskRow,
  attempt?: string,
): Promise<boolean> {
  const { context, call, tool, shown } = await bringToGate(tx, config, ask);
  const dueAt = tx.now + client.outcomeWithin;
  if (call.state === "started" && attempt !== undefined && attempt === ask.attempt) return true;
  if (!isReady(call)) return false;
  try {
    if (await claim(tx, context, call, tool, shown)) {
      await amendAsk(tx, ask, { attempt: attempt ?? null, dueAt });
      await noteHeard(tx, ask.runId);
      return true;
    }
  } catch (error) {
    if (error instanceof Paused) return false;
    throw error;
  }
  await amendAsk(tx, ask, { dueAt: null });
  await askOrOffer(tx, config, { ...ask, dueAt: null });
  return false;
}

/** The first outcome stands, so one that is sent again changes nothing. */
export async function recordOutcome(
  tx: Tx,
  config: Config,
  ask: AskRow,
  { ok, text = "" }: { ok: boolean; text?: string | undefined },
): Promise<void> {
  const { context, call } = await bringToGate(tx, config, ask);
  if (!wasClaimed(call))
    throw new Refusal("closed", `The ask ${ask.id} has not been claimed, so it can have no outcome.`);
  if (!(await admitOutcome(tx, context.run, call, { ok, source: ask.client }))) return;
  await settle(tx, context, call, { kind: ok ? "done" : "failed", text: cutResult(text, LONGEST_OUTCOME) });
  await noteHeard(tx, ask.runId);
}
