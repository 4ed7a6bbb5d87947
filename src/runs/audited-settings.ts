// What the audit log follows of intray.yaml and of the skills.

import { type Client, type Config, clientsOf, findPerson, type Person } from "../config/config.ts";
import { formatDuration } from "../lib/duration.ts";
import { sha256 } from "../lib/hash.ts";
import { canonicalJson, isObject, type JsonObject } from "../lib/json.ts";
import type { Pausable } from "../lib/slices.ts";
import type { Withheld } from "../policy/setting-changes.ts";
import type { SkillFile } from "../skills/loader.ts";
import type { AuditedSettingRow } from "../store/tables/index.ts";
import { versionOf } from "./prompts.ts";

export type Setting = Omit<AuditedSettingRow, "fields"> & { fields: JsonObject };

/** Takes the file as it is written, so that a hand-over in a rota or a choice made in chat is no change. */
export function* settingsOfFile(file: Config): Pausable<Setting[]> {
  const { rules, people, disabled, groups, rotas } = file;
  const ofPeople: Setting[] = [];
  for (const person of [...people, ...disabled]) {
    ofPeople.push(settingOfPerson(person, !findPerson(file, person.id)));
    yield;
  }
  return [
    setting("rules", "", {
      rules: rules.map(({ text, title, link }) => given({ ...JSON.parse(text), title, link })),
    }),
    ...ofPeople,
    ...[...groups].map(([name, members]) => setting("group", name, { members: members.toSorted() })),
    ...[...rotas].map(([name, rota]) =>
      setting("rota", name, { ...rota, every: formatDuration(rota.every) }),
    ),
    ...clientsOf(file).map(settingOfClient),
  ];
}

/** What it may do, and who decides and hears of it. */
function settingOfClient({ name, owner, approvers, channel, urgent, client }: Client): Setting {
  const { token, tools, interruptOn } = client;
  return setting(
    "client",
    name,
    given({ owner, approvers, channel, urgent, tools, interruptOn, token: withheld(token) }),
  );
}

/** Who they are and what they may do. Their language and hours are left out, since they set those themselves. */
function settingOfPerson(person: Person, disabled: boolean): Setting {
  const { id, slack, feishu, admin, auditor = false, escalateTo, skills, limits, vars = {} } = person;
  const withheldVars = Object.entries(vars).map(([name, value]) => [`vars.${name}`, withheld(value)]);
  return setting("person", id, {
    ...given({ slack, feishu, escalateTo, limits }),
    ...{ admin, auditor, disabled, skills },
    ...Object.fromEntries(withheldVars),
  });
}

/** The bundled skills are left out: they change with Intray itself, and not by anybody's hand. */
export function* settingsOfSkills(files: SkillFile[]): Pausable<Setting[]> {
  const settings: Setting[] = [];
  for (const file of files) {
    if (file.source !== "bundled") settings.push(settingOfSkill(file));
    yield;
  }
  return settings;
}

function settingOfSkill({ id: name, skill }: SkillFile): Setting {
  if (!skill) return setting("skill", name, { hasError: true });
  const { id, text, lineOf, body, reach, ...settings } = skill;
  const digest = sha256(text);
  const fields = given({ ...settings, ...reach, instructions: withheld(body), version: versionOf(digest) });
  // By its text, so that a release which reads the same file into other fields reports no change.
  return { kind: "skill", name, fields, digest };
}

function setting(kind: Setting["kind"], name: string, fields: JsonObject): Setting {
  return { kind, name, fields, digest: sha256(canonicalJson(fields)) };
}

function withheld(value: unknown): Withheld {
  return { withheld: sha256(canonicalJson(value ?? null)) };
}

/** Without the fields that are unset or empty. */
function given(fields: JsonObject): JsonObject {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}
