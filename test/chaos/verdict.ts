// The promises, held against the evidence. What Intray says of itself only ever narrows what is allowed.
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../src/lib/collections.ts";
import { CLIENT_CHECKS, closedByClientAt } from "./client-verdict.ts";
import { effectKey } from "./shop.ts";
import { refundsOf } from "./skills.ts";

/** A post whose reply was lost counts as told from when it left, which is before it arrived. */
const POST_MS = 10_000;
/** How a list and a digest speak of the Actions that they have no row for. */
const COUNTS_OTHERS = /more waiting|Actions wait.*And \d+ more/;

export function violationsIn(evidence) {
  const checks = [
    runsKept,
    lettersKept,
    actionsKept,
    pressesKept,
    effectsOnce,
    effectsApproved,
    effectsMade,
    ...CLIENT_CHECKS,
    theRest,
  ];
  return checks.flatMap((check) => [...check(evidence)]);
}

const indexBy = (items, keyOf) => new Map(groupBy(items, keyOf).map((same) => [keyOf(same[0]), same]));

/** The attempts that may be the one that decided it. */
function winners({ attempts, final }) {
  const won = attempts.filter(({ outcome }) => outcome === "won");
  return (won.length > 0 ? won : attempts).filter(
    ({ outcome, type, person }) =>
      outcome !== "lost" && type === final?.decision && person === final.decidedBy,
  );
}

const stoppedRuns = (actions) =>
  new Set(actions.filter((action) => winners(action)[0]?.type === "stop").map(({ runId }) => runId));

function* runsKept({ orders, runs, skillRuns, shown, actions }) {
  const runsOf = indexBy([...runs.values()], ({ order }) => order?.name);
  for (const { name, isAccepted, runId, way } of orders) {
    const own = runsOf.get(name) ?? [];
    if (own.length > 1) yield `run doubled: ${name}, by ${way}, has ${own.length} runs`;
    if ((isAccepted && own.length === 0) || (runId && !runs.has(runId)))
      yield `run lost: ${name} was accepted by ${way}`;
  }
  for (const [{ id }, text] of shown)
    for (const [, runId] of text.matchAll(/\bRun (\w+)(?: will answer|, started by)/g))
      if (!runs.has(runId)) yield `run lost: ${id} was shown ${runId}`;

  const stopped = stoppedRuns(actions);
  for (const { id, order, status, endedAt, reason } of skillRuns.values()) {
    if (!order) yield `run invented: nobody started ${id}`;
    // A run of steps fails if its server dies under a read.
    const isExplained = { done: true, cancelled: stopped.has(id), failed: /server/i.test(reason) }[status];
    if (endedAt && !isExplained) yield `run lost: ${id} ended as ${status} (${reason})`;
  }
}

function* lettersKept({ runs, letters }) {
  const lettersOf = indexBy(letters, ({ runId }) => runId);
  for (const { id, status } of runs.values()) {
    const count = lettersOf.get(id)?.length ?? 0;
    if (count === 0 && ["done", "failed"].includes(status))
      yield `letter lost: ${id} is ${status}, with none`;
    if (count > 1) yield `letter doubled: ${id} has ${count}`;
  }
}

function* actionsKept(evidence) {
  const { actions, versions, wrongClock } = evidence;
  const stopped = stoppedRuns(actions);
  for (const action of actions) {
    const { id, runId, final, attempts } = action;
    const won = attempts.filter(({ outcome }) => outcome === "won");
    if (won.length > 1) yield `Action decided twice: ${id} took ${won.map(({ type }) => type).join(" and ")}`;
    if (!final) yield `Action lost: ${id} is gone`;
    else if (final.decision || won.length > 0) {
      if (winners(action).length === 0)
        yield `decision changed: ${id} shows ${final.decision} by ${final.decidedBy}, after ${JSON.stringify(attempts)}`;
    } else if (!stopped.has(runId) && !(final.status === "withdrawn" && closedByClientAt(action, evidence)))
      yield `Action lost: ${id} is ${final.status}, and nobody decided it: ${JSON.stringify(final)}`;

    // As the platform took it: a form may cover a card afterwards.
    const [from, until] = wrongClock.overlaps(action.seenAt - POST_MS, action.attempts.at(-1)?.at ?? Infinity)
      ? [0, Infinity]
      : [Date.parse(final?.createdAt), Date.parse(final?.toldAt) + POST_MS];
    // A row without a box has no id, and goes by the order that it names.
    const order = final?.args.order ?? final?.args.name;
    const names = (source) => source.includes(id) || (order && source.includes(order));
    const tells = ({ at, source }) =>
      at >= from && (names(source) || (at <= until && COUNTS_OTHERS.test(source)));
    // To any of them: it may have been decided before the deciders saw it in each approver's inbox.
    if (final?.toldAt && ![...versions.values()].some((shown) => shown.some(tells)))
      yield `Action lost: ${id} counts as told, and is on no card`;
  }
}

