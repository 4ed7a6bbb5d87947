// Each person's own credentials for the servers that are `perPerson`. Saving or forgetting one wakes "accounts" in every
// replica, which is all that it takes for processes to stop and for waiting runs to go on.
import { randomUUID } from "node:crypto";
import type { Db, Tx } from "../../store/store.ts";
import { type AccountRow, toJson } from "../../store/tables/index.ts";
import type { Tool } from "../tool.ts";
import { scopesOf, type Tokens, tokenColumns } from "./logins.ts";
import type { Grant } from "./oauth.ts";
import type { PersonalLaunch, Values } from "./per-person.ts";

/** One person at one server. */
export interface AccountKey {
  person: string;
  server: string;
  launch: PersonalLaunch;
}

/** A line in the list of a person's accounts. */
export interface OwnAccount {
  server: string;
  /** `unused`: it is stored, but the server has gone, or is no longer for this person. */
  state: "none" | "ready" | "lapsed" | "changed" | "unused";
}

/** All that may be shown of an account. */
export type AccountSummary = Pick<AccountRow, "server" | "receiver" | "lapsed" | "savedAt">;

/** `values` has each of `launch.perPerson.values`, and none of them has a `faultInValue`. Any others are left out. */
export function saveValues(tx: Tx, key: AccountKey, values: Values): Promise<void> {
  const given = Object.fromEntries(key.launch.perPerson.values.map((name) => [name, values[name] ?? ""]));
  const none = { issuer: null, accessToken: null, refreshToken: null, renewAt: null, lapsed: 0 } as const;
  return save(tx, key, { ...none, given: toJson<Values>(given) });
}

export function saveOwnLogin(tx: Tx, key: AccountKey, { issuer, tokens }: Grant): Promise<void> {
  const columns = { issuer: JSON.stringify(issuer), ...tokenColumns(tokens, tx.now) };
  return save(tx, key, { ...columns, given: toJson<Values>({}) });
}

/** What the person's last sign-in asked for, and what the server has wanted since. A lapsed login counts. */
export async function ownScopesToKeep(db: Db, key: AccountKey): Promise<string[]> {
  return scopesOf((await findAccount(db, key))?.issuer);
}

/** Needs no entry, so that an account can be forgotten after its server has been removed. False if there was none. */
export async function forgetAccount(tx: Tx, person: string, server: string): Promise<boolean> {
  const { numDeletedRows } = await tx.db
    .deleteFrom("accounts")
    .where((eb) => eb.and({ person, server }))
    .executeTakeFirstOrThrow();
  tx.wake("accounts");
  return numDeletedRows > 0n;
}

/** Returns the names of the servers. */
export async function forgetAccountsOf(tx: Tx, person: string): Promise<string[]> {
  const rows = await tx.db.deleteFrom("accounts").where("person", "=", person).returning("server").execute();
  if (rows.length > 0) tx.wake("accounts");
  return rows.map(({ server }) => server);
}

export function accountsOf(db: Db, person: string): Promise<AccountSummary[]> {
  return db
    .selectFrom("accounts")
    .select(["server", "receiver", "lapsed", "savedAt"])
    .where("person", "=", person)
    .orderBy("server")
    .execute();
}

/** `changed`: it was given for another address or program. `lapsed`: the server or its issuer no longer takes it. */
export function stateOfAccount(
  account: Pick<AccountSummary, "receiver" | "lapsed"> | undefined,
  { perPerson }: PersonalLaunch,
): "none" | "changed" | "lapsed" | "ready" {
  if (!account) return "none";
  if (account.receiver !== perPerson.receiver) return "changed";
  return account.lapsed ? "lapsed" : "ready";
}

/** Never one that was given for another address or program. It may have lapsed. */
export function findAccount(db: Db, { person, server, launch }: AccountKey): Promise<AccountRow | undefined> {
  return db
    .selectFrom("accounts")
    .selectAll()
    .where((eb) => eb.and({ person, server, receiver: launch.perPerson.receiver }))
    .executeTakeFirst();
}

/** Whose account is meant: that of a run's owner, or, where there is no run yet, a person's. */
export type Whose = { runId: string } | { person: string };

/** Read together, since the owner's key may change, or pass to someone else, while a worker has the run. */
export async function ownerAndAccount(
  db: Db,
  { whose, server, launch }: Omit<AccountKey, "person"> & { whose: Whose },
): Promise<{ person: string; account: AccountRow | undefined }> {
  if ("person" in whose) return { ...whose, account: await findAccount(db, { ...whose, server, launch }) };
  const run = db.selectFrom("runs").select("owner").where("id", "=", whose.runId);
  const account = await db
    .selectFrom("accounts")
    .selectAll()
    .where("person", "=", run)
    .where((eb) => eb.and({ server, receiver: launch.perPerson.receiver }))
    .executeTakeFirst();
  return { person: account?.person ?? (await run.executeTakeFirstOrThrow()).owner, account };
}

/** The server no longer takes it, so its person's next run asks them to sign in again. */
export async function markLapsed(tx: Tx, id: string): Promise<void> {
  await tx.db.updateTable("accounts").set({ lapsed: 1 }).where("id", "=", id).execute();
  tx.wake("accounts");
}

export async function noteTools(tx: Tx, id: string, tools: Tool[]): Promise<void> {
  await tx.db
    .updateTable("accounts")
    .set({ offer: JSON.stringify(tools) })
    .where("id", "=", id)
    .execute();
  tx.wake("accounts");
}

export function toolsNotedIn({ offer }: AccountRow): Tool[] {
  return offer ? JSON.parse(offer) : [];
}

/** By the account's id, so that a connection never goes on with the tokens of a later login. */
export function ownTokens({ id, server }: AccountRow): Tokens {
  return {
    name: `${server} ${id}`,
    command: `login ${server}`,
    async read(db) {
      const live = db.selectFrom("accounts").selectAll().where("lapsed", "=", 0);
      const row = await live.where("id", "=", id).executeTakeFirst();
      return row?.issuer && row.accessToken
        ? { ...row, issuer: row.issuer, accessToken: row.accessToken }
        : undefined;
    },
    change: (db, seen, changes) =>
      db
        .updateTable("accounts")
        .set(changes)
        .where((eb) => eb.and({ ...seen, id }))
        .execute(),
  };
}

type Credentials = Pick<
  AccountRow,
  "given" | "issuer" | "accessToken" | "refreshToken" | "renewAt" | "lapsed"
>;

async function save(tx: Tx, key: AccountKey, credentials: Credentials): Promise<void> {
  const { person, server, launch } = key;
  const before = await findAccount(tx.db, key);
  // The same values are the same account, so what has been approved for it still holds. Nothing tells that of a new token.
  const isSame = credentials.issuer === null && before?.given === credentials.given;
  const row: AccountRow = {
    ...credentials,
    person,
    server,
    id: isSame ? before.id : randomUUID(),
    receiver: launch.perPerson.receiver,
    offer: null,
    savedAt: tx.now,
  };
  await tx.db
    .insertInto("accounts")
    .values(row)
    .onConflict((conflict) => conflict.columns(["person", "server"]).doUpdateSet(row))
    .execute();
  tx.wake("accounts");
}
