// What follows when a person leaves, comes back, gets another chat ID or loses a skill.

import { randomUUID } from "node:crypto";
import { type Config, chatIdOf, findPerson, isSetInChat, mayStart } from "../config/config.ts";
import { escalatingAlarms, withdrawAlarm } from "../inbox/alarms.ts";
import { addNotice } from "../inbox/notices.ts";
import { markAsUntold } from "../inbox/recipients.ts";
import { giveWay } from "../lib/slices.ts";
import { forgetWhereAsked } from "../runs/amend.ts";
import { audit } from "../runs/audit.ts";
import { callsOf } from "../runs/ledger.ts";
import { getRun } from "../runs/runs.ts";
import { refreshOpenCards } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import { type PersonRow, type RunRow, toJson } from "../store/tables/index.ts";
import { forgetAccountsOf } from "../tools/mcp/accounts.ts";
import { phrase } from "../words/phrase.ts";
import { cancelRun } from "./endings.ts";
import type { Roster } from "./renaming.ts";

const NAME_ANOTHER_OWNER = phrase("nameAnotherOwner");

/** `moves` are the keys that have just changed. Everyone in `config` has been enrolled. */
export async function applyPeopleChanges(
  tx: Tx,
  config: Config,
  { known, matches, meanings }: Roster,
  moves: Map<string, string>,
): Promise<void> {
  for (const person of config.people) {
    await giveWay();
    const { id } = person;
    const chatId = chatIdOf(person);
    const before = matches.get(id);
    if (chatId !== (before?.chatId ?? null)) await amendPerson(tx, id, { chatId });
    if (before && before.leftAt !== null) await personReturned(tx, id, before.leftAt || tx.now);
    if (before && before.chatId !== chatId) await chatIdChanged(tx, id, before.chatId, chatId);
    // A pass names a key, and this one has been someone else's.
    if (meanings.has(id) && meanings.get(id) !== before?.id) await endPageSessions(tx, id);
  }
  const listed = new Set(matches.values());
  for (const row of known.filter((each) => !listed.has(each) && !each.leftAt)) {
    await giveWay();
    await personLeft(tx, config, moves.get(row.id) ?? row.id);
  }
  await cancelRunsOfWithdrawnSkills(tx, config);
  await endAlarmsOfMendedTriggers(tx, config);
}

/**
 * Nothing of theirs is deleted but their logins, since they may have been left out by a slip. What follows from not being listed needs
 * nothing here: chat takes them for a stranger, their schedules and trust do not apply, and routing passes on their
 * Actions and letters.
 */
async function personLeft(tx: Tx, config: Config, id: string): Promise<void> {
  await amendPerson(tx, id, { leftAt: tx.now });
  const isDisabled = config.disabled.some((person) => person.id === id);
  await audit(tx, "access", { detail: `${id} is ${isDisabled ? "disabled" : "no longer listed"}.` });
  await endPageSessions(tx, id);
  await endLogins(tx, id);
  await refreshOpenCards(tx, id, tx.now);
  await tx.db.updateTable("people").set({ deputy: null }).where("deputy", "=", id).execute();

  for (const { id: runId } of await openRuns(tx.db).where("runs.owner", "=", id).execute()) {
    // Read afresh, because stopping a run stops its delegates.
    const run = await getRun(tx.db, runId);
    if (!run.stopping && !(await waitsForDecision(tx.db, run)))
      await cancelRun(tx, config, run, phrase("ownerLeft", id), "parked");
  }
  await reportStoppedWork(tx, config, id, isDisabled);
}

async function personReturned(tx: Tx, id: string, leftAt: number): Promise<void> {
  await amendPerson(tx, id, { leftAt: null });
  await audit(tx, "access", { detail: `${id} has access again.` });
  await refreshOpenCards(tx, id, leftAt);
}

