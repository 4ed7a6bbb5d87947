// The trust ladder: a tool that is always approved as proposed comes to ask less.
import { DAY } from "../lib/clock.ts";
import { sha256 } from "../lib/hash.ts";
import { canonicalJson } from "../lib/json.ts";
import type { Risk, Standing, TrustRow } from "../store/tables/index.ts";
import type { Tool } from "../tools/tool.ts";
import { type Assessment, isStricter, RISKS } from "./risk.ts";

export const TRUST = { approvals: 5, afterMs: 14 * DAY };

/** Undefined where trust could change nothing. */
export function standingOf(
  { risk, floor }: Assessment,
  { schema, annotations, scriptsHash }: Tool,
): Standing | undefined {
  const definition = [schema, annotations, ...(scriptsHash ? [scriptsHash] : [])];
  return isStricter(risk, floor)
    ? { base: risk, floor, toolHash: sha256(canonicalJson(definition)) }
    : undefined;
}

/**
 * Trust holds only while the skill's text, the tool's definition and scripts, and the base risk and floor are unchanged.
 */
export function stillHolds(row: TrustRow, skillHash: string, { base, floor, toolHash }: Standing): boolean {
  return row.skillHash === skillHash && row.toolHash === toolHash && row.base === base && row.floor === floor;
}

export function levelBelow({ level, floor }: Pick<TrustRow, "level" | "floor">): Risk | undefined {
  return isStricter(level, floor) ? RISKS[RISKS.indexOf(level) - 1] : undefined;
}

/** When the risk drops a level, unless trust is reset first. Undefined until there are enough approvals. */
export function earnedAt(row: TrustRow): number | undefined {
  return row.approvals >= TRUST.approvals && levelBelow(row) ? row.since + TRUST.afterMs : undefined;
}

export function lowestOf(rows: TrustRow[], base: Risk): Risk {
  return rows.reduce((lowest, { level }) => (isStricter(lowest, level) ? level : lowest), base);
}

/**
 * Lowers a call's risk by earned trust. `isTainted` means that the model has read text that anyone could have
 * written. Trust then cannot lower the risk below medium, so the call still asks.
 */
export function withTrust(assessment: Assessment, rows: TrustRow[], isTainted: boolean): Assessment {
  const risk = lowestOf(rows, assessment.risk);
  if (risk === assessment.risk) return assessment;
  if (risk === "low" && isTainted) return { ...assessment, risk: "medium", riskSource: "tainted" };
  return { ...assessment, risk, riskSource: "trust" };
}
