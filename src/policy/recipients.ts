// Decides who is asked about an Action, and who else may decide it.
//
// 1. Ask the person it was handed to. Failing that, ask the approvers that a rule names, the run's channel,
//    or the owner. Where a rota owns the trigger, whoever is on duty now stands for the owner.
// 2. If none of them can be reached, add a substitute for each.
// 3. For each level of escalation, add the next person along the escalation chain.
// 4. Add as `quiet` the others who may decide it but are not notified.
//
// An Action that needs a quorum goes to the rule's approvers alone, since nobody else's approval would count.

import { type Config, findPerson, findReader, termsOfTrigger } from "../config/config.ts";
import { personInCharge } from "../config/duty.ts";
import type { ActionRow, PersonRow, Quorum, RecipientRow, RunRow } from "../store/tables/index.ts";
import { speaksForOwner } from "../tools/builtin-refs.ts";
import { peopleIn } from "./approvers.ts";

export interface Directory {
  config: Config;
  /** People and channels that messages do not reach. */
  absent: ReadonlyMap<string, PersonRow["absence"]>;
  /** People who have said that they are away, each with their deputy. */
  away: ReadonlyMap<string, string | null>;
}

export interface Asking
  extends Pick<RunRow, "owner" | "channel" | "trigger" | "urgent">,
    Pick<ActionRow, "level" | "handedTo">,
    Partial<Pick<ActionRow, "kind" | "tool">> {
  /** The people that a rule names to decide instead of the owner. */
  approvers: string[];
  /** Who still has to approve. Empty where one decision is enough. */
  needs: Quorum[];
}

export type Recipient = Pick<RecipientRow, "person" | "role" | "quiet" | "level" | "waiting">;

export function isReachable({ config, absent, away }: Directory, id: string): boolean {
  return !absent.has(id) && !away.has(id) && !!findReader(config, id);
}

/** Out of reach, but only for the time being. */
export function willReturn({ config, absent }: Directory, id: string): boolean {
  return absent.get(id) !== "gone" && !!findReader(config, id);
}

/** Who stands in for this person: the first reachable person in their escalation chain, or else an admin. */
export function substituteFor(directory: Directory, id: string, barred: string[] = []): string | undefined {
  return everyoneAfter(directory, id).find(
    (other) => !barred.includes(other) && isReachable(directory, other),
  );
}

/** The person's escalation chain, and then the admins. */
export function everyoneAfter(directory: Directory, id: string): string[] {
  return [...escalationChainAfter(directory, id), ...adminsIn(directory)];
}

/**
 * The owner, and whoever is on duty in their place, if a rule names other approvers. They must not get the
 * decision back as a deputy or by escalation.
 */
export function barredFrom(asking: Asking, config: Config): string[] {
  const { owner, approvers } = asking;
  const owners = approvers.length > 0 ? [owner, personInCharge(config, asking)] : [];
  return owners.filter((id) => !approvers.includes(id));
}

/** Nobody can sign in for another, or agree for them to what is done in their name. */
export function isOwnersAlone({ kind, tool }: Asking): boolean {
  return kind === "login" || speaksForOwner(tool);
}

export function recipientsOf(asking: Asking, directory: Directory): Recipient[] {
  if (isOwnersAlone(asking)) return [{ person: asking.owner, role: "owner", quiet: 0, level: 0, waiting: 1 }];
  return asking.needs.length > 0 ? quorumRecipients(asking, directory) : singleRecipients(asking, directory);
}

/** An approver who is no longer needed stays on quietly, and can still reject the call. */
function quorumRecipients({ approvers, needs, urgent }: Asking, directory: Directory): Recipient[] {
  const needed = peopleIn(needs);
  const enoughAreHere = needs.every(
    ({ count, among }) => among.filter((id) => isReachable(directory, id)).length >= count,
  );
  return approvers
    .filter((id) => findPerson(directory.config, id))
    .map((person) => {
      const waiting = needed.includes(person) ? 1 : 0;
      const isSpared = urgent === 1 && directory.away.has(person) && enoughAreHere;
      return { person, role: "approver", level: 0, waiting, quiet: waiting && !isSpared ? 0 : 1 };
    });
}

