// What a person can ask for, by any way in. Each throws Refusal when it will not be done.

import { hasNews } from "../attention/contents.ts";
import type { Adapters } from "../attention/platforms.ts";
import {
  actingPerson,
  audienceOf,
  type CurrentConfig,
  isSetInChat,
  mayStart,
  type Person,
} from "../config/config.ts";
import type { Home } from "../config/home.ts";
import type { Problem } from "../config/problems.ts";
import { passEventsOn } from "../inbox/arrivals.ts";
import { aboutRun, audit } from "../inbox/audit.ts";
import type { Actor } from "../inbox/decisions.ts";
import { cancelRun } from "../inbox/endings.ts";
import { getLetter, markRead, rateLetter } from "../inbox/letters.ts";
import { addNotice } from "../inbox/notices.ts";
import { retryRun } from "../inbox/parking.ts";
import { wasAsked } from "../inbox/recipients.ts";
import { endHold } from "../inbox/restoring.ts";
import { attend, getRun, runIdBehind, startRun } from "../inbox/runs.ts";
import { gatherStats, type Stats } from "../inbox/stats.ts";
import type { RunView } from "../inbox/views.ts";
import type { Clock } from "../lib/clock.ts";
import { isObject, type JsonObject, tryParseExactly } from "../lib/json.ts";
import type { Secrets } from "../lib/secrets.ts";
import type { Catalogue, Listing } from "../policy/catalogue.ts";
import type { Skill } from "../skills/skill.ts";
import { recordEvent } from "../store/events.ts";
import { enqueueAskedFor } from "../store/outbox.ts";
import type { Db, Store } from "../store/store.ts";
import { fromJson, type LetterRow, type RunRow, sayStored } from "../store/tables.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";

export interface CommandDeps {
  home: Home;
  store: Store;
  catalogue: Catalogue;
  config: CurrentConfig;
  secrets: Secrets;
  adapters: Adapters;
  toolbox: Toolbox;
  clock: Clock;
  /** Puts in force what the files and the store now say. */
  reload(): Promise<Problem[]>;
  /** Writes them into intray.yaml, and resolves once that is in force. */
  addPerson(
    id: string,
    entry: Partial<Pick<Person, "slack" | "feishu" | "locale" | "timezone">>,
  ): Promise<void>;
  /** Replaces all that they have set for themselves. */
  setPreferences(id: string, preferences: JsonObject): Promise<void>;
}

export async function runSkill(
  deps: CommandDeps,
  { person, via }: Actor,
  request: { skill: string; input: unknown; requestKey?: string | undefined },
): Promise<string> {
  const skill = requireSkill(deps, person, request.skill);
  // Chat has no other way to give fields to steps.
  const fields =
    skill.steps && via !== "api" && typeof request.input === "string" && tryParseExactly(request.input);
  const input = isObject(fields) ? fields : request.input;
  return deps.store.write((tx) => startRun(tx, { ...request, input, skill, owner: person, origin: via }));
}

/** Throws Refusal unless it is ready, and this person may start it. */
export function requireSkill({ catalogue, config }: CommandDeps, person: string, id: string): Skill {
  const skill = catalogue.require(id);
  if (!mayStart(actingPerson(config(), person), skill.id))
    throw new Refusal("forbidden", phrase("notYourSkill", skill.id));
  return skill;
}

/** A trigger in the file grants its skill to its owner, whatever they may start by hand. */
export function requireSkillOfRun(deps: CommandDeps, { trigger, owner, skill }: RunRow): Skill {
  return trigger && !isSetInChat(trigger) ? deps.catalogue.require(skill) : requireSkill(deps, owner, skill);
}

export function skillsOf({ catalogue }: CommandDeps, person: Person): Listing[] {
  return catalogue.list().filter(({ id }) => mayStart(person, id));
}

export function readySkillsOf(deps: CommandDeps, person: Person): Listing[] {
  return skillsOf(deps, person).filter(({ readiness }) => "tools" in readiness);
}

/** Takes the id of a run, or of one of its Actions or its letter. Returns the run's. */
export function retry({ store }: CommandDeps, person: Person, { via }: Actor, id: string): Promise<string> {
  return store.write(async (tx) => {
    const run = await overseenRun(tx.db, person, id);
    // Its owner has had their say, in the one question of the day.
    if (run.endedAt === null && run.status === "parked" && run.notBefore > 0 && !person.admin)
      throw new Refusal("forbidden", phrase("onlyAdmin"));
    await retryRun(tx, run, person.id);
    await audit(tx, "decision", {
      ...aboutRun(run),
      by: person.id,
      via,
      detail: `retry: ${sayStored(run.reason)}`,
    });
    if (via !== "api") await attend(tx, run.threadId, person.id);
    return run.id;
  });
}

