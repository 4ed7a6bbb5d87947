// What is said of a call that several people have to approve.
import { count } from "../../lib/text.ts";

const WAYS_IN = { chat: "in chat", page: "on the page", api: "through the API" };

const allOf = (people: string): string => people.replace(/, (?!.*, )/, " and ");

export const approvalsPhrases = {
  allOf,
  afterEditBy: (allowed: string, person: string) => `${allowed}, as edited by ${person}`,
  approvalGiven: (person: string, via: keyof typeof WAYS_IN) => `${person} (${WAYS_IN[via]})`,
  approvalByEdit: (person: string, via: keyof typeof WAYS_IN) => `${person} (edited it, ${WAYS_IN[via]})`,
  approvedSoFar: (people: string) => `Approved by ${people}.`,
  needsApprovals: (amount: number, people: string) => `Needs ${amount} of these to approve: ${people}.`,
  needsApprovalsOfAll: (people: string) => `Needs the approval of ${allOf(people)}.`,
  stillNeedsApprovals: (amount: number, people: string) => `Still needs ${amount} of: ${people}.`,
  stillNeedsAll: (people: string) => `Still needs ${allOf(people)}.`,
  quorumOutOfReach: (amount: number, people: string) =>
    `It cannot run: its rule asks for ${count(amount, "more approval")}, and ${people ? `only ${people} can` : "nobody is left who can"} give one.`,
  nameMoreApprovers: () => "In intray.yaml, name more approvers for the rule.",
  approvalCounted: () => "Your approval is counted. Nothing has run yet.",
  approvalsCounted: (amount: number) =>
    `${count(amount, "call")} will run only once others have approved too.`,
  approvedAlready: () => "Your approval has been counted already.",
  editGoesToOthers: () => "The others are asked about the new values.",
  editedByApprover: (person: string, names: string) =>
    `${person} changed ${names}. These are the new values, and any earlier approval no longer counts.`,
  waitsForApprovers: (id: string) => `Its call ${id} waits for approval, and nobody can stand in.`,
  noLongerYours: () => "This is no longer yours to decide.",
  expiredHalfApproved: (people: string) =>
    `Expired: only ${allOf(people)} approved in time, so this call was not made.`,
  tooFewApproved: (tool: string) => `Too few people approved ${tool} in time, so it was not made.`,
  cutOffAndAskedAgain: () =>
    "The call was cut off, and may have taken effect. Making it again needs a new approval.",
  moreApprovalsNeeded: () => "The rules now ask for more approvals than this call had.",
  rerunNeedsApprovals: (person: string) =>
    `This call was cut off, and may have taken effect. ${person} wants it made again.`,
};
