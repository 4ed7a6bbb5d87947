// Takes in an MCP client's call. A call to a server, or a question, becomes an ask or joins one, and is then held.
// The call is not made here but in maker.ts, so that it does not depend on the client's staying.

import { randomUUID } from "node:crypto";
import type { z } from "zod";
import type { Vet } from "../../gate/judge.ts";
import { isPlainRead } from "../../gate/paused.ts";
import { markOwnerOnly } from "../../runs/amend.ts";
import type { Tx } from "../../store/store.ts";
import type { AskRow } from "../../store/tables/index.ts";
import { allFaults, argumentFaults } from "../../tools/arguments.ts";
import { ASK } from "../../tools/builtins/ask.ts";
import { maskFaultIn } from "../../tools/masking.ts";
import { nameForModel } from "../../tools/model-names.ts";
import type { Tool } from "../../tools/tool.ts";
import { say } from "../../words/phrase.ts";
import { Refusal } from "../../words/refusal.ts";
import { amendAsk, callOfAsk, getAsk, openAsk, requestHashOf } from "../asks.ts";
import { takeLetter } from "../letters.ts";
import { errorAnswer, isPending } from "./answers.ts";
import type { CallToolResult, Exchange, McpTool, ToolRequest } from "./exchange.ts";
import { awaitHandOver, isGivenUp } from "./handing-over.ts";
import { holdAndAnswer } from "./holding.ts";
import { findFirst, findOwed, HOLD_MS, rememberCallId } from "./joining.ts";
import { usesOwnAccounts } from "./offers.ts";
import { findTool, OWN_TOOLS, reportArgs, resultArgs } from "./tool-list.ts";

const AFTER_A_FAULT =
  "If the call was saved, sending it again with the same arguments joins it, and does not repeat it.";

/** Whatever goes wrong is the tool's error and not the protocol's, since only that reaches a model whole. */
export async function callTool(exchange: Exchange, request: ToolRequest): Promise<CallToolResult> {
  const { store, secrets, log } = exchange.deps;
  try {
    if (request.name === OWN_TOOLS.report.name) return await takeReport(exchange, request);
    return await answerCall(exchange, request);
  } catch (thrown) {
    const error = store.explained(thrown);
    if (!(error instanceof Refusal)) {
      log.error({ err: error }, "A call to the gateway failed");
      return errorAnswer(`Intray met an error, and its log has the cause. ${AFTER_A_FAULT}`);
    }
    const cause = secrets.mask(say(error.phrase));
    return errorAnswer(error.code === "not_ready" ? `${cause} ${AFTER_A_FAULT}` : cause);
  }
}

async function answerCall(exchange: Exchange, request: ToolRequest): Promise<CallToolResult> {
  const { deps, client } = exchange;
  const until = deps.clock.elapsed() + HOLD_MS;
  if (request.name === OWN_TOOLS.result.name) {
    const ask = await getAsk(deps.store.db, client.name, argsOf(request, OWN_TOOLS.result, resultArgs).id);
    if (ask.madeBy !== "intray")
      throw new Refusal("invalid", `${ask.id} is not a call to one of these tools.`);
    return holdAndAnswer(exchange, request, ask, { until, isRepeat: false });
  }
  const { ask, isRepeat } = await openOrJoin(exchange, request);
  return holdAndAnswer(exchange, request, ask, { until, isRepeat });
}

async function openOrJoin(
  exchange: Exchange,
  request: ToolRequest,
): Promise<{ ask: AskRow; isRepeat: boolean }> {
  const { store, clock } = exchange.deps;
  const { args, callId } = request;
  const isQuestion = request.name === OWN_TOOLS.ask.name;
  const requestHash = requestHashOf(isQuestion ? nameForModel(ASK.ref) : request.name, args);
  const call = { client: exchange.client.name, requestHash, callId };
  const owed = await findOwed(store.db, call);
  if (owed) await awaitHandOver(exchange, owed);

  // A repeat needs no tool, so it finds its result even while the server is down.
  const isKnown = !!(await findFirst(store.db, clock.now(), call));
  const tool = isKnown ? undefined : isQuestion ? ASK : await findTool(exchange, request.name);
  const opened = await store.write(async (tx) => {
    const first = await findFirst(tx.db, tx.now, call);
    // It may have been overtaken by its own repeat, whose result has been handed over. It would then pass for a new call.
    if (!first && (await isGivenUp(tx.db, exchange, request)))
      throw new Refusal(
        "closed",
        "Nothing was sent. The request was cut short before the call was saved. Send it again.",
      );
    const ask = first ?? (tool && (await open(tx, exchange, request, tool)));
    if (!ask) return undefined;
    if (callId !== undefined) await rememberCallId(tx, ask, callId);
    return { ask, isRepeat: !!first && !isPending({ ask, call: await callOfAsk(tx.db, ask) }) };
  });
  // The first was handed over a moment ago, so this one is new after all.
  return opened ?? openOrJoin(exchange, request);
}

async function open(
  tx: Tx,
  { deps, client }: Exchange,
  { args, session }: ToolRequest,
  tool: Tool,
): Promise<AskRow> {
  const vet: Vet = async () => {
    const misfit = deps.toolbox.apis.faultIn(tool.ref, args);
    const fault = misfit ? `The arguments do not fit. ${misfit}` : maskFaultIn(tool, args);
    return fault ? { fault } : { args };
  };
  const request = { key: randomUUID(), madeBy: "intray", tool, args, session } as const;
  const ask = await openAsk(tx, deps.config(), client, request, vet);
  if (usesOwnAccounts(deps, client)) await markOwnerOnly(tx, ask.runId);
  // A plain read is cheaper to make again than to serve stale, and a call that was refused outright has done nothing.
  const call = await callOfAsk(tx.db, ask);
  if (call.state === "proposed" && !isPlainRead(call)) await amendAsk(tx, ask, { isOwed: 1 });
  return ask;
}

async function takeReport({ deps, client }: Exchange, request: ToolRequest): Promise<CallToolResult> {
  const letter = {
    ...argsOf(request, OWN_TOOLS.report, reportArgs),
    key: request.callId,
    session: request.session,
    ownerOnly: usesOwnAccounts(deps, client),
  };
  const { id } = await deps.store.write((tx) => takeLetter(tx, deps.config(), client, letter));
  const text = id
    ? `The letter is saved, as ${id}.`
    : "Noted. There was nothing to tell, so no letter is left.";
  return { content: [{ type: "text", text }] };
}

function argsOf<Args>({ args }: ToolRequest, { inputSchema }: McpTool, shape: z.ZodType<Args>): Args {
  const parsed = shape.safeParse(args);
  if (parsed.success) return parsed.data;
  const faults = say(allFaults(argumentFaults(inputSchema, args))) || "A text is empty.";
  throw new Refusal("invalid", `The arguments do not fit. ${faults}`);
}
