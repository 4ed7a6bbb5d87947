// Proposes each turn of a run that changes code. policy/coding.ts picks the next move, and this file turns it
// into one of Intray's own calls, a turn for the coder, or the run's outcome.
import { join } from "node:path";
import { FileError } from "../../config/problems.ts";
import { termsOf, type WorktreeSetting } from "../../config/repos.ts";
import { readTextFile } from "../../config/text-file.ts";
import type { CallRequest } from "../../gate/judge.ts";
import { asText, isObject, isTooDeep, type JsonObject, tryParseJson } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";
import { failedBy } from "../../lifecycle/conclusion.ts";
import { isParking, type Move, madeCalls, nextMove } from "../../policy/coding.ts";
import { argsOf } from "../../runs/ledger.ts";
import { type CallRow, fromJson } from "../../store/tables/index.ts";
import { ASK } from "../../tools/builtins/ask.ts";
import { HAND_IN } from "../../tools/worktree/auditor.ts";
import { type Checkout, PACKET_FILE } from "../../tools/worktree/checkout.ts";
import { CODER, START, terms as termsSchema, WIDEN, widening } from "../../tools/worktree/conductor-tools.ts";
import { PUBLISH } from "../../tools/worktree/publish.ts";
import { phrase } from "../../words/phrase.ts";
import { maskSituation } from "../model/masking.ts";
import { askModel } from "../model/turn.ts";
import type { Proposal, Situation } from "../proposal.ts";
import type { RunContext } from "../run-context.ts";
import { stoppedByPerson } from "../stopped-by-person.ts";
import { runParked } from "../stops.ts";
import { Report } from "./report.ts";
import { requireCheckout } from "./reservation.ts";
import { taskFor } from "./task.ts";

export async function conduct(
  ctx: RunContext,
  setting: WorktreeSetting,
  situation: Situation,
): Promise<Proposal> {
  const { history } = situation;
  const move = nextMove(history);
  const started = madeCalls(history, START.ref).at(-1);
  if (move.kind === "stopped") return stoppedBy(ctx, move.call);
  if (!started) return askToStart(ctx, setting, situation);

  // Use the terms that were approved, whatever the configuration says now. The exception is a retry after the
  // test command or the coder command was changed, which asks for approval again.
  const terms = termsSchema.parse(argsOf(started));
  const current = isParking(history.at(-1)) && termsOf(setting, ctx.deps.config().repos);
  if (current && "gate" in current && (current.gate !== terms.gate || current.coder !== terms.coder))
    return intrayTurn({
      tool: ctx.tool(START.ref),
      args: { ...terms, gate: current.gate, coder: current.coder },
    });
  const files = madeCalls(history, WIDEN.ref).flatMap((call) => widening.parse(argsOf(call)).alsoChanged);
  const report = new Report(terms, files, situation);
  return (
    ending(ctx, move, report) ??
    nextTurn(ctx, move, report, await requireCheckout(ctx, terms, { patterns: terms.owns, files }))
  );
}

function intrayTurn(...calls: CallRequest[]): Proposal {
  return { turn: { source: "worktree", text: "", calls } };
}

function askToStart(ctx: RunContext, setting: WorktreeSetting, { run }: Situation): Proposal {
  const terms = termsOf(setting, ctx.deps.config().repos);
  if ("fault" in terms) throw runParked(terms.fault);
  const task = clip(ctx.deps.secrets.mask(asText(fromJson(run.input))) || ctx.skill.description, 1000);
  return intrayTurn({ tool: ctx.tool(START.ref), args: { task, ...terms } });
}

async function stoppedBy(ctx: RunContext, call: CallRow): Promise<Proposal> {
  if (call.state === "shadowed") return { outcome: { status: "done", reason: phrase("wouldHaveChanged") } };
  if (!call.decidedBy || call.state === "refused") return { outcome: failedBy(call) };
  return { outcome: await stoppedByPerson(ctx, call) };
}

function ending({ deps: { secrets } }: RunContext, move: Move, report: Report): Proposal | undefined {
  if (move.kind === "park") {
    const turn = { source: "worktree", text: move.resumption, calls: [] } satisfies Proposal["turn"];
    return { turn, outcome: { status: "parked", reason: report.whyParked(move.call) } };
  }
  if (move.kind !== "published" && move.kind !== "unchanged") return undefined;
  return {
    outcome: { status: "done", text: secrets.mask(report.letter("call" in move ? move.call : undefined)) },
  };
}

async function nextTurn(ctx: RunContext, move: Move, report: Report, checkout: Checkout): Promise<Proposal> {
  const call = (ref: string, args: JsonObject): Proposal =>
    intrayTurn({ tool: ctx.tool(ref), args: JSON.parse(ctx.deps.secrets.maskJson(JSON.stringify(args))) });
  const { terms, files, situation } = report;
  const task = (): string => {
    const { secrets } = ctx.deps;
    return secrets.mask(taskFor(ctx.skill, new Report(terms, files, maskSituation(situation, secrets))));
  };
  switch (move.kind) {
    case "collect":
      return intrayTurn(packetIn(ctx, checkout));
    case "audit":
      return call(HAND_IN.ref, report.packet);
    case "widen":
      return call(WIDEN.ref, report.widening());
    case "escalate":
      return call(ASK.ref, report.question());
    case "publish":
      return call(PUBLISH.ref, report.publication(checkout.row));
    default:
      return terms.coder
        ? intrayTurn({
            tool: ctx.tool(CODER.ref),
            args: { command: terms.coder, task: task() },
          })
        : modelsTurn(ctx, situation);
  }
}

/** Asks the model for a turn. A reply with text and no calls counts as an invalid packet. */
async function modelsTurn(ctx: RunContext, situation: Situation): Promise<Proposal> {
  const proposal = await askModel(ctx, situation);
  const { turn } = proposal;
  if (turn?.source !== "model" || turn.calls.length > 0) return proposal;
  return {
    turn: {
      ...turn,
      calls: [{ name: HAND_IN.ref, fault: "There was no packet. End with worktree_hand_in." }],
    },
  };
}

function packetIn(ctx: RunContext, { folder }: Checkout): CallRequest {
  try {
    const args = tryParseJson(readTextFile(join(folder, PACKET_FILE)) ?? "");
    if (isObject(args) && !isTooDeep(args)) return { tool: ctx.tool(HAND_IN.ref), args };
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
  }
  return {
    name: HAND_IN.ref,
    fault: `There was no packet: ${PACKET_FILE} is missing, or is not a JSON object.`,
  };
}
