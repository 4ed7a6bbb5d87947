// What is paused because intray.yaml still names someone who has left.

import type { Config, UnlistedName } from "../config/config.ts";
import { giveWay } from "../lib/slices.ts";
import type { Db, Tx } from "../store/store.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { addNotice, withdrawNotices } from "./notices.ts";
import { knownPeople } from "./people.ts";

export interface PausedByLeaver {
  /** Its place in the file, such as `triggers.nightly.owner`. */
  what: string;
  since: number;
  cause: Phrase;
  nextStep: Phrase;
}

const CAUSES = {
  owner: "triggerOwnerLeft",
  "trigger-approver": "triggerApproverLeft",
  "rule-approver": "ruleApproverLeft",
  escalateTo: "escalationLeft",
  member: "memberLeft",
} as const satisfies Record<UnlistedName["role"], string>;

export async function pausedByLeavers(db: Db, { unlisted }: Config): Promise<PausedByLeaver[]> {
  const known = unlisted.length > 0 ? await knownPeople(db) : [];
  const leftAt = new Map(known.map((person) => [person.id, person.leftAt]));
  return unlisted.map(({ id, role, place }) => ({
    what: place,
    since: leftAt.get(id) ?? 0,
    cause: phrase(CAUSES[role], id),
    nextStep: phrase(role === "owner" ? "nameAnotherOwner" : "nameSomeoneElse"),
  }));
}

/** Puts each in every admin's next digest, and takes back what has been mended before then. */
export async function reportLeavers(tx: Tx, config: Config): Promise<void> {
  const subject = "people";
  await withdrawNotices(tx, "service", subject);
  for (const { what, cause, nextStep } of await pausedByLeavers(tx.db, config)) {
    await giveWay();
    const line = phrase("named", what, phrase("both", cause, nextStep));
    for (const { id: person } of config.people.filter(({ admin }) => admin))
      await addNotice(tx, { person, kind: "service", subject, cause: line });
  }
}
