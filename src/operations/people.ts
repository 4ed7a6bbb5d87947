// An admin lists the team, and takes a person's access away or gives it back.

import type { Config, Person } from "../config/config.ts";
import { type LeftBehind, leftBehindBy } from "../inbox/left-behind.ts";
import { clip } from "../lib/text.ts";
import { type Actor, audit } from "../runs/audit.ts";
import { phrase, withGuess } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { requireAdmin } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";

export interface Member {
  person: Person;
  disabled: boolean;
  groups: string[];
  rotas: string[];
}

export interface MemberInFull extends Member {
  /** The triggers that are theirs alone, and so are paused while they are disabled. */
  triggers: string[];
  /** Null unless they are disabled. */
  leftBehind: LeftBehind | null;
}

/** Those who are disabled come last. */
export function listPeople(deps: OperationDeps, actor: Actor): Member[] {
  requireAdmin(deps, actor);
  return membersOf(deps.config());
}

export function showPerson(deps: OperationDeps, actor: Actor, id: string): Promise<MemberInFull> {
  requireAdmin(deps, actor);
  return inFull(deps, id);
}

/** Writes it into intray.yaml. What follows is what follows any such edit (lifecycle/people-changes.ts). */
export async function setDisabled(
  deps: OperationDeps,
  actor: Actor,
  id: string,
  disabled: boolean,
): Promise<MemberInFull> {
  requireAdmin(deps, actor);
  const member = requireMember(deps.config(), id);
  if (member.disabled === disabled) return inFull(deps, id);
  if (disabled && isLastAdmin(deps.config(), id)) throw new Refusal("closed", phrase("lastAdmin", id));

  await deps.setPerson(id, { disabled });
  const detail = `${disabled ? "Disabled" : "Enabled"} ${id}.`;
  await deps.store.write((tx) => audit(tx, "access", { by: actor.person, via: actor.via, detail }));
  return inFull(deps, id);
}

export function isLastAdmin({ people }: Config, id: string): boolean {
  return people.every((person) => person.admin === (person.id === id));
}

async function inFull({ store, config }: OperationDeps, id: string): Promise<MemberInFull> {
  const member = requireMember(config(), id);
  const triggers = config().triggers.filter(
    ({ owner, rota, ownerGroup }) => owner === id && !rota && !ownerGroup,
  );
  const leftBehind = member.disabled ? await leftBehindBy(store.db, config(), id) : null;
  return { ...member, triggers: triggers.map(({ name }) => name), leftBehind };
}

function requireMember(config: Config, id: string): Member {
  const members = membersOf(config);
  const member = members.find(({ person }) => person.id === id);
  if (member) return member;
  const keys = members.map(({ person }) => person.id);
  throw new Refusal("not_found", withGuess(phrase("notUnderPeople", clip(id, 64)), id, keys));
}

function membersOf({ people, disabled, groups, rotas }: Config): Member[] {
  return [...people, ...disabled].map((person) => ({
    person,
    disabled: disabled.includes(person),
    groups: [...groups].flatMap(([name, members]) => (members.includes(person.id) ? name : [])),
    rotas: [...rotas].flatMap(([name, rota]) => (rota.people.includes(person.id) ? name : [])),
  }));
}