function singleRecipients(asking: Asking, directory: Directory): Recipient[] {
  const { approvers, handedTo, channel } = asking;
  const owner = personInCharge(directory.config, asking);
  const as = (role: Recipient["role"], quiet: 0 | 1, people: string[], level = 0): Recipient[] =>
    people.map((person) => ({ person, role, quiet, level, waiting: 1 }));
  const canReach = (id: string): boolean => isReachable(directory, id);
  const barred = barredFrom(asking, directory.config);
  const hasRuleApprovers = approvers.length > 0;

  const rightful = (quiet: 0 | 1) =>
    hasRuleApprovers ? as("approver", quiet, approvers) : as("owner", quiet, [owner]);
  // Nobody takes the place of an approver who has left, or removing them would loosen their rule.
  const isFormerApprover = (id: string): boolean =>
    approvers.includes(id) && !findPerson(directory.config, id);
  if (hasRuleApprovers && approvers.every(isFormerApprover)) return rightful(0);
  const usesChannel =
    channel !== null && (canReach(channel) || (willReturn(directory, channel) && !canReach(owner)));
  const inChannel = !handedTo && !hasRuleApprovers && usesChannel ? as("channel", 0, [channel]) : [];
  // A card in a channel notifies nobody, which will not do for what is urgent.
  const channelWillDo = inChannel.length > 0 && !asking.urgent;
  const first = handedTo ? as("handed", 0, [handedTo]) : rightful(channelWillDo ? 1 : 0);
  const all = [...first, ...inChannel];
  if (!(channelWillDo ? all : first).some(({ person }) => canReach(person))) {
    for (const recipient of first.filter(({ person }) => !isFormerApprover(person))) {
      const substitute = substituteFor(directory, recipient.person, barred);
      if (substitute)
        all.push(...as(directory.away.has(recipient.person) ? "deputy" : "stand-in", 0, [substitute]));
    }
  }

  const isNew = (id: string): boolean =>
    !barred.includes(id) && canReach(id) && !all.some(({ person, quiet }) => person === id && !quiet);
  for (let level = 1; level <= asking.level; level++) {
    const before = all.filter((recipient) => recipient.level === level - 1);
    const next = before.flatMap(({ person }) => escalationChainAfter(directory, person).find(isNew) ?? []);
    const lastResort = asking.urgent ? adminsIn(directory).filter(isNew) : [];
    all.push(...as("escalation", 0, next.length > 0 ? next : lastResort, level));
  }

  const triggerApprovers = hasRuleApprovers
    ? []
    : (termsOfTrigger(directory.config, asking.trigger)?.approvers ?? []);
  // An urgent Action disturbs someone who is away only if there is nobody else.
  const isSpared = (id: string): boolean =>
    asking.urgent === 1 && directory.away.has(id) && all.some(({ person }) => canReach(person));
  const asked = all.map(
    (recipient): Recipient => (isSpared(recipient.person) ? { ...recipient, quiet: 1 } : recipient),
  );
  const ranked = [...asked, ...rightful(1), ...as("approver", 1, triggerApprovers)].sort(
    (a, b) => a.quiet - b.quiet,
  );
  return ranked.filter(({ person }, index) => ranked.findIndex((other) => other.person === person) === index);
}

/**
 * Follows each person's deputy if they are away, and otherwise their `escalateTo`, until the chain ends or
 * loops.
 */
function escalationChainAfter({ config, away }: Directory, id: string): string[] {
  const line = [id];
  for (let last = id; ; ) {
    const next = away.get(last) ?? findPerson(config, last)?.escalateTo;
    if (next === undefined || line.includes(next)) return line.slice(1);
    line.push(next);
    last = next;
  }
}

function adminsIn({ config }: Directory): string[] {
  return config.people.flatMap(({ id, admin }) => (admin ? id : []));
}
