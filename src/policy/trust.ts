// The trust ladder: a tool that is always approved as proposed comes to ask less.
import { DAY } from "../lib/clock.ts";
import { sha256 } from "../lib/hash.ts";
import { canonicalJson } from "../lib/json.ts";
import type { Risk, Standing, TrustRow } from "../store/tables/index.ts";
import type { Tool } from "../tools/tool.ts";
import { type Assessment, isStricter, RISKS } from "./risk.ts";

export const TRUST = { approvals: 5, afterMs: 14 * DAY };

/** Undefined where trust could change nothing. */
export function standingOf({ risk, floor }: Assessment, { schema, annotations }: Tool): Standing | undefined {
  return isStricter(risk, floor)
    ? { base: risk, floor, toolHash: sha256(canonicalJson([schema, annotations])) }
    : undefined;
}

/** Trust is in one text of a skill, and one shape of a tool. */
export function stillHolds(row: TrustRow, skillHash: string, { base, floor, toolHash }: Standing): boolean {
  return row.skillHash === skillHash && row.toolHash === toolHash && row.base === base && row.floor === floor;
}

export function levelBelow({ level, floor }: Pick<TrustRow, "level" | "floor">): Risk | undefined {
  return isStricter(level, floor) ? RISKS[RISKS.indexOf(level) - 1] : undefined;
}

/** When it drops a level, if nothing goes against it. Undefined until it has enough approvals. */
export function earnedAt(row: TrustRow): number | undefined {
  return row.approvals >= TRUST.approvals && levelBelow(row) ? row.since + TRUST.afterMs : undefined;
}

export function lowestOf(rows: TrustRow[], base: Risk): Risk {
  return rows.reduce((lowest, { level }) => (isStricter(lowest, level) ? level : lowest), base);
}

/** `isTainted`: the model has read what anybody could have written, and so has to ask whatever it has earned. */
export function withTrust(assessment: Assessment, rows: TrustRow[], isTainted: boolean): Assessment {
  const risk = lowestOf(rows, assessment.risk);
  if (risk === assessment.risk) return assessment;
  if (risk === "low" && isTainted) return { ...assessment, risk: "medium", riskSource: "tainted" };
  return { ...assessment, risk, riskSource: "trust" };
}
