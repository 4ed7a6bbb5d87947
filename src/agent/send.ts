// Hands a claimed call to whoever makes it: a server, or a tool of Intray's own.

import type { Vet } from "../gate/judge.ts";
import type { JsonObject } from "../lib/json.ts";
import { resultOfCutOff } from "../lifecycle/cut-off.ts";
import { argsOf } from "../runs/ledger.ts";
import type { Db } from "../store/store.ts";
import type { CallRow, RunRow } from "../store/tables/index.ts";
import type { Apis } from "../tools/apis/apis.ts";
import type { VetContext } from "../tools/builtins/builtin.ts";
import { findBuiltin } from "../tools/builtins/index.ts";
import { loanForCall } from "../tools/received/loans.ts";
import type { CallOutcome } from "../tools/tool.ts";
import type { ProposerContext } from "./proposer-context.ts";
import type { RunContext } from "./run-context.ts";

/** With `ref` and `args`, the call's preview. */
export async function send(
  ctx: RunContext,
  call: CallRow,
  ref = call.tool,
  args: JsonObject = argsOf(call),
): Promise<CallOutcome> {
  const outcome = await handOver(ctx, call, ref, args);
  if (outcome.kind === "cut-off")
    ctx.deps.log.warn({ runId: call.runId, tool: ref, cause: resultOfCutOff(outcome) }, "A call was cut off");
  // Before the result is stored or shown, whether it is a call's or a preview's.
  else if (outcome.ownerOnly) await ctx.keepToOwner();
  return outcome;
}

async function handOver(ctx: RunContext, call: CallRow, ref: string, args: JsonObject): Promise<CallOutcome> {
  const { toolbox, store, clock, home, secrets, adapters } = ctx.deps;
  const builtin = findBuiltin(ref);
  const isPreview = ref !== call.tool;
  const reader = isPreview ? "person" : ctx.skill.steps ? "steps" : "model";
  if (!builtin)
    return ctx.toolbox.call(ref, args, reader, await loanForCall(store.db, ctx.run.owner, ref, args));
  const context = vetContextOf(ctx, store.db, ctx.run);
  return toolbox.callBuiltin(
    builtin,
    args,
    {
      ...context,
      store,
      clock,
      home,
      secrets,
      adapters,
      call,
      tools: () => ctx.tools(),
    },
    reader,
  );
}

export function vetContextOf(ctx: ProposerContext, db: Db, run: RunRow): VetContext {
  const { skill, deps } = ctx;
  return {
    db,
    toldTime: ctx.timeOfStep(),
    run,
    reach: skill.reach,
    config: deps.config(),
    desk: deps.desk,
    skillFolder: deps.catalogue.folderOf(skill.id),
  };
}

/** What an API or a built-in tool has to say about arguments that fit its schema. */
export function vetFor(
  ctx: ProposerContext & { deps: { toolbox: { apis: Pick<Apis, "faultIn"> } } },
  db: Db,
  run: RunRow,
  recorded: JsonObject[] = [],
): Vet {
  return async ({ ref }, args) => {
    const fault = ctx.deps.toolbox.apis.faultIn(ref, args);
    if (fault) return { fault: `The arguments do not fit. ${fault}` };
    return findBuiltin(ref)?.vet(args, { ...vetContextOf(ctx, db, run), recorded }) ?? { args };
  };
}
