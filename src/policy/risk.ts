import { DEFAULT_GATE, type Gate } from "../skills/frontmatter.ts";
import type { Skill } from "../skills/skill.ts";
import type { Risk, RiskSource } from "../store/tables.ts";
import { matchesRef, type Tool } from "../tools/tool.ts";

export interface Assessment {
  risk: Risk;
  riskSource: RiskSource;
  effect: boolean;
}

export function assess(skill: Pick<Skill, "interruptOn">, tool: Tool): Assessment {
  const { readOnlyHint, destructiveHint, openWorldHint } = tool.annotations;
  const effect = readOnlyHint !== true;
  const gate = gateFor(skill, tool.ref);
  if (gate) return { risk: gate.risk, riskSource: "skill", effect };
  if (!effect) return { risk: "low", riskSource: "no-effect", effect };
  if (destructiveHint === false && openWorldHint === false)
    return { risk: "medium", riskSource: "contained", effect };
  if (destructiveHint) return { risk: "high", riskSource: "destructive", effect };
  return { risk: "high", riskSource: openWorldHint ? "outward" : "unannotated", effect };
}

export function allowedDecisions(skill: Pick<Skill, "interruptOn">, ref: string): Gate["allowedDecisions"] {
  return (gateFor(skill, ref) ?? DEFAULT_GATE).allowedDecisions;
}

/** An exact key, or else the longest pattern that matches. */
function gateFor({ interruptOn }: Pick<Skill, "interruptOn">, ref: string): Gate | undefined {
  const [longest] = Object.keys(interruptOn)
    .filter((pattern) => matchesRef(pattern, ref))
    .sort((a, b) => b.length - a.length);
  return interruptOn[ref] ?? (longest === undefined ? undefined : interruptOn[longest]);
}
