// Starts the run that a call to `builtin:delegate` asks for. The call stays started until that run ends.

import { delegatorsOf } from "../runs/delegation.ts";
import { argsOf, callsOf, endCall, moveCall } from "../runs/ledger.ts";
import { hasReadOutsideText } from "../runs/outside-text.ts";
import { shareReplyWindow } from "../runs/reply-window.ts";
import { checkInput, startRun } from "../runs/start.ts";
import type { Skill } from "../skills/skill.ts";
import type { Tx } from "../store/store.ts";
import type { CallRow, RunRow } from "../store/tables/index.ts";
import { DELEGATE, task } from "../tools/builtins/delegate.ts";
import { say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { RunContext } from "./run-context.ts";
import { vetContextOf } from "./send.ts";

const DEEPEST = 3;
const MAX_IN_A_RUN = 20;

export async function startDelegate(ctx: RunContext, tx: Tx, run: RunRow, call: CallRow): Promise<void> {
  try {
    const { skill, input } = await checkedTask(ctx, tx, run, call);
    const delegate = await startRun(tx, skill, {
      kind: "delegation",
      delegator: run,
      input,
      hasReadOutsideText: await hasReadOutsideText(tx.db, run, call.step),
    });
    await moveCall(tx, call, "started", { state: "started", delegate });
    await shareReplyWindow(tx, run.threadId, delegate);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await endCall(tx, run, call, "failed", say(error.phrase));
  }
}

/** Throws Refusal. */
async function checkedTask(
  ctx: RunContext,
  tx: Tx,
  run: RunRow,
  call: CallRow,
): Promise<{ skill: Skill; input: unknown }> {
  const { catalogue } = ctx.deps;
  const vetted = await DELEGATE.vet(argsOf(call), vetContextOf(ctx, tx.db, run));
  if ("fault" in vetted) throw new Refusal("invalid", vetted.fault);
  const { skill: id, input = "" } = task.parse(vetted.args);
  checkInput(input);

  if ((await delegatorsOf(tx.db, run)).length >= DEEPEST)
    throw new Refusal("invalid", `A task can be handed on only ${DEEPEST} times.`);
  if ((await callsOf(tx.db, run.id)).filter(({ delegate }) => delegate).length >= MAX_IN_A_RUN)
    throw new Refusal("invalid", `A run can delegate only ${MAX_IN_A_RUN} tasks.`);

  const skill = catalogue.require(id, { user: run, canWait: true });
  const hasModelOrHandsOn = !skill.steps || skill.reach.delegates.length > 0;
  if (ctx.skill.localOnly && hasModelOrHandsOn && !skill.localOnly)
    throw new Refusal("forbidden", `This skill is localOnly, so ${id} has to be localOnly too.`);
  return { skill, input };
}
