// OAuth tokens. They are read from the store for each request, so that every process sees the latest.
import type { OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
import { type Clock, SECOND } from "../../lib/clock.ts";
import { messageOf } from "../../lib/errors.ts";
import { sha256 } from "../../lib/hash.ts";
import type { Secrets } from "../../lib/secrets.ts";
import { clip } from "../../lib/text.ts";
import type { Db, Store, Tx } from "../../store/store.ts";
import type { LoginRow } from "../../store/tables/index.ts";
import { phrase } from "../../words/phrase.ts";
import { LoginNeeded, NotSent, ScopeNeeded } from "../faults.ts";
import { type Remote, scopesIn, shellWord } from "./launch.ts";
import type { Grant, Issuer } from "./oauth.ts";

const RENEW_AT_SHARE_OF_LIFE = 0.8;

export async function saveLogin(
  tx: Tx,
  server: string,
  { url }: Remote,
  grant: Grant,
  now: number,
): Promise<void> {
  const row = {
    server,
    urlHash: sha256(url),
    issuer: JSON.stringify(grant.issuer),
    ...tokenColumns(grant.tokens, now),
  };
  await tx.db
    .insertInto("logins")
    .values(row)
    .onConflict((conflict) => conflict.column("server").doUpdateSet(row))
    .execute();
}

/** What the last sign-in asked for, and what the server has wanted since. A lapsed login counts. */
export async function scopesToKeep(db: Db, server: string, { url }: Remote): Promise<string[]> {
  const row = await db
    .selectFrom("logins")
    .select("issuer")
    .where((eb) => eb.and({ server, urlHash: sha256(url) }))
    .executeTakeFirst();
  return scopesOf(row?.issuer);
}

export function scopesOf(issuer: string | null | undefined): string[] {
  const { scope, wantedScope }: Partial<Issuer> = issuer ? JSON.parse(issuer) : {};
  return scopesIn(scope, wantedScope);
}

export async function forgetLogin(tx: Tx, server: string): Promise<boolean> {
  const { numDeletedRows } = await tx.db
    .deleteFrom("logins")
    .where("server", "=", server)
    .executeTakeFirstOrThrow();
  return numDeletedRows > 0n;
}

export function tokenColumns({ access_token, refresh_token, expires_in }: OAuthTokens, now: number) {
  return {
    lapsed: 0 as const,
    accessToken: access_token,
    refreshToken: refresh_token ?? null,
    renewAt:
      refresh_token && expires_in ? now + Math.round(expires_in * SECOND * RENEW_AT_SHARE_OF_LIFE) : null,
  };
}

export type StoredTokens = Pick<LoginRow, "issuer" | "accessToken" | "refreshToken" | "renewAt" | "lapsed">;

/** Where one login is kept. */
export interface Tokens {
  /** Different for each login. */
  name: string;
  /** What to type to sign in again. */
  command: string;
  /** Undefined if there is none, or it has lapsed. */
  read(db: Db): Promise<StoredTokens | undefined>;
  /** Only if it still is as `seen`. */
  change(db: Db, seen: Partial<StoredTokens>, changes: Partial<StoredTokens>): Promise<unknown>;
}

/** The one login that everyone's runs share. */
export function sharedTokens(server: string, { url }: Remote): Tokens {
  return {
    name: server,
    command: `intray mcp login ${shellWord(server)}`,
    read: (db) =>
      db
        .selectFrom("logins")
        .selectAll()
        .where((eb) => eb.and({ server, urlHash: sha256(url), lapsed: 0 }))
        .executeTakeFirst(),
    change: (db, seen, changes) =>
      db
        .updateTable("logins")
        .set(changes)
        .where((eb) => eb.and({ ...seen, server }))
        .execute(),
  };
}

/** One login, kept fresh. */
export class Login {
  /** A refresh token may work only once, so requests that find it due share one renewal. */
  #renewal: Promise<void> | undefined;

  constructor(
    private readonly server: string,
    private readonly remote: Remote,
    private readonly tokens: Tokens,
    private readonly deps: { store?: Store | undefined; clock: Clock; secrets: Secrets },
  ) {}

  /** Undefined if nobody has signed in: the server may not need it. */
  async token(): Promise<string | undefined> {
    const row = await this.#read();
    if (!row || row.renewAt === null || row.renewAt > this.deps.clock.now()) return row?.accessToken;
    // If the issuer is down, the old token may still do.
    await this.#renew(row.accessToken).catch(() => {});
    return (await this.#read())?.accessToken;
  }

  /** A token in place of one that the server has refused. Throws NotSent. */
  async replace(refused: string | undefined): Promise<string> {
    await this.#renew(refused).catch((error) => {
      throw new NotSent(`its login could not be renewed: ${messageOf(error)}`);
    });
    const token = (await this.#read())?.accessToken;
    if (!token) throw new LoginNeeded();
    return token;
  }

  /**
   * Notes what the server has asked for, so that the next sign-in asks for it too. Undefined where that would not help,
   * because the last one did.
   */
  async wantScope(scope: string): Promise<ScopeNeeded | undefined> {
    const row = await this.#read();
    if (!row) return undefined;
    const issuer: Issuer = JSON.parse(row.issuer);
    const lacking = scopesIn(scope).filter((each) => !scopesIn(issuer.scope).includes(each));
    if (lacking.length === 0) return undefined;
    const wantedScope = scopesIn(issuer.wantedScope, ...lacking).join(" ");
    await this.deps.store?.write(({ db }) =>
      this.tokens.change(db, { issuer: row.issuer }, { issuer: JSON.stringify({ ...issuer, wantedScope }) }),
    );
    const cure = this.remote.oauth.scope ? "entryLacksScope" : "loginLacksScope";
    return new ScopeNeeded(phrase(cure, this.server, clip(lacking.join(" "), 200), this.tokens.command));
  }

  /** Resolves when no new token is on its way to the store. */
  async settled(): Promise<void> {
    await this.#renewal?.catch(() => {});
  }

  #renew(stale: string | undefined): Promise<void> {
    const exchange = (): Promise<void> => this.#exchange(stale);
    this.#renewal ??= (
      this.deps.store?.exclusively(`login ${this.tokens.name}`, exchange) ?? exchange()
    ).finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal;
  }

  async #exchange(stale: string | undefined): Promise<void> {
    const row = await this.#read();
    if (!row || row.accessToken !== stale) return;
    const { store, clock } = this.deps;
    const { refresh } = await import("./oauth.ts");
    const issuer: Issuer = JSON.parse(row.issuer);
    const tokens = row.refreshToken ? await refresh(this.remote, issuer, row.refreshToken, clock) : undefined;
    // Only if it is still this login. A lapsed one is kept, in case another process has just won the renewal.
    await store?.write(({ db, now }) =>
      this.tokens.change(
        db,
        { accessToken: row.accessToken },
        tokens ? tokenColumns(tokens, now) : { lapsed: 1 },
      ),
    );
  }

  async #read(): Promise<StoredTokens | undefined> {
    const { store, secrets } = this.deps;
    const row = store && (await this.tokens.read(store.db));
    if (!row) return undefined;
    const { client }: Issuer = JSON.parse(row.issuer);
    for (const secret of [row.accessToken, row.refreshToken, client.client_secret])
      secrets.add(secret ?? undefined);
    return row;
  }
}
