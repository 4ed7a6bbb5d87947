// The API's answers, for a terminal.
import { allValues } from "../cards/layout/values.ts";
import type { ActionJson, HeldUpJson, LetterJson, RunJson } from "../http/responses.ts";
import { clip, either } from "../lib/text.ts";
import { columns, indent } from "./output.ts";
import type { When } from "./times.ts";

export function itemsToText(box: string, items: (ActionJson | LetterJson)[]): string {
  if (items.length === 0)
    return { action: "Nothing is waiting.", unread: "Nothing is unread." }[box] ?? "No runs.";
  const table = columns(
    items.map((item) =>
      "tool" in item
        ? [
            item.id,
            item.skill,
            item.kind === "approval" ? item.risk : item.kind,
            item.tool,
            clip(JSON.stringify(item.args), 60),
          ]
        : [item.id, item.skill, item.status, item.headline],
    ),
  );
  // An Action can be approved straight from this list.
  const warnings = items.flatMap((item) =>
    "tool" in item ? warningsOf(item).map((warning) => `Warning for ${item.id}: ${warning}`) : [],
  );
  return paragraphs([table, warnings.join("\n")]);
}

function warningsOf({ warning, repeats }: ActionJson): string[] {
  const allowedBy = repeats?.by ? `, allowed by ${repeats.by}` : "";
  return [
    ...(warning ? [warning] : []),
    ...(repeats ? [`run ${repeats.runId} has the same call (${repeats.state}${allowedBy}).`] : []),
  ];
}

export function actionToText(action: ActionJson): string {
  const state =
    action.status === "waiting"
      ? `It waits for ${action.person}, and takes ${either(action.allowedDecisions)}.`
      : `It is closed: ${action.decision ? `${action.decision}, by ${action.decidedBy}` : action.status}.`;
  return paragraphs([
    `${action.id}  ${action.skill}: ${action.tool}  (run ${action.runId})\nIt is ${action.risk} risk, and asks because ${action.why}.`,
    action.reason,
    indent(valuesToText(action.args)),
    action.preview && `Preview:\n${indent(action.preview)}`,
    ...warningsOf(action).map((warning) => `Warning: ${warning}`),
    state,
    tallyToText(action),
  ]);
}

/** Empty for an Action that one person decides. */
export function tallyToText({ approvals, stillNeeded }: ActionJson): string {
  if (stillNeeded.length === 0 && approvals.length < 2) return "";
  const given = approvals.map(({ person, via }) => `${person} (${via})`).join(", ") || "nobody yet";
  const needs = stillNeeded.map(({ count, among }) => ` Still needs ${count} of: ${among.join(", ")}.`);
  return `Approved by ${given}.${needs.join("")}`;
}

export function runToText(run: RunJson, when: When): string {
  const calls = run.calls.map((call) => [call.state, call.tool, clip(JSON.stringify(call.args), 70)]);
  // What a trial would have done is the reason for making it, so that is shown whole.
  const unmade = run.trial ? run.calls.filter(({ state }) => state === "shadowed") : [];
  return paragraphs([
    `${run.id}  ${run.skill}: ${run.status}\n${madeWith(run, when)}`,
    run.tally,
    run.text ?? run.reason,
    indent(columns(calls)),
    ...unmade.map(
      ({ tool, risk, args }) =>
        `It would have ${risk === "low" ? "made" : "asked about"} ${tool}:\n${indent(valuesToText(args))}`,
    ),
    run.status === "parked" ? `To go on from here: intray retry ${run.id}` : null,
    run.actionIds.map((id) => `Waiting for a decision: intray show ${id}`).join("\n"),
    heldUpToText(run.heldUp, when),
  ]);
}

function madeWith({ version, model, trial }: RunJson, when: When): string {
  const facts = [
    `Version ${version}`,
    model,
    trial && "a trial",
    trial?.at && `told that it was ${when(trial.at)}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

function valuesToText(args: ActionJson["args"]): string {
  return allValues(args)
    .map(({ label, text }) => (text.includes("\n") ? `${label}:\n${indent(text)}` : `${label}: ${text}`))
    .join("\n");
}

export function heldUpToText(all: HeldUpJson[], when: When): string {
  if (all.length === 0) return "";
  const lines = all.flatMap(({ actionId, tool, args, waitsFor }) => [
    `${actionId}  ${tool} ${clip(JSON.stringify(args), 60)}`,
    ...waitsFor.map(({ person, since, toldAt, snoozedUntil, awayUntil, nudgeOnItsWay, remindedAt }) => {
      const state = [
        toldAt ? `told ${when(toldAt)}` : "not told yet",
        snoozedUntil && `snoozed until ${when(snoozedUntil)}`,
        awayUntil && `away until ${when(awayUntil)}`,
        nudgeOnItsWay && "a nudge is on its way",
        remindedAt && `nudged ${when(remindedAt)}`,
      ];
      return indent(`With ${person} since ${when(since)}: ${state.filter(Boolean).join("; ")}`);
    }),
  ]);
  return `Waiting for others (intray nudge <id>, or intray withdraw <id>):\n${indent(lines.join("\n"))}`;
}

function paragraphs(parts: (string | null)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
