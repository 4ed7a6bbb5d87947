// Reading and rating letters, and asking for the digest.

import { hasNews } from "../attention/message-contents.ts";
import { isChannel } from "../config/config.ts";
import { type Digest, readDigest, withTexts } from "../inbox/digest-contents.ts";
import { getLetter, type LetterChoice, markRead, rateLetter } from "../inbox/letters.ts";
import { getRunView, type RunView } from "../inbox/views.ts";
import type { Actor } from "../runs/audit.ts";
import { recordActivity } from "../store/activity.ts";
import { enqueueAskedFor } from "../store/outbox.ts";
import type { LetterRow } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { maySeeRun, readsEveryRun } from "./permissions.ts";

/** Returns the letter, and marks it read. */
export function readLetter({ store }: OperationDeps, { person }: Actor, id: string): Promise<LetterRow> {
  return store.write(async (tx) => {
    const letter = await getLetter(tx.db, id);
    // Anyone may read a letter that went to a channel. It stays unread until its own person reads it.
    if (letter.person !== person && !letter.channel)
      throw new Refusal("forbidden", phrase("onlyReader", letter.person));
    await markRead(tx, person, { id });
    return letter;
  });
}

/** As `readLetter`, but an admin or an auditor may also look at someone else's, which stays unread. */
export async function lookAtLetter(deps: OperationDeps, actor: Actor, id: string): Promise<LetterRow> {
  const letter = await getLetter(deps.store.db, id);
  const onlyLooks = letter.person !== actor.person && readsEveryRun(personOf(deps, actor));
  return onlyLooks ? letter : readLetter(deps, actor, id);
}

/** Throws Refusal unless the actor may see the run. If its letter is theirs, that is marked read. */
export async function lookAtRun(deps: OperationDeps, actor: Actor, id: string): Promise<RunView> {
  const view = await getRunView(deps.store.db, id);
  if (!(await maySeeRun(deps, actor, view)))
    throw new Refusal("forbidden", phrase("onlyReader", view.run.owner));
  if (view.letter?.person === actor.person) await readLetter(deps, actor, view.letter.id);
  return view;
}

export function rateOwnLetter(
  { store }: OperationDeps,
  { person }: Actor,
  id: string,
  useful: boolean,
): Promise<void> {
  return store.write(async (tx) => {
    const letter = await getLetter(tx.db, id);
    if (letter.person !== person) throw new Refusal("forbidden", phrase("onlyReader", letter.person));
    await rateLetter(tx, letter, useful);
  });
}

/** Returns how many of the actor's letters it marked. */
export function markLettersRead(
  { store }: OperationDeps,
  { person }: Actor,
  choice: LetterChoice,
): Promise<number> {
  return store.write((tx) => markRead(tx, person, choice));
}

/** With what it left out. Undefined unless it went to the actor or to a channel. It marks nothing read. */
export async function readWholeDigest(
  deps: OperationDeps,
  actor: Actor,
  id: string,
): Promise<Digest | undefined> {
  const { store, config, clock, secrets } = deps;
  const message = await store.db
    .selectFrom("messages")
    .select("person")
    .where("id", "=", id)
    .executeTakeFirst();
  if (!message || (message.person !== actor.person && !isChannel(message.person))) return undefined;
  const reading = { config: config(), reader: personOf(deps, actor), now: clock.now() };
  const digest = await readDigest(store.db, id, reading, secrets);
  return { ...digest, leftOut: await withTexts(store.db, digest.leftOut, secrets) };
}

/** Returns false, and sends none, if there is nothing to report. The daily digest still goes at its time. */
export async function askForDigest({ store, health }: OperationDeps, { person }: Actor): Promise<boolean> {
  const addFaults = await health.surveyForDigests();
  await store.write((tx) => addFaults(tx, person));
  return store.write(async (tx) => {
    await recordActivity(tx, "digest.asked", { person });
    if (!(await hasNews(tx.db, person, { isAsked: true }))) return false;
    await enqueueAskedFor(tx, person, "asked-digest");
    return true;
  });
}
