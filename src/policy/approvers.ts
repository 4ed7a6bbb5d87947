// Who has to approve a call, by the rules that name approvers. Pure.
//
// Most such rules only say who decides in the owner's place, and a deputy may stand in for them. A rule with `approvals`
// sets a quorum: that many of the people whom it names, and nobody else.

import { type Config, findPerson } from "../config/config.ts";
import type { Approval, Quorum } from "../store/tables/index.ts";
import { applyRules, type Ruling, type Subject } from "./rules.ts";

/** The people who decide instead of the owner, or none if no rule names any. */
export function approversIn(ruling: Ruling, owner: string): string[] {
  const quorums = quorumsIn(ruling, owner);
  return quorums.length > 0 ? peopleIn(quorums) : inPlaceOfOwner(ruling, owner);
}

/**
 * When several rules might apply, prefer the people that all of them name. If there are none, use the sure rule's
 * people, or else anyone named, leaving out the owner.
 */
function inPlaceOfOwner({ naming }: Ruling, owner: string): string[] {
  const named = [...new Set(naming.flatMap(({ approvers }) => approvers))];
  const byAll = named.filter((id) => naming.every(({ approvers }) => approvers.includes(id)));
  const bySure = naming.find(({ isSure }) => isSure)?.approvers ?? [];
  return (
    [byAll, ...[bySure, named].map((ids) => ids.filter((id) => id !== owner))].find(
      (ids) => ids.length > 0,
    ) ?? []
  );
}

/** Every one has to be met. Empty where one decision is enough. */
function quorumsIn(ruling: Ruling, owner: string): Quorum[] {
  const quorums = ruling.withQuorum.map(({ approvers = [], approvals = 1, selfApproval }) => ({
    count: approvals,
    among: approvers.filter((id) => selfApproval !== false || id !== owner),
  }));
  // A quorum adds to what another rule asks for, and never replaces it.
  const others = quorums.length > 0 ? inPlaceOfOwner(ruling, owner) : [];
  return others.length > 0 ? [...quorums, { count: 1, among: others }] : quorums;
}

/** As `quorumsIn`, less those who have left. Nobody takes their place, so a quorum may be out of reach. */
export function quorumsFor(config: Config, call: Subject, owner: string): Quorum[] {
  return quorumsIn(applyRules(config.rules, call), owner).map(({ count, among }) => ({
    count,
    among: among.filter((id) => findPerson(config, id)),
  }));
}

/** What is left of the quorums after these approvals. Empty once all are met. */
export function stillNeeded(quorums: Quorum[], given: Approval[]): Quorum[] {
  return quorums.flatMap(({ count, among }) => {
    const others = among.filter((id) => !given.some(({ person }) => person === id));
    const left = count - (among.length - others.length);
    return left > 0 ? { count: left, among: others } : [];
  });
}

/**
 * What a waiting Action asks for. If a change to the rules has left it with enough approvals, it needs one more press,
 * since they were given in the belief that someone else would look too.
 */
export function needsOfWaiting(quorums: Quorum[], given: Approval[]): Quorum[] {
  const left = stillNeeded(quorums, given);
  return left.length > 0 || quorums.length === 0 ? left : [{ count: 1, among: peopleIn(quorums) }];
}

/** Leaves out the approval of anyone who has left, or whom the rules no longer name. */
export function approvalsThatCount(quorums: Quorum[], given: Approval[]): Approval[] {
  return given.filter(({ person }) => peopleIn(quorums).includes(person));
}

export function peopleIn(quorums: Quorum[]): string[] {
  return [...new Set(quorums.flatMap(({ among }) => among))];
}

export function isOutOfReach({ count, among }: Quorum): boolean {
  return among.length < count;
}
