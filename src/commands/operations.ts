// What a person can ask for, by any way in. Each throws Refusal when it will not be done.

import { hasNews } from "../attention/contents.ts";
import type { Adapters } from "../attention/platforms.ts";
import type { CurrentConfig, Person } from "../config/config.ts";
import type { Actor } from "../inbox/decisions.ts";
import { cancelRun } from "../inbox/endings.ts";
import { getLetter, markRead } from "../inbox/letters.ts";
import { addNotice } from "../inbox/notices.ts";
import { getRun, runIdBehind, startRun } from "../inbox/runs.ts";
import type { Clock } from "../lib/clock.ts";
import type { Secrets } from "../lib/secrets.ts";
import type { Catalogue } from "../policy/catalogue.ts";
import { recordEvent } from "../store/events.ts";
import { enqueueAskedFor } from "../store/outbox.ts";
import type { Store } from "../store/store.ts";
import type { LetterRow, RunRow } from "../store/tables.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";

export interface CommandDeps {
  store: Store;
  catalogue: Catalogue;
  config: CurrentConfig;
  secrets: Secrets;
  adapters: Adapters;
  toolbox: Toolbox;
  clock: Clock;
  /** Writes them into intray.yaml, and resolves once that is in force. */
  addPerson(
    id: string,
    entry: Partial<Pick<Person, "slack" | "feishu" | "locale" | "timezone">>,
  ): Promise<void>;
}

export async function runSkill(
  { store, catalogue }: CommandDeps,
  { person, via }: Actor,
  request: { skill: string; input: unknown; requestKey?: string | undefined },
): Promise<string> {
  const skill = catalogue.require(request.skill);
  return store.write((tx) => startRun(tx, { ...request, skill, owner: person, origin: via }));
}

export function mayOversee(person: Person, run: RunRow): boolean {
  return person.admin || run.owner === person.id;
}

/** Takes the id of a run, or of one of its Actions. Returns the run's. */
export function cancel({ store }: CommandDeps, person: Person, id: string): Promise<string> {
  return store.write(async (tx) => {
    const run = await getRun(tx.db, await runIdBehind(tx.db, id));
    if (!mayOversee(person, run)) throw new Refusal("forbidden", phrase("onlyOverseer", run.owner));
    if (run.endedAt !== null) throw new Refusal("closed", phrase("alreadyEnded"));
    await cancelRun(tx, run, phrase("cancelledBy", person.id));
    if (person.id !== run.owner) {
      await addNotice(tx, {
        person: run.owner,
        kind: "service",
        subject: run.skill,
        cause: phrase("cancelledTheirRun", person.id, run.id),
      });
    }
    return run.id;
  });
}

export function readLetter({ store }: CommandDeps, person: string, id: string): Promise<LetterRow> {
  return store.write(async (tx) => {
    const letter = await getLetter(tx.db, id);
    // One that went to a channel is anyone's to read, and stays unread for its own person.
    if (letter.person !== person && !letter.channel)
      throw new Refusal("forbidden", phrase("onlyReader", letter.person));
    await markRead(tx, person, { id });
    return letter;
  });
}

/** False if there is nothing to report, and so no digest. The daily one still goes at its time. */
export function askForDigest({ store }: CommandDeps, person: string): Promise<boolean> {
  return store.write(async (tx) => {
    await recordEvent(tx, "digest.asked", { person });
    if (!(await hasNews(tx.db, person))) return false;
    await enqueueAskedFor(tx, person, "asked-digest");
    return true;
  });
}
