// One turn of a model: ask it, and read its answer as calls, a letter or silence.

import { chooseModel } from "../../catalogue/readiness.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { conclude, failedBy } from "../../lifecycle/conclusion.ts";
import { budgetOf, capReached, capsFor, type Spent } from "../../policy/caps.ts";
import { isSilentMarker, textBeforeMarker } from "../../policy/silence.ts";
import { MAX_TRIES, stuckOn } from "../../policy/stuck.ts";
import { unreadAmong } from "../../policy/unread.ts";
import { personalCapReached } from "../../runs/personal-caps.ts";
import { spendingDay, spendingOn } from "../../runs/spending.ts";
import type { CallRow } from "../../store/tables/index.ts";
import { ASK } from "../../tools/builtins/ask.ts";
import { idOfInput, idOfResult, READ_RESULT } from "../../tools/builtins/read-result.ts";
import { phrase, WORDS } from "../../words/phrase.ts";
import type { Proposal, Situation } from "../proposal.ts";
import type { ProposerContext } from "../proposer-context.ts";
import { AtCap, runHeldUp } from "../stops.ts";
import { readAnswer, type Unusable } from "./answer.ts";
import { requestsFor } from "./calls.ts";
import { reasoningOf } from "./clients/reasoning.ts";
import { consult } from "./consult.ts";
import { inPlaceOfSilence } from "./no-silence.ts";
import { timeForModel } from "./time.ts";
import { correctionAfter } from "./wording.ts";

const LONGEST_TEXT_OF_A_TURN = 100_000;

export async function askModel(ctx: ProposerContext, situation: Situation): Promise<Proposal> {
  const { config, secrets } = ctx.deps;
  const stuck = stuckOn(situation.history.flatMap((turn) => turn.calls));
  // A trial has nobody to ask.
  if (stuck) return situation.run.trial ? { outcome: failedBy(stuck) } : askForHelp(stuck, situation);
  await requireAllowance(ctx, situation);
  // It may have been marked since its skill was read.
  const model = chooseModel(ctx.run.localOnly ? { ...ctx.skill, localOnly: true } : ctx.skill, config());
  if ("reason" in model) throw runHeldUp(model.reason);

  const toldTime = timeForModel(ctx.timeOfStep(), situation.timezone);
  const { answer, tools, spent, cutIds } = await consult(ctx, model, { ...situation, toldTime });
  const reading = readAnswer(answer, tools, (said) => secrets.mask(said));
  if ("reason" in reading) return afterUnusable(reading, spent, situation);
  const text = secrets.mask(reading.text);
  const calls = reading.kind === "calls" ? requestsFor(reading.calls, tools) : [];
  const turn = {
    ...spent,
    source: "model",
    text: clip(text, LONGEST_TEXT_OF_A_TURN),
    calls,
    reasoning: reasoningOf(answer),
    toldTime,
  } as const;
  if (calls.length > 0) return { turn };

  const beforeMarker = textBeforeMarker(text);
  // A turn with no call and no outcome has the transcript ask the model to think again. Each question is put once.
  const answers = situation.history.filter(({ source, calls }) => source === "model" && calls.length === 0);
  if (beforeMarker && answers.every(({ text }) => isSilentMarker(text))) return { turn };
  const outcome = conclude(beforeMarker ?? text, situation.history);
  const instead = outcome.status === "silent" && inPlaceOfSilence(situation);
  if (instead) return { turn, outcome: { status: "done", text: instead } };
  const unread = outcome.status === "silent" ? unreadIn(situation, cutIds()) : [];
  if (unread.length === 0) return { turn, outcome };
  if (!answers.some(({ text }) => isSilentMarker(text))) return { turn };
  return { turn, outcome: { status: "done", reason: phrase("silentWithoutReading", unread.join(", ")) } };
}

/** What this run was given and has not read through, each named by its tool, or as `input`. */
function unreadIn({ run, history }: Situation, cutIds: string[]): string[] {
  const calls = history.flatMap((turn) => turn.calls);
  const names = unreadAmong(cutIds, calls).flatMap((id) => {
    if (id === idOfInput(run.id)) return "input";
    // A page that was itself cut can be read on in the text that it is a page of.
    return calls.find((call) => idOfResult(call) === id && call.tool !== READ_RESULT.ref)?.tool ?? [];
  });
  return [...new Set(names)];
}

async function requireAllowance(
  { deps, skill }: ProposerContext,
  { run, history }: Situation,
): Promise<void> {
  const config = deps.config();
  const budgets = await spendingOn(deps.store.db, spendingDay(config, deps.clock.now()).day);
  const today = budgets.find(({ budget }) => budget === budgetOf(skill)) ?? { tokens: 0, cost: 0 };
  const sum = (field: keyof Spent): number => history.reduce((total, turn) => total + turn[field], 0);
  const inRun = {
    steps: history.filter(({ source }) => source === "model").length,
    tokens: sum("tokens"),
    cost: sum("cost"),
  };
  const cap =
    (await personalCapReached(deps.store.db, config, deps.clock.now(), run, budgetOf(skill))) ??
    capReached(capsFor(skill, config.limits), run, inRun, today);
  if (cap) throw new AtCap(cap);
}

function askForHelp({ tool, proposedArgs, result }: CallRow, { locale }: Situation): Proposal {
  const { problem, tried, options } = WORDS[locale].breaker;
  const args = {
    problem: problem(tool, clip(oneLine(result ?? ""), 500)),
    tried: tried(MAX_TRIES, clip(proposedArgs, 500)),
    options,
  };
  return { turn: { source: "breaker", text: "", calls: [{ tool: ASK, args }] } };
}

/** A model that has slipped is asked once more. The turn keeps the slip's name, by which it is told what to mend. */
function afterUnusable({ reason, slip }: Unusable, spent: Spent, { history }: Situation): Proposal {
  const turn = { ...spent, source: "fault", text: "", calls: [] } satisfies Proposal["turn"];
  if (slip && !correctionAfter(history.at(-1))) return { turn: { ...turn, text: slip } };
  return { turn, outcome: { status: "parked", reason } };
}
