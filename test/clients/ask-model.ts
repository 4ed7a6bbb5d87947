// What an ask may be, given only what its client and people did. It knows nothing of the ledger.
import { expect } from "vitest";
import { HOUR } from "../../src/lib/clock.ts";

export const EXPIRE_MS = 2 * HOUR;
export const OUTCOME_MS = HOUR;

/** `pay` always asks. `label` changes something unasked, and `look` only reads. */
export const TOOLS = ["pay", "label", "look"];
export const SETTINGS = {
  interruptOn: { "client:label": false, "client:look": false },
  expireAfter: "2h",
  outcomeWithin: "1h",
  perMinute: 100_000,
};

const isLarge = ({ args }) => args.amount > 100;
const unless = (asks, people) => (ask) => (asks(ask) ? people : []);
const isPay = ({ tool }) => tool === "pay";

/** Each set of rules, with whose yes it needs for a call. */
export const POLICIES = {
  none: { rules: [], needs: unless(isPay, ["lead"]) },
  ops: { rules: [{ tool: "client:pay", approvers: ["ops"] }], needs: unless(isPay, ["ops"]) },
  strict: { rules: [{ tool: "client:*", risk: "high" }], needs: () => ["lead"] },
  two: {
    rules: [{ tool: "client:pay", args: { amount: { gt: 100 } }, approvers: ["lead", "ops"], approvals: 2 }],
    needs: (ask) => unless(isPay, isLarge(ask) ? ["lead", "ops"] : ["lead"])(ask),
  },
  deny: {
    rules: [{ tool: "client:*", args: { amount: { gt: 100 } }, deny: "Too much." }],
    needs: unless(isPay, ["lead"]),
    denies: isLarge,
  },
};

export function newAsk(request, now) {
  return {
    ...request,
    request,
    askedAt: now,
    /** Who has said yes to the arguments as they now stand. */
    yeses: new Set(),
    /** The statuses that something has given it cause to end in. */
    mayEndAs: new Set(),
    status: "pending",
    /** `{ attempt, at }`, from the one claim that won. */
    claim: undefined,
    /** `{ ok, text }`, from the first that was accepted. */
    outcome: undefined,
  };
}

export function noteDecision(ask, person, { type, args }, { policy }) {
  if (type === "reject") ask.mustEndAs = "rejected";
  if (type === "happened" || type === "not-happened") ask.answer = type;
  if (type === "edit" && args.amount !== ask.args.amount) Object.assign(ask, { args, yeses: new Set() });
  if (type === "approve" || type === "edit") ask.yeses.add(person);
  // An approver's edit may bring the call under a rule's threshold. It then needs one yes, and has had theirs.
  if (type === "edit" && policy === "two" && !isLarge(ask)) ask.yeses.add("lead");
}

export const isOver = ({ status }) => status !== "pending" && status !== "approved";
export const onlyReads = (ask) => ask.tool === "look" && ask.yeses.size === 0;

export function mayRun(ask, { policy, isPaused }) {
  const { needs, denies } = POLICIES[policy];
  if (ask.mustEndAs || isOver(ask) || denies?.(ask) || (isPaused && !onlyReads(ask))) return false;
  return needs(ask).every((person) => ask.yeses.has(person));
}

/** Holds how the ask reads now, and the Actions that wait about it, against its past. */
export function checkStanding(ask, view, actions, { now, isPaused, policy }) {
  if (POLICIES[policy].denies?.(ask)) ask.mayEndAs.add("rejected");
  if (now >= ask.askedAt + EXPIRE_MS) ask.mayEndAs.add("expired");
  expect(view.args, "its arguments").toEqual(ask.args);
  const kinds = actions.map(({ kind }) => kind);

  if (ask.claim && !onlyReads(ask)) {
    expect(view, "a claim stands").toMatchObject({ status: "approved", claimed: true });
    const isOwed = !ask.outcome && !ask.answer && (ask.wasCancelled || now >= ask.claim.at + OUTCOME_MS);
    expect(kinds, "a claim with no outcome, and only that, is asked about").toEqual(
      isOwed ? ["unknown"] : [],
    );
  } else if (ask.claim) {
    expect(view, "a claim stands").toMatchObject({ status: "approved", claimed: true });
    expect(kinds, "nobody is asked about a read").toEqual([]);
  } else {
    expect(view.claimed, "claimed by nobody").toBe(false);
    const final = isOver(ask) ? ask.status : ask.mustEndAs;
    if (final) expect(view.status, "an ending stands").toBe(final);
    else if (isOver(view)) expect([...ask.mayEndAs], "an ending has a cause").toContain(view.status);
    if (view.status !== "pending") expect(kinds, "no card is left open").toEqual([]);
    else if (!isPaused) expect(kinds, "a person is asked, once").toEqual(["approval"]);
    for (const { args } of actions) expect(args, "what the card shows").toEqual(ask.args);
    // An approval that was given under other rules is judged again at the claim.
    if (view.status === "approved" && ask.policy === policy)
      expect(mayRun(ask, { policy, isPaused }), "it reads as approved only if it is").toBe(true);
  }
  ask.status = view.status;
}

/** Why a run with this ask in it may not end in silence, if it may not. */
export function newsOf(ask) {
  if (ask.claim && !onlyReads(ask) && !(ask.wasCancelled && ask.answer === "not-happened")) return "changed";
  // Whoever cancels a run has it before them.
  if (ask.wasCancelled) return undefined;
  return ask.status === "expired" && ask.wasAsked ? "lapsed" : undefined;
}
