// Puts a call before a person, as an approval or a question.

import { DEFAULT_INTERRUPT_SETTING } from "../config/interrupt-on.ts";
import { laterMailOf } from "../inbox/later-mail.ts";
import { raiseAction, subjectOf } from "../inbox/raising.ts";
import { findRepeat } from "../inbox/repeats.ts";
import { interruptSettingFor } from "../policy/risk.ts";
import { applyRules } from "../policy/rules.ts";
import { argsOf, moveCall, refuseCall } from "../runs/ledger.ts";
import type { Tx } from "../store/store.ts";
import type { Approval, CallRow } from "../store/tables/index.ts";
import { fromJson } from "../store/tables/index.ts";
import { isAllReadOnly } from "../tools/arguments.ts";
import { ASK } from "../tools/builtins/ask.ts";
import type { Tool } from "../tools/tool.ts";
import type { Phrase } from "../words/phrase.ts";
import { phrase } from "../words/phrase.ts";
import type { GateContext } from "./context.ts";
import { judge } from "./judge.ts";
import { nameCall } from "./naming.ts";
import { repeatKeys } from "./repeat-keys.ts";
import { bindingOf } from "./still-allowed.ts";

/** What a person is shown beside the call. */
export interface Shown {
  /** Why the call is proposed, in its proposer's words. */
  reason: string;
  /** The result of the call's preview, or null if it has none. */
  preview: string | null;
}

/** Raises an Action for the call, unless a rule that has come into force since it was proposed denies it. */
export async function ask(
  tx: Tx,
  context: GateContext,
  call: CallRow,
  tool: Tool,
  shown: Shown,
): Promise<void> {
  const { denied } = await judge(tx, context, call.step, tool, argsOf(call));
  if (denied) await refuseCall(tx, context.run, call, denied);
  else await raiseActionFor(tx, context, call, tool, shown);
}

/** `again` is for a call that has been approved once. */
export async function raiseActionFor(
  tx: Tx,
  context: GateContext,
  call: CallRow,
  tool: Tool,
  { reason, preview }: Shown,
  again?: { why: Phrase; approvals: Approval[] },
): Promise<void> {
  const { config, run } = context;
  const { schema } = tool;
  const { allowedDecisions, escalateAfter, expireAfter, title, link } =
    interruptSettingFor(context, call.tool) ?? DEFAULT_INTERRUPT_SETTING;
  const args = argsOf(call);
  const { labels } = applyRules(config.rules, { skill: run.skill, tool: call.tool, schema, args });
  const templates = { title: labels.title ?? title, link: labels.link ?? link };
  const keys = repeatKeys(context, call, tool);
  const { sameKey, onceKey } = keys;
  const repeats = sameKey ? await findRepeat(tx, { ...call, ...keys }) : undefined;
  await moveCall(tx, call, call.state, {
    state: "asking",
    decidedBy: null,
    approvedBy: null,
    overtakenBy: null,
    sameKey,
    onceKey,
    preview,
    binding: bindingOf(tool),
    account: tool.account ?? null,
  });

  const isQuestion = call.tool === ASK.ref;
  const news = call.overtakenBy ? fromJson(call.overtakenBy) : await laterMailOf(tx, run);
  const warnings = [again?.why, run.restoredFromBackup ? phrase("mayHaveBeenDone") : undefined, news];
  await raiseAction(tx, config, run, {
    ...subjectOf(call),
    kind: isQuestion ? "question" : "approval",
    allowed: isQuestion
      ? ["respond", "stop"]
      : allowedDecisions.filter((type) => type !== "edit" || !isAllReadOnly(schema)),
    approvals: again?.approvals ?? [],
    cause: warnings.reduce((all, next) => (all && next ? phrase("both", all, next) : (all ?? next))),
    timeouts: { escalateAfter, expireAfter },
    schema,
    reason,
    preview,
    repeats,
    naming: await nameCall(tx, config, run, { toolTitle: tool.title, templates }, { args, preview }),
  });
}
