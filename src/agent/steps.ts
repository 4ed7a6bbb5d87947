// Calls that the skill spells out, with no model: its watch and its steps.

import type { CallRequest } from "../gate/judge.ts";
import { messageOf } from "../lib/errors.ts";
import { tryParseExactly } from "../lib/json.ts";
import { MASK } from "../lib/secrets.ts";
import { holds, renderText, type Scope } from "../lib/templates.ts";
import { didNotHappen, wasWithdrawn } from "../policy/turn-order.ts";
import { argsOf, type Turn } from "../runs/ledger.ts";
import { toldStartOf } from "../runs/provenance.ts";
import type { Step } from "../skills/frontmatter.ts";
import { fromJson } from "../store/tables/index.ts";
import { splitAtDataMark, withoutNextPageMark } from "../tools/tool.ts";
import { phrase } from "../words/phrase.ts";
import { conclude, failedBy, type Proposal, type Situation } from "./proposal.ts";
import type { ProposerContext } from "./proposer-context.ts";
import { spellOutArgs } from "./spelled-out-args.ts";
import { stoppedByPerson } from "./stopped-by-person.ts";
import { runFailed } from "./stops.ts";

/** Undefined once every watch call has been made. */
export async function nextWatchCall(
  ctx: ProposerContext,
  situation: Situation,
): Promise<Proposal | undefined> {
  const last = situation.history.at(-1);
  const ending = last?.source === "watch" ? await endingAfter(ctx, last) : undefined;
  const next = ctx.skill.watch[situation.history.length];
  if (ending || !next) return ending;
  return {
    turn: { source: "watch", text: "", calls: [spelledOut(ctx, next, "The watch", situation)] },
  };
}

export async function nextStep(ctx: ProposerContext, steps: Step[], situation: Situation): Promise<Proposal> {
  const { history } = situation;
  const ending = await endingAfter(ctx, history.at(-1));
  if (ending) return ending;

  const scope = scopeOf(situation);
  const step = steps[history.length - ctx.skill.watch.length];
  if (!step) {
    const text = rendering("The body", () => renderText(ctx.skill.body, scope)).trim();
    return {
      outcome: text
        ? conclude(ctx.deps.secrets.mask(text), history)
        : { status: "done", reason: phrase("finished") },
    };
  }
  const name = `Step "${step.id}"`;
  const condition = step.if;
  const skipped = condition !== undefined && !rendering(name, () => holds(condition, scope));
  return {
    turn: { source: "step", text: step.id, calls: skipped ? [] : [spelledOut(ctx, step, name, situation)] },
  };
}

function spelledOut(
  ctx: ProposerContext,
  { tool: ref, args }: Pick<Step, "tool" | "args">,
  name: string,
  situation: Situation,
): CallRequest {
  const tool = ctx.tool(ref);
  const spelled = rendering(name, () => spellOutArgs(tool, args, scopeOf(situation)));
  // The tool would take the mask for the value.
  if (situation.history.some(hidesOwnValue) && JSON.stringify(spelled).includes(MASK))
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

function scopeOf(situation: Situation): Scope {
  const { run, history, events, vars, ownerVars, fingerprint, timezone, locale, watch } = situation;
  const made = history.flatMap(({ source, text: id, calls: [call] }) => {
    if (source !== "step" || !call) return [];
    const { text, data = "" } = splitAtDataMark(call.result ?? "");
    const json = tryParseExactly(withoutNextPageMark(text)) ?? tryParseExactly(data) ?? null;
    return [[id, { text, json, args: argsOf(call) }]];
  });
  const values = {
    input: fromJson(run.input),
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
  return { values, timezone };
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
