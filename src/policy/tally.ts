// Counts what became of a run's calls, for the headline of a run that left work undone. Pure.

import type { CallRow, CallState } from "../store/tables/index.ts";
import type { CountedFate } from "../words/en/held-up.ts";
import { listOfPeople } from "../words/people-list.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { wasWithdrawn } from "./turn-order.ts";

/** `expiredWith` are the people who had it when its Action expired. */
export type TalliedCall = CallRow & { expiredWith?: string[] | undefined };

type Fate = CountedFate | "expired" | "withdrawn";

/** The order in which they are told. */
const FATES: Fate[] = [
  "done",
  "failed",
  "cut-off",
  "under-way",
  "rejected",
  "refused",
  "withdrawn",
  "expired",
  "unmade",
];

const FATE_OF: Record<CallState, Fate | undefined> = {
  done: "done",
  happened: "done",
  failed: "failed",
  unknown: "cut-off",
  started: "under-way",
  rejected: "rejected",
  refused: "refused",
  // A delegate that is still stopping has not settled these yet, but it will make none of them.
  proposed: "unmade",
  asking: "unmade",
  cleared: "unmade",
  answered: "unmade",
  unmade: "unmade",
  invalid: undefined,
  shadowed: undefined,
};

/**
 * Such as "27 done, 1 expired waiting for lee, 2 not made." Undefined where the run's own words or reason cannot
 * mislead: it lost no call to expiry or withdrawal, and either ran to its end or had done nothing.
 */
export function tallyOf(calls: TalliedCall[], owner: string, wasCutShort: boolean): Phrase | undefined {
  const counted = calls.filter((call, at) => counts(call, calls.slice(at + 1)));
  const hasDoneSomething = counted.some(tookEffect);
  const isWorthTelling = (call: TalliedCall): boolean =>
    wasWithdrawn(call) || !!call.expiredWith?.some((person) => hasDoneSomething || person !== owner);
  if (!(wasCutShort && hasDoneSomething) && !counted.some(isWorthTelling)) return undefined;

  const [first = "", ...others] = FATES.flatMap((fate) => {
    const alike = counted.filter((call) => fateOf(call) === fate);
    return alike.length > 0 ? [countOf(fate, alike)] : [];
  });
  return phrase(
    "tally",
    others.reduce((all, next) => phrase("countsJoined", all, next), first),
  );
}

export function tookEffect({ effect, delegate, state }: CallRow): boolean {
  return effect === 1 && !delegate && FATE_OF[state] === "done";
}

/** Reads are left out. So is a call that was handed back and proposed again, which would count twice. */
function counts(call: TalliedCall, later: TalliedCall[]): boolean {
  if (call.expiredWith || wasWithdrawn(call)) return true;
  if (!call.effect || call.delegate) return false;
  const isSame = ({ tool, proposedArgs }: CallRow) =>
    tool === call.tool && proposedArgs === call.proposedArgs;
  return !(call.state === "unmade" && later.some(isSame));
}

function fateOf(call: TalliedCall): Fate | undefined {
  if (call.expiredWith) return "expired";
  // A call that its client took back has no person to name.
  return wasWithdrawn(call) && call.decidedBy ? "withdrawn" : FATE_OF[call.state];
}

function countOf(fate: Fate, calls: TalliedCall[]): Phrase {
  if (fate === "expired")
    return phrase(
      "callsExpired",
      calls.length,
      listOfPeople(calls.flatMap(({ expiredWith }) => expiredWith ?? [])),
    );
  if (fate === "withdrawn")
    return phrase(
      "callsWithdrawn",
      calls.length,
      listOfPeople(calls.flatMap(({ decidedBy }) => decidedBy ?? [])),
    );
  return phrase("callsThatAre", calls.length, fate);
}
