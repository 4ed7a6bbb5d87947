// Showing where each tool stands, taking trust back, and granting it by hand.

import { allTrust, EVERYONE, lowerByHand, resetTrust } from "../inbox/trust.ts";
import type { TrustLine } from "../inbox/trust-line.ts";
import { sha256 } from "../lib/hash.ts";
import { assess, isStricter } from "../policy/risk.ts";
import { lowestOf, standingOf, stillHolds } from "../policy/trust.ts";
import type { Actor } from "../runs/audit.ts";
import type { Risk, TrustRow } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf, requireAdmin } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";

/** Each tool of each ready skill, as it is for a call that no rule about arguments matches. */
function toolsInUse({ catalogue, config }: OperationDeps) {
  return catalogue.list().flatMap(({ skill, readiness }) => {
    if (!skill || !("tools" in readiness)) return [];
    const skillHash = sha256(skill.text);
    return readiness.tools.map((tool) => {
      const assessed = assess(skill, tool, config().rules);
      // A risk that a rule sets cannot be lowered by hand: the operator changes the rule.
      const byHand = assessed.rule ? undefined : standingOf(assessed, tool);
      return {
        skill: skill.id,
        skillHash,
        tool: tool.ref,
        assessed,
        byHand,
        standing: standingOf(assessed, tool),
      };
    });
  });
}

/** An admin is shown everyone's trust, and anyone else their own and what is shared. */
export async function listTrust(deps: OperationDeps, actor: Actor): Promise<TrustLine[]> {
  const viewer = personOf(deps, actor);
  const rules = deps.config().rules.map(({ text }) => text);
  const rows = (await allTrust(deps.store.db)).filter(
    ({ owner }) => viewer.admin || owner === viewer.id || owner === EVERYONE,
  );
  const shown = toolsInUse(deps).filter(
    ({ skill }) =>
      viewer.admin ||
      deps.catalogue.isFor({ owner: viewer.id }, skill) ||
      rows.some((row) => row.owner === viewer.id && row.skill === skill),
  );
  return shown.flatMap(({ skill, skillHash, tool, assessed, byHand, standing }) => {
    const usualRule = assessed.rule?.text ?? "";
    const current = rows.filter((row) => {
      if (row.skill !== skill || row.tool !== tool || row.skillHash !== skillHash) return false;
      return row.rule === usualRule
        ? standing && stillHolds(row, skillHash, standing)
        : rules.includes(row.rule);
    });
    const shared = current.find(({ owner }) => owner === EVERYONE);
    const lineOf = (record: TrustRow | undefined): TrustLine => {
      const { base, floor } = record ?? { base: assessed.risk, floor: assessed.floor };
      const applying = current.filter((row) => row === record || (row === shared && !record?.rule));
      const risk = lowestOf(applying, base);
      const setBy = record?.level === risk ? record : shared;
      const isAtFloor = !isStricter(risk, floor);
      return {
        skill,
        tool,
        risk,
        base,
        loweredBy: setBy?.loweredBy ?? null,
        isAtFloor,
        record,
        riskSource: record?.rule ? "rule" : assessed.riskSource,
        canUndo: !!record && record.level !== record.base && (viewer.admin || record.owner === viewer.id),
        canLower: viewer.admin && !!byHand && !isAtFloor && !record?.owner,
      };
    };
    const isListed = assessed.risk !== "low" && !assessed.rule?.deny && assessed.riskSource !== "question";
    return [...(isListed ? [lineOf(shared)] : []), ...current.filter((row) => row !== shared).map(lineOf)];
  });
}

/** Puts a tool back at the risk that it has without trust. Returns the trust that it took back. */
export function undoTrust(deps: OperationDeps, actor: Actor, id: string): Promise<TrustRow> {
  return deps.store.write(async (tx) => {
    const row = (await allTrust(tx.db)).find((each) => each.id === id);
    if (!row) throw new Refusal("closed", phrase("trustGone"));
    if (row.owner !== actor.person) requireAdmin(deps, actor);
    await resetTrust(tx, row, phrase("trustUndone"), actor.person);
    return row;
  });
}

/**
 * Lowers a tool's risk in a skill by one level, for everyone, and returns the new level. It is refused unless the
 * risk is still `from`, so a repeated request lowers it only once.
 */
export async function lowerTrust(
  deps: OperationDeps,
  actor: Actor,
  { skill, tool, from }: { skill: string; tool: string; from: Risk },
): Promise<Risk> {
  requireAdmin(deps, actor);
  const isThisTool = (other: { skill: string; tool: string }): boolean =>
    other.skill === skill && other.tool === tool;
  const lines = (await listTrust(deps, actor)).filter(isThisTool);
  const { skillHash, byHand } = toolsInUse(deps).find(isThisTool) ?? {};
  if (skillHash && byHand && lines.some(({ canLower, risk }) => canLower && risk === from)) {
    const level = await deps.store.write((tx) =>
      lowerByHand(tx, { skill, skillHash, tool }, byHand, from, actor.person),
    );
    if (level) return level;
  }
  throw new Refusal("closed", phrase("trustMoved"));
}