/** The member who had the old ID is shown nothing more, and the new one is told of all that waits. */
async function chatIdChanged(tx: Tx, id: string, from: string | null, to: string | null): Promise<void> {
  const { db } = tx;
  await markAsUntold(tx, [id]);
  if (from === null) return;
  await audit(tx, "access", { detail: `The chat ID of ${id} was ${from}, and is now ${to ?? "none"}.` });
  await endPageSessions(tx, id);
  await endLogins(tx, id);

  const posted = db
    .selectFrom("messages")
    .select("id")
    .where("person", "=", id)
    .where("state", "!=", "unsent");
  await db
    .updateTable("letters")
    .set({ digestId: null })
    .where("digestId", "in", posted)
    .where("readAt", "is", null)
    .execute();
  const unsure = posted.where("state", "=", "unsure");
  await db.updateTable("notices").set({ digestId: null }).where("digestId", "in", unsure).execute();
  await db.deleteFrom("messages").where("id", "in", unsure).execute();
  await refreshOpenCards(tx, id, tx.now);
  // Under a key that nobody can have, they are closed as a leaver's are.
  await db
    .updateTable("messages")
    .set({ person: `${id} (${from})` })
    .where("id", "in", posted)
    .execute();

  // An answer or a file would otherwise go under a message in the old member's chat.
  await forgetWhereAsked(tx, id);
  await db
    .updateTable("fileDeliveries")
    .set({ under: null, upload: null })
    .where("person", "=", id)
    .execute();
}

/** A trigger in the file grants its skill to its owner, also for the follow-ups of its runs. */
async function cancelRunsOfWithdrawnSkills(tx: Tx, config: Config): Promise<void> {
  for (const person of config.people.filter(({ skills }) => skills)) {
    await giveWay();
    const runs = openRuns(tx.db)
      .innerJoin("runs as first", "first.id", "runs.threadId")
      .select(["runs.skill", "first.trigger"])
      .where("runs.owner", "=", person.id);
    for (const { id, skill, trigger } of await runs.execute()) {
      if (mayStart(person, skill) || (trigger !== null && !isSetInChat(trigger))) continue;
      await cancelRun(tx, config, await getRun(tx.db, id), phrase("skillWithdrawn", person.id, skill));
    }
  }
}

function openRuns(db: Db) {
  return db.selectFrom("runs").select("runs.id").where("runs.endedAt", "is", null).orderBy("runs.seq");
}

/** Such a run goes on only if someone who is still listed says so. */
async function waitsForDecision(db: Db, run: RunRow): Promise<boolean> {
  if (run.waitsFor !== "delegate") return run.waitsFor === "decision";
  for (const { state, delegate } of await callsOf(db, run.id))
    if (state === "started" && delegate && !(await waitsForDecision(db, await getRun(db, delegate))))
      return false;
  return true;
}

/** Said once. What the file still names is in every status until it is mended (inbox/leavers.ts). */
async function reportStoppedWork(tx: Tx, config: Config, id: string, isDisabled: boolean): Promise<void> {
  const schedules = await tx.db
    .selectFrom("chatSchedules")
    .select("name")
    .where("owner", "=", id)
    .where("removedAt", "is", null)
    .execute();
  const urgent = config.triggers.filter((trigger) => trigger.owner === id && trigger.urgent);
  for (const { id: person } of config.people.filter(({ admin }) => admin)) {
    const notice = { person, kind: "service" } as const;
    if (isDisabled) await addNotice(tx, { ...notice, subject: id, cause: phrase("wasDisabled") }, 0);
    for (const { name } of schedules)
      await addNotice(tx, { ...notice, subject: name, cause: phrase("scheduleOfLeaver", id) }, 0);
    // Alerts are being turned away, which cannot wait for the digest.
    for (const { name } of urgent) {
      const cause = phrase("both", phrase("triggerOwnerLeft", id), NAME_ANOTHER_OWNER);
      await addNotice(tx, { ...notice, subject: name, cause, urgent: true }, 0);
    }
  }
}

/** A leaver's trigger is mended when it has an owner who is listed, or has been removed. */
async function endAlarmsOfMendedTriggers(tx: Tx, config: Config): Promise<void> {
  const ownerless = config.triggers.filter(({ owner }) => !findPerson(config, owner)).map(({ name }) => name);
  // The subject alone does not tell these alarms from others, since a trigger may be called "slack".
  for (const { id, subject, cause } of await escalatingAlarms(tx.db).execute())
    if (cause.includes(toJson(NAME_ANOTHER_OWNER)) && !ownerless.includes(subject))
      await withdrawAlarm(tx, id);
}

async function endLogins(tx: Tx, id: string): Promise<void> {
  const servers = await forgetAccountsOf(tx, id);
  if (servers.length > 0)
    await audit(tx, "access", { detail: `${id} is signed out of ${servers.join(", ")}.` });
}

function endPageSessions(tx: Tx, id: string): Promise<void> {
  return amendPerson(tx, id, { passSalt: randomUUID() });
}

async function amendPerson({ db }: Tx, id: string, changes: Partial<PersonRow>): Promise<void> {
  await db.updateTable("people").set(changes).where("id", "=", id).execute();
}
