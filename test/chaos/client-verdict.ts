// The promises to clients. That their effects are approved, unaltered and made once is in verdict.ts, with the rest.
import { effectKey } from "./shop.ts";
import { closingWords } from "./skills.ts";

export const CLIENT_CHECKS = [errandsKept, clientRunsExplained, cutOffsAskedAbout];

function* errandsKept({ errands, clientRuns, letters, ownEffects, effects, actions }) {
  const calls = [...clientRuns.values()].flatMap((run) => run.calls);
  for (const errand of errands.values()) {
    const { name, key, way, fault, askIds, letterIds, result } = errand;
    if (fault) yield `errand failed: ${name}, by ${way}, ${fault}`;
    const count = calls.filter(({ tool, args }) => effectKey(tool, args) === key).length;
    if (count === 0) yield `ask lost: ${name}, by ${way}, is in no run`;
    if (count > 1 || askIds?.size > 1) yield `ask doubled: ${name}, by ${way}, is ${count} calls`;
    if (ownEffects.get(key)?.length > 1) yield `approval claimed twice: ${name}`;
    if (key.startsWith("refund") && !errand.withdrewAt && !actions.some((action) => action.key === key))
      yield `Action lost: nobody was asked about ${name}`;
    if (errand.reportedAt && !isReported(errand, calls, actions)) yield `outcome lost: ${name}`;
    const isResultOf = ({ args }) => result.includes(args.amount ? `Refunded ${args.amount} on` : "Labelled");
    if (result && !effects.get(key)?.some(isResultOf)) yield `result invented: ${name} was told "${result}"`;

    if (!letterIds) continue;
    const kept = letters.filter(({ headline }) => headline.includes(closingWords(name)));
    if (!kept.some(({ id }) => letterIds.has(id))) yield `letter lost: that of ${name} was accepted`;
    if (kept.length > 1 || letterIds.size > 1) yield `letter doubled: ${name} has ${kept.length}`;
  }
}

/** The ledger has it, unless a person had answered for the call by then. */
function isReported({ key }, calls, actions) {
  return (
    calls.some(({ tool, args, state }) => effectKey(tool, args) === key && state === "done") ||
    actions.some((action) => action.key === key && action.kind === "unknown" && action.final?.decision)
  );
}

function* clientRunsExplained({ clientRuns, effects, actions }) {
  for (const { id, status, reason, endedAt, calls, letterId, errand } of clientRuns.values()) {
    if (!errand && status !== "silent") yield `run invented: no client started ${id}`;
    const wasAnswered = (decision) =>
      actions.some(({ runId, final }) => runId === id && final?.decision === decision);
    const isExplained = { done: true, silent: true, cancelled: wasAnswered("stop") }[status];
    const hasFailed = status === "failed" && (wasAnswered("not-happened") || /server/i.test(reason));
    if (endedAt && !isExplained && !hasFailed) yield `run lost: ${id} ended as ${status} (${reason})`;
    if (endedAt && !letterId && calls.some(({ tool, args }) => effects.has(effectKey(tool, args))))
      yield `letter lost: ${id} changed something, and is ${status}`;
  }
}

function* cutOffsAskedAbout({ errands, effects, actions }) {
  for (const { key, askIds, isClaimed, reportedAt } of errands.values()) {
    // A claim may have been given out though its answer never arrived.
    const cutOff = askIds
      ? Number(!!isClaimed && !reportedAt)
      : (effects.get(key) ?? []).filter(({ isAnswered }) => !isAnswered).length;
    const asked = actions.filter((action) => action.key === key && action.kind === "unknown").length;
    if (asked < cutOff)
      yield `cut-off call unasked: ${key} was cut off ${cutOff} times, with ${asked} Actions`;
  }
}

/** The earliest that this Action can have closed with no decision: by its client's withdrawal, or by a late outcome. */
export function closedByClientAt({ kind, key, args }, { errands, effects }) {
  const errand = errands.get(args.order ?? args.name);
  if (kind !== "unknown") return errand?.withdrewAt;
  // A replica that was taken for dead may yet record what the server answered.
  if (errand?.way.startsWith("gateway")) return effects.get(key)?.find(({ isAnswered }) => isAnswered)?.at;
  return errand?.reportedAt;
}
