// The servers that are `perPerson`. Every use reads the person's account from the store, so a logout counts at once on
// every replica, and there is nothing here to fall back on.
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../lib/json.ts";
import { Secrets } from "../../lib/secrets.ts";
import { type AccountRow, fromJson } from "../../store/tables/index.ts";
import type { Loan } from "../received/shelf.ts";
import { type CallOutcome, type Offer, type Offered, type Tool, type Unavailable, unsent } from "../tool.ts";
import { AccountPool } from "./account-pool.ts";
import { maskForOwnServer, secretsOf } from "./account-secrets.ts";
import { markLapsed, noteTools, ownerAndAccount, ownTokens, toolsNotedIn, type Whose } from "./accounts.ts";
import { type HostDeps, HostedServer } from "./hosted.ts";
import type { PersonalLaunch, Values } from "./per-person.ts";

const STOPPING: Unavailable = { reason: "Intray is stopping.", transient: true };

/** A program does not say whether it was the values that kept it from starting. */
export type Trial = "works" | "refused" | "unreachable" | "no-start";

export class PersonalServers {
  #launches = new Map<string, PersonalLaunch>();
  /** As of the last review. */
  #noted: (Pick<AccountRow, "id" | "person" | "server" | "receiver"> & { tools: Tool[] })[] = [];
  /** By account. Descriptions may tell of the account, so they are only ever kept in memory. */
  readonly #lastOffers = new Map<string, Offered>();
  readonly #pool: AccountPool;

  constructor(private readonly deps: HostDeps) {
    this.#pool = new AccountPool(deps.clock);
  }

  get isStopping(): boolean {
    return this.#pool.isStopping;
  }

  /** Starts nothing. */
  use(launches: Map<string, PersonalLaunch>): void {
    this.#launches = launches;
    this.#pool.keepOnly(({ server, launch }) => isDeepStrictEqual(launches.get(server), launch));
  }

  has(server: string): boolean {
    return this.#launches.has(server);
  }

