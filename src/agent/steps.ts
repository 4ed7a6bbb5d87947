// Calls that the skill spells out, with no model: its watch and its steps.

import type { CallRequest } from "../gate/judge.ts";
import { messageOf } from "../lib/errors.ts";
import { MASK } from "../lib/secrets.ts";
import { holds, renderArgs, renderText, type Scope } from "../lib/templates.ts";
import { figure } from "../lib/text.ts";
import { conclude, failedBy } from "../lifecycle/conclusion.ts";
import { didNotHappen, wasWithdrawn } from "../policy/turn-order.ts";
import { enclosedForTemplates } from "../runs/enclosed.ts";
import type { Turn } from "../runs/ledger.ts";
import { toldStartOf } from "../runs/provenance.ts";
import type { Outcome } from "../runs/state.ts";
import type { Step } from "../skills/frontmatter.ts";
import { fromJson } from "../store/tables/index.ts";
import { spellOutArgs } from "../tools/spelled-out-args.ts";
import { phrase } from "../words/phrase.ts";
import type { Proposal, Situation } from "./proposal.ts";
import type { ProposerContext } from "./proposer-context.ts";
import { resultOfStep, wentWrong } from "./step-results.ts";
import { stoppedByPerson } from "./stopped-by-person.ts";
import { runFailed } from "./stops.ts";

/** For one `each`. Its calls are recorded in one transaction, and a person may have to decide them all. */
const MOST_ITEMS = 200;

/** Undefined once every watch call has been made. */
export async function nextWatchCall(
  ctx: ProposerContext,
  situation: Situation,
): Promise<Proposal | undefined> {
  const last = situation.history.at(-1);
  const ending = last?.source === "watch" ? await endingAfter(ctx, last) : undefined;
  const next = ctx.skill.watch[situation.history.length];
  if (ending || !next) return ending;
  const call = spelledOut(ctx, next, "The watch", scopeOf(ctx, situation), situation.history);
  return { turn: { source: "watch", text: "", calls: [call] } };
}

export async function nextStep(ctx: ProposerContext, steps: Step[], situation: Situation): Promise<Proposal> {
  const { history } = situation;
  const at = history.length - ctx.skill.watch.length;
  const last = history.at(-1);
  const ending = steps[at - 1]?.each === undefined ? await endingAfter(ctx, last) : endingAfterEach(last);
  if (ending) return ending;

  const scope = scopeOf(ctx, situation);
  const step = steps[at];
  if (!step) return { outcome: finish(ctx, scope, history) };
  const name = `Step "${step.id}"`;
  const condition = step.if;
  const skipped = condition !== undefined && !rendering(name, () => holds(condition, scope));
  const scopes = skipped ? [] : scopesOfCalls(step, name, scope);
  const calls = scopes.map((each, index) =>
    spelledOut(ctx, step, step.each ? `${name}, item ${index + 1},` : name, each, history),
  );
  return { turn: { source: "step", text: step.id, calls } };
}

/** One for each call that the step makes. */
function scopesOfCalls({ each }: Step, name: string, scope: Scope): Scope[] {
  if (each === undefined) return [scope];
  const { list } = rendering(name, () => renderArgs({ list: each }, scope));
  if (!Array.isArray(list))
    throw runFailed(`${name} was not made, since its each is not a list. Correct the skill's template.`);
  if (list.length > MOST_ITEMS)
    throw runFailed(
      `${name} was not made, since its list has ${figure(list.length)} items, and a step takes at most ${MOST_ITEMS}.`,
    );
  return list.map((item) => ({ ...scope, values: { ...scope.values, item } }));
}

/** A run in which one of a list's changes went wrong has failed, whatever its letter says. */
function finish(ctx: ProposerContext, scope: Scope, history: Turn[]): Outcome {
  const text = rendering("The body", () => renderText(ctx.skill.body, scope)).trim();
  const outcome: Outcome = text
    ? conclude(ctx.deps.secrets.mask(text), history)
    : { status: "done", reason: phrase("finished") };
  const failure = history.flatMap(({ calls }) => calls).find(wentWrong);
  return failure ? { ...outcome, ...failedBy(failure) } : outcome;
}

function spelledOut(
  ctx: ProposerContext,
  { tool: ref, args }: Pick<Step, "tool" | "args">,
  name: string,
  scope: Scope,
  history: Turn[],
): CallRequest {
  const tool = ctx.tool(ref);
  const spelled = rendering(name, () => spellOutArgs(tool, args, scope));
  // The tool would take the mask for the value.
  if (history.some(hidesOwnValue) && JSON.stringify(spelled).includes(MASK))
    throw runFailed(
      `${name} was not made, since it would send ${MASK} in place of a hidden value, such as one that you signed in with. Have the step leave that part out, or take it from person.vars.`,
    );
  return { tool, args: spelled };
}

function hidesOwnValue({ calls }: Turn): boolean {
  return calls.some(({ account, result }) => account !== null && result?.includes(MASK));
}

/** With no model to think again, a call that is rejected or withdrawn, fails or did not happen ends the run. */
async function endingAfter(ctx: ProposerContext, turn: Turn | undefined): Promise<Proposal | undefined> {
  const call = turn?.calls[0];
  if (call && ["failed", "invalid", "refused"].includes(call.state)) return { outcome: failedBy(call) };
  if (!call || !(call.state === "rejected" || wasWithdrawn(call) || didNotHappen(call))) return undefined;
  return { outcome: await stoppedByPerson(ctx, call) };
}

/** The later steps report what became of each change. But after a failed read they would take a part for the whole. */
function endingAfterEach(turn: Turn | undefined): Proposal | undefined {
  const failedRead = turn?.calls.find((call) => !call.effect && wentWrong(call));
  return failedRead && { outcome: failedBy(failedRead) };
}

function scopeOf(ctx: ProposerContext, situation: Situation): Scope {
  const { skill } = ctx;
  const { run, history, events, vars, ownerVars, fingerprint, timezone, locale, watch } = situation;
  const made = (skill.steps ?? []).flatMap((step) => {
    const turn = history.find(({ source, text }) => source === "step" && text === step.id);
    const result = turn && resultOfStep(step, turn.calls);
    return result ? [[step.id, result]] : [];
  });
  const values = {
    input: fromJson(run.input),
    enclosed: enclosedForTemplates(run.enclosed),
    headers: run.headers ? fromJson(run.headers) : {},
    events,
    vars,
    steps: Object.fromEntries(made),
    locale,
    person: { id: run.owner, timezone, locale, vars: ownerVars },
    run: {
      id: run.id,
      owner: run.owner,
      fingerprint,
      eventCount: run.sightings,
      startedAt: new Date(toldStartOf(run)).toISOString(),
    },
    watch: watch && { current: watch.current, previous: watch.previous },
  };
  return { values, timezone, now: ctx.timeOfStep() };
}

function rendering<T>(name: string, render: () => T): T {
  try {
    return render();
  } catch (error) {
    const cause = messageOf(error);
    throw runFailed(`${name} could not be rendered: ${cause}. ${cureFor(cause)}`);
  }
}

function cureFor(cause: string): string {
  if (cause.includes("variable: input.")) return "The input has to be JSON with that field.";
  if (cause.includes("variable: person.vars.")) return "Set it under this person's vars.";
  return cause.includes("variable: vars.")
    ? "Set it under the trigger's vars."
    : "Correct the skill's template.";
}
