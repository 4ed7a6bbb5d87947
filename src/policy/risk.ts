// A call's risk, from the rules, its skill and its tool.

import type { InterruptSetting } from "../config/interrupt-on.ts";
import type { Rule } from "../config/rules.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Skill } from "../skills/skill.ts";
import type { Risk, RiskSource } from "../store/tables/index.ts";
import { BUILTIN_REF, isOwnChange, speaksForOwner } from "../tools/builtin-refs.ts";
import { matchesRef, type Tool } from "../tools/tool.ts";
import { applyRules } from "./rules.ts";

export const RISKS: Risk[] = ["low", "medium", "high"];

export interface Assessment {
  risk: Risk;
  riskSource: RiskSource;
  effect: boolean;
  /** The lowest risk that earned trust can bring the call down to. */
  floor: Risk;
  /** The rule that denies the call, or else the rule that bears on its risk. */
  rule: Rule | undefined;
}

type SkillSettings = Pick<Skill, "id" | "interruptOn">;

export function isStricter(a: Risk, b: Risk): boolean {
  return RISKS.indexOf(a) > RISKS.indexOf(b);
}

/**
 * Assesses a call before trust is applied. Without `args`, rules that have conditions on arguments are
 * ignored.
 */
export function assess(skill: SkillSettings, tool: Tool, rules: Rule[], args?: JsonObject): Assessment {
  if (tool.ref === BUILTIN_REF.ask)
    return { risk: "high", riskSource: "question", effect: false, floor: "high", rule: undefined };
  // Only a rule that names the tool exactly can lower a fixed risk. A wildcard was not written with
  // publishing code in mind.
  const lowersFixedRiskByWildcard = ({ tool: named, risk }: Rule): boolean =>
    !!tool.fixed && !!risk && named !== tool.ref && isStricter(tool.fixed.risk, risk);
  const inForce = rules.filter(
    (rule) => (args || Object.keys(rule.args).length === 0) && !lowersFixedRiskByWildcard(rule),
  );
  const ruling = applyRules(inForce, {
    skill: skill.id,
    tool: tool.ref,
    schema: tool.schema,
    args: args ?? {},
  });
  const effect = tool.annotations.readOnlyHint !== true && !ruling.hasNoEffect;
  const byNature = natureOf(tool, effect);
  const setting = interruptSettingFor(skill, tool.ref);

  let level: Level = setting ? { risk: setting.risk, riskSource: "skill" } : byNature;
  if (tool.fixed && !(setting && isStricter(setting.risk, tool.fixed.risk))) level = tool.fixed;
  let rule = ruling.sure;
  if (rule?.risk && !(setting && isStricter(setting.risk, rule.risk)))
    level = { risk: rule.risk, riskSource: "rule" };
  for (const other of [...ruling.ambiguous, ...ruling.withQuorum]) {
    if (other.risk && !isStricter(level.risk, other.risk))
      [level, rule] = [{ risk: other.risk, riskSource: "rule" }, other];
  }
  if (isOwnChange(tool.ref) && level.risk === "low") level = byNature;
  const lowest = setting?.floor ?? (byNature.risk === "medium" ? "low" : "medium");
  const floor = lowest === "low" && ruling.naming.length > 0 ? "medium" : lowest;
  // Trust earned under a rule does not apply to a call that only might match the rule, so its floor is its
  // risk. Nor does it apply to a call that needs a quorum.
  const takesTrust =
    rule === ruling.sure && !tool.fixed && !speaksForOwner(tool.ref) && ruling.withQuorum.length === 0;
  return {
    ...level,
    effect,
    floor: takesTrust ? floor : level.risk,
    rule: ruling.denied ?? rule,
  };
}

type Level = Pick<Assessment, "risk" | "riskSource">;

function natureOf({ annotations: { destructiveHint, openWorldHint } }: Tool, effect: boolean): Level {
  if (!effect) return { risk: "low", riskSource: "no-effect" };
  if (destructiveHint === false && openWorldHint === false)
    return { risk: "medium", riskSource: "contained" };
  if (destructiveHint) return { risk: "high", riskSource: "destructive" };
  return { risk: "high", riskSource: openWorldHint ? "outward" : "unannotated" };
}

/** An exact key, or else the longest pattern that matches. */
export function interruptSettingFor(
  { interruptOn }: Pick<Skill, "interruptOn">,
  ref: string,
): InterruptSetting | undefined {
  const [longest] = Object.keys(interruptOn)
    .filter((pattern) => matchesRef(pattern, ref))
    .sort((a, b) => b.length - a.length);
  return interruptOn[ref] ?? (longest === undefined ? undefined : interruptOn[longest]);
}
