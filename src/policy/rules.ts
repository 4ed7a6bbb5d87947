// What the operator's rules say about one call.

import type { Labels } from "../config/label-fields.ts";
import type { Rule } from "../config/rules.ts";
import { matchesGlob } from "../lib/glob.ts";
import type { JsonObject } from "../lib/json.ts";
import { BUILTIN_REF, speaksForOwner } from "../tools/builtin-refs.ts";
import { matchesRef } from "../tools/tool.ts";
import { matchArguments } from "./conditions.ts";

export interface Subject {
  skill: string;
  tool: string;
  schema: JsonObject;
  args: JsonObject;
}

export interface Ruling {
  denied: Rule | undefined;
  /** The first risk rule that surely matches. */
  sure: Rule | undefined;
  /** Earlier risk rules that might match. Such a rule counts only if it does not lower the risk. */
  ambiguous: Rule[];
  hasNoEffect: boolean;
  /** Each from the first rule that has one, and surely matches. */
  labels: Labels;
  /**
   * The first rule with approvers that surely matches, even if another rule set the risk. Then the earlier
   * rules with approvers that might match. Those with a quorum are left out.
   */
  naming: { approvers: string[]; isSure: boolean }[];
  /** Every rule with `approvals` that matches, or might. Like a deny, it holds wherever it stands in the list. */
  withQuorum: Rule[];
}

export function rulesOn(rules: Rule[], skill: string, tool: string): Rule[] {
  if (tool === BUILTIN_REF.ask) return [];
  const matching = rules.filter(
    (rule) =>
      matchesRef(rule.tool, tool) && (rule.skill?.some((pattern) => matchesGlob(pattern, skill)) ?? true),
  );
  // A person can do the same by command without anyone's approval, so a rule names no approvers for it. It can deny it.
  return speaksForOwner(tool)
    ? matching.map((rule) => ({ ...rule, approvers: undefined, approvals: undefined, effect: undefined }))
    : matching;
}

export function applyRules(rules: Rule[], { skill, tool, schema, args }: Subject): Ruling {
  const matching = rulesOn(rules, skill, tool)
    .map((rule) => ({ rule, match: matchArguments(rule.args, args, schema) }))
    .filter(({ match }) => match !== "no");
  const onRisk = matching.filter(({ rule }) => rule.risk);
  const sure = onRisk.find(({ match }) => match === "yes");
  const naming = matching.filter(({ rule }) => rule.approvers);
  const first = naming.findIndex(({ match }) => match === "yes");
  const labelOf = (key: keyof Labels) =>
    matching.find(({ rule, match }) => rule[key] && match === "yes")?.rule[key];
  return {
    naming: (first < 0 ? naming : naming.slice(0, first + 1).reverse()).flatMap(({ rule, match }) =>
      rule.approvals ? [] : { approvers: rule.approvers ?? [], isSure: match === "yes" },
    ),
    withQuorum: matching.flatMap(({ rule }) => (rule.approvals ? rule : [])),
    denied: matching.find(({ rule }) => rule.deny)?.rule,
    sure: sure?.rule,
    ambiguous: onRisk.slice(0, sure && onRisk.indexOf(sure)).map(({ rule }) => rule),
    labels: { title: labelOf("title"), link: labelOf("link") },
    hasNoEffect: matching.some(({ rule, match }) => rule.effect && match === "yes"),
  };
}