  /** Takes in what has changed in the store: masks new credentials, and stops whatever acts for an account that is gone. */
  async review(): Promise<void> {
    const { store, secrets } = this.deps;
    const accounts =
      store && !store.isOlder ? await store.db.selectFrom("accounts").selectAll().execute() : [];
    for (const account of accounts) secrets.add(...secretsOf(account));
    this.#noted = accounts.map((row) => ({
      id: row.id,
      person: row.person,
      server: row.server,
      receiver: row.receiver,
      tools: toolsNotedIn(row),
    }));
    for (const id of this.#lastOffers.keys())
      if (!accounts.some((row) => row.id === id)) this.#lastOffers.delete(id);
    this.#pool.keepOnly(({ accountId }) => accounts.some(({ id, lapsed }) => id === accountId && !lapsed));
  }

  /** The tools that anyone's account has been offered. No run is given these. */
  knownTools(server: string): Tool[] {
    const receiver = this.#launches.get(server)?.perPerson.receiver;
    const noted = this.#noted.filter((each) => each.server === server && each.receiver === receiver);
    return [...new Map(noted.flatMap(({ tools }) => tools).map((tool) => [tool.ref, tool])).values()];
  }

  /** What the server last offered this person. After a restart, the tools have no descriptions until a run uses it. */
  lastOfferTo(person: string, server: string): Offer {
    const noted = this.#noted.find((each) => each.person === person && each.server === server);
    if (!noted?.tools.length)
      return { reason: `${person} is not signed in to "${server}".`, transient: false };
    const offeredToOthers = this.knownTools(server).map(({ ref }) => ref);
    return this.#lastOffers.get(noted.id) ?? { tools: noted.tools, offeredToOthers };
  }

  /** What the server offers the account now. It is started for them if it is not running. */
  offerTo(whose: Whose, server: string): Promise<Offer> {
    return this.#withAccount(whose, server, async (hosted, account): Promise<Offer> => {
      await hosted.server.catchUp();
      const { offer } = hosted.server;
      if ("reason" in offer) return this.#explain(offer, account);
      await this.#note(account, offer.tools);
      const mask = maskForOwnServer(account);
      const offered = {
        tools: offer.tools.map((tool) => ({
          ...tool,
          description: mask(tool.description),
          account: account.id,
        })),
        instructions: offer.instructions && mask(offer.instructions),
        account: account.id,
        offeredToOthers: this.knownTools(server).map(({ ref }) => ref),
      };
      this.#lastOffers.set(account.id, offered);
      return offered;
    });
  }

  /** Sends nothing unless `accountId` is still the account that the run's owner has on the server. */
  async call(
    { runId, server, accountId }: { runId: string; server: string; accountId: string },
    tool: string,
    args: JsonObject,
    loan: Loan | undefined,
  ): Promise<CallOutcome> {
    const send = async (hosted: HostedServer, account: AccountRow): Promise<CallOutcome | Unavailable> => {
      if (account.id !== accountId)
        return unsent(`${account.person} has just signed in again.`, { isAccountGone: true });
      const outcome = await hosted.call(tool, args, loan);
      const { offer } = hosted.server;
      if ("isUnsent" in outcome && "reason" in offer) return this.#explain(offer, account);
      return "text" in outcome ? { ...outcome, text: maskForOwnServer(account)(outcome.text) } : outcome;
    };
    const result = await this.#withAccount({ runId }, server, send);
    return "kind" in result ? result : unsent(result.reason, { isAccountGone: !!result.login });
  }

  /** Connects once with values that are not stored yet, to see whether they work. It calls no tool. */
  async tryValues(server: string, launch: PersonalLaunch, values: Values): Promise<Trial> {
    const { onChange: _, ...deps } = this.deps;
    // A server may print a value that it refuses, and nothing masks these yet.
    const unheard = { log: deps.log.child({}, { level: "silent" }), secrets: new Secrets() };
    const start = () => new HostedServer(server, launch, { ...deps, ...unheard }, values);
    const accountId = randomUUID();
    const offer = await this.#pool.use(
      { server, launch, accountId },
      start,
      async (hosted) => hosted.server.offer,
    );
    this.#pool.keepOnly((purpose) => purpose.accountId !== accountId);
    if (offer && "tools" in offer) return "works";
    if (offer?.login) return "refused";
    return "url" in launch ? "unreachable" : "no-start";
  }

  stop(): Promise<void> {
    return this.#pool.close();
  }

  async #withAccount<T>(
    whose: Whose,
    server: string,
    work: (hosted: HostedServer, account: AccountRow) => Promise<T>,
  ): Promise<T | Unavailable> {
    const { store, secrets, log } = this.deps;
    const launch = this.#launches.get(server);
    if (!launch || !store) return { reason: `The server "${server}" has just changed.`, transient: true };
    const find = () => ownerAndAccount(store.db, { whose, server, launch });
    const { person, account } = await find();
    if (!account || account.lapsed) return loginNeeded(person, server, !!account);
    secrets.add(...secretsOf(account));

    // Its faults are this person's, and no news of Intray's health.
    const { onChange: _, ...deps } = this.deps;
    const own = { log: log.child({ person }), tokens: ownTokens(account), mask: maskForOwnServer(account) };
    const start = () => new HostedServer(server, launch, { ...deps, ...own }, fromJson(account.given));
    // They may have signed out while it waited for its turn, or started.
    const workUnlessGone = async (hosted: HostedServer) =>
      (await find()).account?.id === account.id ? work(hosted, account) : undefined;
    const result = await this.#pool.use({ server, launch, accountId: account.id }, start, workUnlessGone);
    if (result) return result;
    if ((await find()).account?.id === account.id) return STOPPING;
    await this.review();
    return this.#withAccount(whose, server, work);
  }

  async #explain(fault: Unavailable, { id, person, server }: AccountRow): Promise<Unavailable> {
    if (fault.login) {
      await this.deps.store?.write((tx) => markLapsed(tx, id));
      return loginNeeded(person, server, true);
    }
    if (!fault.rawReason) return fault;
    const reason = `The server "${server}" does not work with the account of ${person}. If that may be wrong, send: login ${server}. An admin can see the cause in Intray's log.`;
    return { reason, transient: true };
  }

  async #note(account: AccountRow, tools: Tool[]): Promise<void> {
    // Descriptions are left out, since they may tell of the account.
    const bare = tools.map(({ ref, schema, annotations }) => ({ ref, schema, annotations, description: "" }));
    if (JSON.stringify(bare) === account.offer) return;
    await this.deps.store?.write((tx) => noteTools(tx, account.id, bare));
    await this.review();
  }
}

function loginNeeded(person: string, server: string, hasLapsed: boolean): Unavailable {
  const reason = `${person} is not signed in to "${server}".`;
  return { reason, transient: true, login: { server, hasLapsed } };
}
