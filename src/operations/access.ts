// A stranger can ask for access, and nothing else. An admin admits or declines them.

import { personId } from "../config/schema.ts";
import { timeZone } from "../config/time-fields.ts";
import { personAt } from "../delivery/destinations.ts";
import { answerApplicant, getApplicant, recordApplicant } from "../inbox/applicants.ts";
import { knownPeople } from "../inbox/people.ts";
import type { ChatPlatform, Platform } from "../lib/platforms.ts";
import { type Actor, audit } from "../runs/audit.ts";
import { recordActivity } from "../store/activity.ts";
import { enqueueMessage } from "../store/outbox.ts";
import type { ApplicantRow } from "../store/tables/index.ts";
import { type Locale, phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { requireAdmin, wordsFor } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { refuseIfAnyFault } from "./invalid-input.ts";

/** Someone who is not listed, and so is known only by their address on a platform. */
export interface Stranger {
  platform: ChatPlatform;
  address: string;
}

export interface Newcomer {
  id: string;
  timezone: string;
  locale: Locale;
  groups: string[];
}

/** Returns false if too many requests are waiting already. */
export function applyForAccess(
  { store, config }: OperationDeps,
  stranger: Stranger,
  note: string,
): Promise<boolean> {
  return store.write((tx) => recordApplicant(tx, { ...stranger, note }, config().admin.id));
}

/** A stranger can see a card in a channel, so an admin should be able to find out that one tried to use it. */
export function auditStrangerAttempt(
  { store, config }: OperationDeps,
  { platform, address }: { platform: Platform; address: string },
  attempted: string,
): Promise<void> {
  const disabled = personAt(config().disabled, platform, address);
  return store.write(async (tx) => {
    await recordActivity(tx, "stranger.refused", { platform, address, intent: attempted });
    await audit(tx, "refusal", {
      via: platform,
      detail: `${address}, who is ${disabled ? `${disabled.id} and is disabled` : "not listed"}, pressed ${attempted}.`,
    });
  });
}

export async function reviewApplicant(deps: OperationDeps, actor: Actor, id: string): Promise<ApplicantRow> {
  requireAdmin(deps, actor);
  return getApplicant(deps.store.db, id);
}

export async function declineApplicant(deps: OperationDeps, actor: Actor, id: string): Promise<void> {
  await reviewApplicant(deps, actor, id);
  await deps.store.write((tx) => answerApplicant(tx, id, "decline", actor.person));
}

export async function admitApplicant(
  deps: OperationDeps,
  actor: Actor,
  applicantId: string,
  { id, timezone, locale, groups }: Newcomer,
): Promise<void> {
  const { platform, address } = await reviewApplicant(deps, actor, applicantId);
  const words = wordsFor(deps, actor);
  // They asked before an entry with their chat ID was written, or disabled.
  const known = deps.config().disabled.find((person) => person[platform] === address);
  if (known) throw new Refusal("closed", phrase("isDisabled", known.id));
  refuseIfAnyFault({
    ...(!personId.safeParse(id).success && { id: words.access.badName }),
    ...((await takenNames(deps)).includes(id.toLowerCase()) && { id: words.access.nameTaken }),
    ...(!timeZone.safeParse(timezone).success && { timezone: words.form.badTimezone }),
  });

  await deps.setPerson(id, { [platform]: address, timezone, locale, groups });
  await deps.store.write(async (tx) => {
    await answerApplicant(tx, applicantId, "admit", actor.person);
    await recordActivity(tx, "person.admitted", { person: actor.person, admitted: id, platform, address });
    const detail = `Admitted ${address} as ${[id, ...groups.map((group) => `in @${group}`)].join(", ")}.`;
    await audit(tx, "access", { by: actor.person, via: actor.via, detail });
    await enqueueMessage(tx, { person: id, kind: "welcome" });
  });
}

/** In lower case. The names of people who have left count too, or a newcomer would inherit their inbox. */
export async function takenNames({ store, config }: OperationDeps): Promise<string[]> {
  return [...(await knownPeople(store.db)), ...config().disabled].map(({ id }) => id.toLowerCase());
}
