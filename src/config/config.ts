// The configuration as the rest of Intray reads it.

import { finderBy } from "../lib/collections.ts";
import { matchesGlob } from "../lib/glob.ts";
import { didYouMean } from "../lib/nearest.ts";
import { EVERYWHERE, type FormerKeyRow } from "../store/tables/people.ts";
import type { CarriedMarks } from "../store/tables/triggers.ts";
import type { Locale, Phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { ClientSettings } from "./clients.ts";
import type { Caps } from "./limits.ts";
import type { Problem } from "./problems.ts";
import type { ModelRef, Providers } from "./providers.ts";
import type { Rule } from "./rules.ts";
import type { Attention, ConfigFile } from "./schema.ts";
import type { Teams } from "./teams.ts";
import type { Env } from "./variables.ts";

/** The bundled skill that takes a message which is no command, unless `chat.default` names another, or the picker. */
export const CONCIERGE = "concierge";
export const PICKER = "picker";

export interface Person {
  id: string;
  slack?: string | undefined;
  feishu?: string | undefined;
  locale: Locale;
  timezone: string;
  admin: boolean;
  /** Reads every run and the audit log, and decides nothing by it. */
  auditor?: boolean | undefined;
  attention: Attention;
  escalateTo?: string | undefined;
  /** Patterns for the skills that they may start. Absent: all. */
  skills?: string[] | undefined;
  /** What a run is told about the person whom it works for. */
  vars?: Record<string, unknown> | undefined;
  /** Caps on what their own runs spend. */
  limits?: Partial<Pick<Caps, "tokensPerDay" | "costPerDay">> | undefined;
  /** From the store. Their passes for the local page are signed with it. */
  passSalt?: string | undefined;
}

/**
 * A place where the file names someone who is disabled, or not under `people`. Only the store can tell whether the
 * second is a leaver or a mistake.
 */
export interface UnlistedName {
  id: string;
  role: "owner" | "trigger-approver" | "rule-approver" | "escalateTo" | "member";
  isDisabled: boolean;
  /** Such as `triggers.nightly.owner`. */
  place: string;
  /** What to say if it is a mistake. */
  problem: Problem;
}

export type Trigger = ConfigFile["triggers"][string] & {
  name: string;
  owner: string;
  /** The rota that owns it. `owner` is then whoever is on duty. */
  rota?: string | undefined;
  /** Such as `@sales`, where this is one member's copy of a group's schedule. */
  ownerGroup?: string;
  timezone: string;
  line: number | null;
  paused?: boolean;
  /** When it was set in chat. */
  addedAt?: number;
  /** Those of the run that wrote it, if one did. */
  marks?: CarriedMarks | undefined;
  /** Present where the pause is for the operator to end, in the file. */
  pausedBecause?: Phrase;
  /** Present for an entry under `clients`. Its `skill` is its own name, which is how rules match it. */
  client?: ClientSettings;
};

export type Client = Trigger & { client: ClientSettings };

export function clientsOf({ triggers }: Config): Client[] {
  return triggers.filter((trigger): trigger is Client => !!trigger.client);
}

export function findClient(config: Config, name: string | null): Client | undefined {
  return clientsOf(config).find((client) => client.name === name);
}

/** What a trigger lays down for its runs, for as long as they last. */
export type TriggerTerms = Pick<
  Trigger,
  "approvers" | "escalateAfter" | "expireAfter" | "vars" | "redact" | "dedupe" | "cron" | "rota"
> &
  // Terms that were stored before there were these two lack them.
  Partial<Pick<Trigger, "deliver" | "report">>;

/** A trigger that has left the file. */
export interface FormerTrigger {
  terms: TriggerTerms;
  renamedTo: string | null;
}

const findByName = finderBy(({ name }: Trigger) => name);

/** The terms of a run's trigger: as the file has them, under this name or a new one, or else as it last had them. */
export function termsOfTrigger(config: Config, name: string | null): TriggerTerms | undefined {
  const listed = name === null ? undefined : findByName(config.triggers, name);
  const former = listed || name === null ? undefined : config.formerTriggers?.get(name);
  return listed ?? (former?.renamedTo ? termsOfTrigger(config, former.renamedTo) : former?.terms);
}

/** It repeats, or it runs once. */
export type Recurrence = { cron: string; at?: undefined } | { cron?: undefined; at: string };

export type Schedule = Trigger & Recurrence;

export function isSchedule(trigger: Trigger): trigger is Schedule {
  return trigger.cron !== undefined || trigger.at !== undefined;
}

/** intray.yaml with every default filled in. */
export interface Config
  extends Teams,
    Pick<
      ConfigFile,
      | "listen"
      | "publicUrl"
      | "chat"
      | "limits"
      | "feishu"
      | "prices"
      | "heartbeatUrl"
      | "smtp"
      | "apis"
      | "repos"
      | "retention"
    > {
  rules: (Rule & { line: number | null })[];
  model: ModelRef | undefined;
  providers: Providers;
  /** Those who have access. */
  people: Person[];
  /** Those with `disabled: true`, who count as having left. */
  disabled: Person[];
  unlisted: UnlistedName[];
  /** From the store. */
  formerKeys: FormerKeyRow[];
  /** The file is missing, or sets nothing. */
  isBlank: boolean;
  /** Each is told as a person is, by the habits of its first trigger's owner, but cannot act. Its id starts with #. */
  channels: Person[];
  /** The first admin: who acts, owns and is told when nobody else is named. */
  admin: Person;
  /** Where a day of spending begins and ends: the first admin's zone in the file, which chat cannot move. */
  spendingZone: string;
  triggers: Trigger[];
  /** By name. */
  formerTriggers?: Map<string, FormerTrigger>;
  /** The parts that can name a rota, while they still did. */
  beforeDuty?: Pick<Config, "people" | "rules" | "triggers" | "formerTriggers">;
  /** What the `files` server may reach besides the workspace. */
  folders: string[];
  remoteAccess: Env;
  /** From a restore until an admin resumes: no trigger starts anything, and every effect asks. */
  isPausedByRestore?: true;
}

/** The file can change while the service runs, so it is asked for at each use. */
export type CurrentConfig = () => Config;

export const findById = finderBy(({ id }: Person) => id);

export function findPerson(config: Config, id: string): Person | undefined {
  return findById(config.people, id);
}

/** A person or a channel. */
export function findReader(config: Config, id: string): Person | undefined {
  return findPerson(config, id) ?? findById(config.channels, id);
}

export function chatIdOf({ slack, feishu }: Person): string | null {
  return slack ?? feishu ?? null;
}

/** The present key of everyone who has been renamed, by each old key that nobody else has been given. */
export function renamedKeys(formerKeys: FormerKeyRow[]): Map<string, string> {
  return new Map(formerKeys.flatMap(({ key, note, person }) => (note === EVERYWHERE ? [[key, person]] : [])));
}

/** Everyone who is sent messages. */
export function audienceOf({ people, channels }: Config): Person[] {
  return [...people, ...channels];
}

export function mayStart({ skills }: Person, skill: string): boolean {
  return skills?.some((pattern) => matchesGlob(pattern, skill)) ?? true;
}

/** No name in the file can hold a #. */
export function isSetInChat(triggerName: string): boolean {
  return triggerName.includes("#");
}

export function isChannel(id: string): boolean {
  return id.startsWith("#");
}

/** The person whom an operator names, or else the first admin. */
export function actingPerson(config: Config, id: string | undefined): Person {
  const person = id === undefined ? config.admin : findPerson(config, id);
  if (person) return person;
  if (config.disabled.some((known) => known.id === id))
    throw new Refusal("invalid", `${id} is disabled in intray.yaml.`);
  const guess = didYouMean(
    id ?? "",
    config.people.map((known) => known.id),
  );
  throw new Refusal("invalid", `There is no person "${id}" in intray.yaml.${guess}`);
}
