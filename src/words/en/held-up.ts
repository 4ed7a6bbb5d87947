// What is said of a call that waits for someone other than its run's owner, and of a run that left work undone.
import { count } from "../../lib/text.ts";

const FATES = {
  done: "done",
  failed: "failed",
  "cut-off": "cut off",
  "under-way": "still under way",
  rejected: "rejected",
  refused: "refused by a rule",
  unmade: "not made",
};

export type CountedFate = keyof typeof FATES;

const subject = (person: string): string => (person === "you" ? "You" : person);

export const heldUpPhrases = {
  nextPerson: (list: string, person: string) => `${list}, ${person}`,
  lastPerson: (list: string, person: string) => `${list} and ${person}`,

  // A run's tally.
  callsThatAre: (amount: number, fate: CountedFate) => `${amount} ${FATES[fate]}`,
  callsExpired: (amount: number, people: string) => `${amount} expired waiting for ${people}`,
  callsWithdrawn: (amount: number, people: string) => `${amount} withdrawn by ${people}`,
  countsJoined: (first: string, second: string) => `${first}, ${second}`,
  tally: (counts: string) => `${counts}.`,
  stoppedAtExpiry: () => "The run stopped there, because nobody decided in time.",

  // Who holds a call up.
  waitingForOthers: () => "Waiting for others",
  callsHeldUp: (amount: number) => `${count(amount, "call")} waiting for others`,
  callWaitsFor: (call: string, people: string) => `${call} waits for ${people}`,
  moreHeldUp: (amount: number) => `And ${amount} more. Each run's page lists all of its own.`,
  holderSince: (person: string, since: string, state: string) => `With ${person} since ${since}: ${state}`,
  holderTold: (when: string) => `told ${when}`,
  holderUntold: () => "not told yet",
  holderSnoozed: (until: string) => `snoozed until ${until}`,
  holderAway: (until: string) => `away until ${until}`,
  holderUnreachable: () => "cannot be reached",
  holderNudgeWaits: () => "a nudge is on its way",
  holderReminded: (when: string) => `nudged ${when}`,
  lastRunWaitsFor: (people: string) => `Its last run was still waiting for ${people}.`,

  // Nudging.
  nudgeButton: () => "Nudge",
  nudgedBy: (person: string) => `nudged by ${person}`,
  nudgedYou: (person: string) => `${person} is waiting for this, and asks you to decide.`,
  nudgeGoesNow: (person: string) => `${person} is being pinged now.`,
  nudgeGoesInPing: (person: string, when: string) =>
    `${person} will be pinged at about ${when}, as their quiet hours and ping budget allow.`,
  nudgeGoesInDigest: (person: string, when: string) =>
    `${person} will see it in their digest, at about ${when}.`,
  nudgeAfterSnooze: (person: string, when: string) =>
    `${person} has snoozed it until ${when}, and will be told again after that.`,
  nudgeAfterAbsence: (person: string, when: string) =>
    `${person} is away until ${when}, and gets no ping before then.`,
  nudgeCannotReach: (person: string) => `${person} cannot be reached, so the nudge waits until they can.`,
  nudgedAlready: (person: string, last: string, next: string) =>
    `${person} got a nudge at ${last}, so no other was sent. You can nudge again from ${next}.`,
  nobodyToNudge: () => "There is nobody to nudge: it waits for nobody but the run's owner.",

  // Withdrawing.
  withdrawButton: () => "Withdraw",
  withdrawnBy: (person: string) => `${subject(person)} withdrew this call, so it was not made.`,
  fateWithdrawn: (person: string) => `withdrawn by ${person}`,
  callWithdrawn: (person: string, call: string) =>
    `${subject(person)} withdrew “${call}”, so it went no further.`,
  withdrewCall: (id: string) => `Withdrew ${id}. That call will not be made.`,
  withdrewTheirCall: (person: string, id: string, run: string) =>
    `${person} withdrew the call ${id} of run ${run}.`,
  cannotWithdrawCutOff: () =>
    "This call was sent, and may have taken effect, so it cannot be withdrawn. Someone has to say whether it happened.",
  noCallToWithdraw: () =>
    "This is not about a call, so there is none to withdraw. To end the run, cancel it.",
};
