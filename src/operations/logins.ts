// A person's own accounts: which servers take one, whether they are signed in, and signing out.

import { type Person, renamedKeys } from "../config/config.ts";
import { peopleNamed, teamNameIn } from "../config/teams.ts";
import { type Actor, audit } from "../runs/audit.ts";
import { closeLinks } from "../store/login-links.ts";
import type { Tx } from "../store/store.ts";
import {
  type AccountKey,
  accountsOf,
  forgetAccount,
  type OwnAccount,
  stateOfAccount,
} from "../tools/mcp/accounts.ts";
import type { ApprovedEntry } from "../tools/mcp/approvals.ts";
import { isPerPerson } from "../tools/mcp/per-person.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";

/** Those that the person may use, and any other on which they still have an account to take back. */
export async function listAccounts(deps: OperationDeps, actor: Actor): Promise<OwnAccount[]> {
  const stored = await accountsOf(deps.store.db, actor.person);
  const usable = entriesFor(deps, actor).filter(({ enabled }) => enabled);
  const names = new Set([...usable.map(({ name }) => name), ...stored.map(({ server }) => server)]);
  return [...names].sort().map((server) => {
    const account = stored.find((each) => each.server === server);
    const launch = usable.find(({ name }) => name === server)?.launch;
    if (isPerPerson(launch)) return { server, state: stateOfAccount(account, launch) };
    return { server, state: account ? "unused" : "none" };
  });
}

/** Throws Refusal unless the person can sign in to this server now. The Refusal does not repeat a name that is unknown. */
export function requireOwnServer(deps: OperationDeps, actor: Actor, server: string): AccountKey {
  const entry = entriesFor(deps, actor).find(({ name }) => name === server);
  if (!entry) {
    const isOthers = deps.toolbox.entries.some((each) => each.name === server && takesOwnAccounts(each));
    if (isOthers) throw new Refusal("forbidden", phrase("loginNotAmongUsers", actor.person, server));
    throw new Refusal("not_found", phrase("noOwnAccountServer"));
  }
  if (!entry.enabled || !entry.approved || !isPerPerson(entry.launch))
    throw new Refusal("not_ready", phrase("loginServerNotReady", server));
  return { person: actor.person, server, launch: entry.launch };
}

/** Stores a login, unless `person` is no longer who they were when it began: a server may have taken a while to answer. */
export function recordLogin(
  { store }: OperationDeps,
  { via }: Actor,
  person: Person,
  server: string,
  save: (tx: Tx) => Promise<void>,
): Promise<void> {
  return store.write(async (tx) => {
    const stored = await tx.db
      .selectFrom("people")
      .select("passSalt")
      .where("id", "=", person.id)
      .executeTakeFirst();
    if (stored?.passSalt !== (person.passSalt ?? null))
      throw new Refusal("closed", phrase("loginPersonChanged", server));
    await save(tx);
    await closeLinks(tx, { person: person.id, server });
    await audit(tx, "access", { by: person.id, via, detail: `${person.id} signed in to ${server}.` });
  });
}

/** False if they were not signed in. Links that they have not used yet stop working either way. */
export function logOut(deps: OperationDeps, actor: Actor, server: string): Promise<boolean> {
  const { id: person } = personOf(deps, actor);
  return deps.store.write(async (tx) => {
    await closeLinks(tx, { person, server });
    if (!(await forgetAccount(tx, person, server))) return false;
    await audit(tx, "access", { by: person, via: actor.via, detail: `${person} signed out of ${server}.` });
    return true;
  });
}

/** By what is written, since an entry with a mistake has no launch. */
export function takesOwnAccounts({ written }: ApprovedEntry): boolean {
  return written.perPerson === true;
}

function entriesFor({ toolbox, config }: OperationDeps, { person }: Actor): ApprovedEntry[] {
  // Everyone in a rota may sign in, so that they are ready when their shift comes.
  const { groups, rotas, formerKeys } = config();
  const renamed = renamedKeys(formerKeys);
  const named = (names: string[]): string[] =>
    peopleNamed({ groups, rotas, onDuty: new Map() }, names)
      .flatMap((name) => rotas.get(teamNameIn(name) ?? "")?.people ?? name)
      .map((key) => renamed.get(key) ?? key);
  return toolbox.entries.filter(
    (entry) => takesOwnAccounts(entry) && (!entry.users || named(entry.users.names).includes(person)),
  );
}