/** By the time that a press is acknowledged, it, an earlier decision or its client has closed the Action. */
function* pressesKept(evidence) {
  for (const action of evidence.actions) {
    const closedFrom = action.final?.decision
      ? Math.min(...winners(action).map(({ at }) => at))
      : closedByClientAt(action, evidence);
    if (action.attempts.some(({ acknowledgedAt }) => acknowledgedAt < closedFrom))
      yield `press lost: ${action.id} was closed only later, after ${JSON.stringify(action.attempts)}`;
  }
}

function* effectsOnce({ effects, actions }) {
  const actionsOf = indexBy(actions, ({ key }) => key);
  for (const [key, arrivals] of effects) {
    const reruns = (actionsOf.get(key) ?? []).flatMap(
      (action) => winners(action).find(({ type }) => type === "rerun") ?? [],
    );
    // Each arrival after the first needs a rerun of its own, said before it.
    if (arrivals.some(({ at }, index) => reruns.filter((rerun) => rerun.at <= at).length < index))
      yield `effect repeated: ${key} arrived ${arrivals.length} times, with ${reruns.length} reruns`;
  }
}

function* effectsApproved({ effects, actions, orders, errands }) {
  const actionsOf = indexBy(actions, ({ key }) => key);
  const proposed = new Map(
    [...orders, ...errands.values()].flatMap(refundsOf).map((args) => [effectKey("refund", args), args]),
  );
  for (const [key, arrivals] of effects) {
    for (const { args, at } of arrivals.filter(({ name }) => name === "refund")) {
      const leave = (actionsOf.get(key) ?? [])
        .flatMap(winners)
        .filter((attempt) => ["approve", "edit"].includes(attempt.type) && attempt.at <= at)
        .map((attempt) => attempt.args ?? proposed.get(key));
      const isSame = (other) => isDeepStrictEqual(other, args);
      if (leave.length === 0) yield `effect unapproved: ${key}`;
      else if (!leave.some(isSame) || !isSame(arrivals[0].args))
        yield `effect altered: ${key} ran as ${JSON.stringify(args)}, with leave for ${JSON.stringify(leave)}`;
    }
  }
}

function* effectsMade({ effects, actions, runs, errands }) {
  const stopped = stoppedRuns(actions);
  const asked = new Set(actions.map(({ key }) => key));
  for (const action of actions) {
    const isWanted = ["approve", "edit", "rerun"].includes(winners(action)[0]?.type);
    const hasCompleted = runs.get(action.runId)?.endedAt && !stopped.has(action.runId);
    // Its client took it back, or never heard that it had won the claim, which cutOffsAskedAbout follows up.
    const { withdrewAt, isClaimed } = errands.get(action.args.order) ?? {};
    if (isWanted && hasCompleted && !withdrewAt && !isClaimed && !effects.has(action.key))
      yield `effect lost: ${action.key} had leave, and never arrived`;
  }
  for (const { id, order, status, calls } of runs.values()) {
    for (const { tool, args, effect, state } of calls)
      if (effect && state === "done" && !effects.has(effectKey(tool, args)))
        yield `effect lost: ${id} claims ${effectKey(tool, args)}, which never arrived`;
    for (const args of order && status === "done" ? refundsOf(order) : [])
      if (!asked.has(effectKey("refund", args))) yield `Action lost: nobody was asked about ${args.order}`;
  }
}

function* theRest({ digests, audit, crashes, wrongClock }) {
  for (const [{ id, digestAt, digestsAtClockChanges }, titles] of digests) {
    // Each change of the clock may bring a digest's time round again.
    const isSecond = (_, index) =>
      index > 0 && titles[index - 1] === titles[index] && !digestsAtClockChanges.includes(index);
    if (titles.some(isSecond)) yield `digest doubled: ${id} got ${titles.join(" and ")}`;
    if (titles.length > 0 && digestAt > Date.now() && !wrongClock.overlaps(0, Infinity))
      yield `digest early: ${id} got one before its time`;
  }
  if (audit.code !== 0 || !audit.json().intact) yield `audit broken: ${audit.stdout}${audit.stderr}`;
  for (const crash of crashes) yield `crash: ${crash}`;
}