/** The same work afresh, for the same owner, and once only however often it is asked for. */
export async function runAgain(
  deps: CommandDeps,
  person: Person,
  { via }: Actor,
  id: string,
): Promise<RunRow> {
  const run = await overseenRun(deps.store.db, person, id);
  const skill = requireSkillOfRun(deps, run);
  const { owner, trigger, channel, threadId } = run;
  return deps.store.write(async (tx) => {
    const place = {
      ...(trigger && { trigger }),
      ...(channel && { channel }),
      ...(threadId !== run.id && { threadId }),
    };
    const again = await startRun(tx, {
      ...place,
      skill,
      owner,
      origin: owner === person.id ? via : "api",
      input: fromJson(run.input),
      requestKey: `again:${run.id}`,
      outside: run.outside === 1,
      headers: run.headers ? fromJson(run.headers) : undefined,
      groupKey: run.groupKey,
    });
    await passEventsOn(tx, run.id, again);
    await audit(tx, "decision", { ...aboutRun(run), by: person.id, via, detail: `run again: as ${again}` });
    return getRun(tx.db, again);
  });
}

async function overseenRun(db: Db, person: Person, id: string): Promise<RunRow> {
  const run = await getRun(db, await runIdBehind(db, id));
  if (!mayOversee(person, run)) throw new Refusal("forbidden", phrase("onlyOverseer", run.owner));
  return run;
}

/** Ends the hold that follows a restore. False if there was none. */
export async function resume({ store, reload }: CommandDeps, person: Person, actor: Actor): Promise<boolean> {
  if (!person.admin) throw new Refusal("forbidden", phrase("onlyAdmin"));
  const wasHeld = await store.write((tx) => endHold(tx, actor));
  await reload();
  return wasHeld;
}

export function rate({ store }: CommandDeps, person: string, id: string, useful: boolean): Promise<void> {
  return store.write(async (tx) => {
    const letter = await getLetter(tx.db, id);
    if (letter.person !== person) throw new Refusal("forbidden", phrase("onlyReader", letter.person));
    await rateLetter(tx, letter, useful);
  });
}

export const STATS_DAYS = { usual: 14, most: 365 };

/** An admin is shown everyone's, and anyone else their own. */
export function statsFor(
  { store, config, clock }: CommandDeps,
  viewer: Person,
  { skill, days }: { skill?: string | undefined; days?: number | undefined },
): Promise<Stats> {
  return gatherStats(store.db, {
    ...{ skill, days: days ?? STATS_DAYS.usual, now: clock.now(), timezone: viewer.timezone },
    person: viewer.admin ? undefined : viewer.id,
    people: audienceOf(config()),
  });
}

/** For each way in to call with whatever it caught. A refused decision has been recorded already, with its Action. */
export async function auditRefusal(
  { store }: CommandDeps,
  { person, via }: Actor,
  error: unknown,
): Promise<void> {
  if (!(error instanceof Refusal) || error.code !== "forbidden") return;
  if (typeof error.phrase === "object" && error.phrase.key === "onlyDecider") return;
  await store.write((tx) => audit(tx, "refusal", { by: person, via, detail: error.message }));
}

function mayOversee(person: Person, run: RunRow): boolean {
  return person.admin || run.owner === person.id;
}

/** Whether a person may see a run whole, with its letter. */
export async function maySee(db: Db, person: Person, { run, letter }: RunView): Promise<boolean> {
  const isReader = letter?.person === person.id || !!letter?.channel;
  return mayOversee(person, run) || isReader || wasAsked(db, person.id, run.id);
}

/** Takes the id of a run, or of one of its Actions. Returns the run's. */
export function cancel({ store }: CommandDeps, person: Person, { via }: Actor, id: string): Promise<string> {
  return store.write(async (tx) => {
    const run = await overseenRun(tx.db, person, id);
    if (run.endedAt !== null) throw new Refusal("closed", phrase("alreadyEnded"));
    await cancelRun(tx, run, phrase("cancelledBy", person.id));
    await audit(tx, "decision", { ...aboutRun(run), by: person.id, via, detail: "cancel" });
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
