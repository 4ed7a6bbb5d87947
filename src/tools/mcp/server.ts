import { backoff, type Clock, MINUTE, SECOND, waitAtMost, withDeadline } from "../../lib/clock.ts";
import { formatDuration } from "../../lib/duration.ts";
import { messageOf } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import type { Log } from "../../lib/log.ts";
import type { Secrets } from "../../lib/secrets.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { Store } from "../../store/store.ts";
import { KeyRefused, LoginNeeded, ScopeNeeded, SessionExpired } from "../faults.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { type CallOutcome, type Offer, type Offered, type Unavailable, unsent } from "../tool.ts";
import { Connection } from "./connection.ts";
import { HandshakeRefused, openSession } from "./handshake-session.ts";
import { type Launch, shellWord } from "./launch.ts";
import { Login, sharedTokens, type Tokens } from "./logins.ts";
import { ProcessTransport } from "./process-transport.ts";
import { errorToOutcome } from "./results.ts";
import type { Era, OpenSession, ServerTransport } from "./session.ts";

const TIMEOUT_MS = 60 * SECOND;
const PING_MS = 3 * SECOND;
/** How long a model's step waits for a new list of tools. */
const NEW_LIST_MS = 3 * SECOND;
const LONGEST_BACKOFF_MS = MINUTE;
/** A server that starts and then soon dies has not recovered. */
const STEADY_MS = MINUTE;
/** Nothing else tells us that a remote server, or its login, has gone before a call needs it. */
const CHECK_EVERY_MS = 5 * MINUTE;

export interface ServerDeps {
  /** Absent where a home has no database yet. */
  store?: Store | undefined;
  clock: Clock;
  log: Log;
  secrets: Secrets;
  /** For a server that is a program. */
  sandbox?: Sandbox | undefined;
  /** For a server that is `perPerson`: where this person's OAuth tokens are kept. */
  tokens?: Tokens;
  /** Masks what `secrets` does not, in the server's own words about a failure. */
  mask?(text: string): string;
  /** Told whenever what a server offers may have changed. */
  onChange?(): void;
}

/** Keeps one server connected, trying again with backoff whenever it is lost. */
export class McpServer {
  offer: Offer;
  /** What it offered when it was last up. */
  lastOffered: Offered | undefined;
  /** The latest attempt to connect. It never rejects. */
  attempt: Promise<void>;
  #connection: Connection | undefined;
  /** With those that are starting, or finishing their calls. */
  readonly #open = new Set<Connection>();
  readonly #login: Login | undefined;
  #pending = 0;
  readonly #listings = { begun: 0, shown: 0 };
  #failures = 0;
  #ping: Promise<void> | undefined;
  /** Over HTTP, word of a change comes on a stream of its own: it may be later than the call's answer, or never come. */
  #isListInDoubt = false;
  /** The listing that looks for a change, until it ends. */
  #change: Promise<void> | undefined;
  #stopped = false;
  #cancelTimer = (): void => {};

  constructor(
    readonly name: string,
    readonly launch: Launch,
    private readonly deps: ServerDeps,
  ) {
    this.#login = loginFor(name, launch, deps);
    this.offer = { reason: `The server "${name}" is starting.`, transient: true };
    this.attempt = this.#connect();
  }

  /** Whether it is connecting, or being asked for its tools. */
  get isStarting(): boolean {
    return this.#pending > 0;
  }

  /** Sends the call again only if the server turned it away for an expired session. */
  async call(name: string, args: JsonObject, isRepeat = false): Promise<CallOutcome> {
    if ("tools" in this.offer) await this.attempt;
    const connection = this.#connection;
    if (!connection)
      return unsent("reason" in this.offer ? this.offer.reason : "The server had just stopped.");
    try {
      const outcome = await connection.call(name, args);
      if (outcome.kind === "cut-off") void this.#checkAlive(connection);
      this.#isListInDoubt = "url" in this.launch && connection.mayChangeTools;
      return outcome;
    } catch (error) {
      // A session that was made a moment ago has not expired: the server means something else.
      if (error instanceof SessionExpired && isRepeat) return errorToOutcome(error.answer, this.deps.secrets);
      this.#lose(connection, error, !isRepeat);
      return error instanceof SessionExpired
        ? this.call(name, args, true)
        : unsent(this.#reasonsFor(error, "was lost", messageOf(error)).reason);
    }
  }

  /** Resolves when `offer` shows what the calls so far have done to the list of tools, or that has taken too long. */
  async catchUp(): Promise<void> {
    if (this.#isListInDoubt && this.#connection)
      this.#follow(this.#relist(this.#connection, { mayFail: true }));
    if (this.#change) await waitAtMost(this.deps.clock, NEW_LIST_MS, this.#change);
  }

  /** Starts the program afresh once its calls have ended. Calls that come meanwhile wait for it. */
  restart(): void {
    const connection = this.#connection;
    if (!connection) return;
    this.#connection = undefined;
    this.attempt = this.#retire(connection).then(() => this.#connect());
  }

  /** Takes up a login that has been added or removed, without waiting for the next try. */
  recheck(): void {
    if (!this.#login || this.isStarting) return;
    if (this.#connection) void this.#relist(this.#connection);
    else this.attempt = this.#connect();
  }

  /** A server that works on one thing at a time cannot answer during a call, so it is then left to the call's own timeout. */
  async ping(): Promise<void> {
    if (this.#connection && !this.#connection.isCalling) await this.#checkAlive(this.#connection);
  }

  /** Resolves when the calls now under way have ended. */
  async drain(): Promise<void> {
    await Promise.all([...this.#open].map((connection) => connection.drain()));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#connection = undefined;
    this.#cancelTimer();
    await Promise.all([...this.#open].map((connection) => connection.close()));
    await Promise.all([this.attempt, this.#login?.settled()]);
  }

  /** The handshake is tried first, since some older servers exit or hang at any other first message. */
  async #connect(): Promise<void> {
    this.#cancelTimer();
    this.#pending++;
    try {
      let failure = await this.#connectAs("handshake");
      if (failure?.error instanceof HandshakeRefused) {
        const second = await this.#connectAs("stateless");
        if (!second || second.hasOpened || failure.error.isOverRevision) failure = second;
      }
      const failed = "url" in this.launch ? "cannot be reached" : "could not start";
      if (failure) this.#retry(failure.error, failed, failure.cause);
    } finally {
      this.#pending--;
    }
  }

  async #connectAs(era: Era): Promise<{ error: unknown; cause: string; hasOpened: boolean } | undefined> {
    const { open, transport } = await this.#partsFor(era);
    if (this.#stopped) return undefined;
    const connection = new Connection(this.name, this.launch, transport, this.deps);
    this.#open.add(connection);
    let hasOpened = false;
    try {
      const offer = await this.#withTimeout(async (signal) => {
        await connection.open(open, signal);
        hasOpened = true;
        return connection.offer(signal);
      });
      if (this.#stopped) await this.#retire(connection);
      else {
        this.#connection = connection;
        this.#setOffer(offer);
        this.#watch(connection);
      }
      return undefined;
    } catch (error) {
      await this.#retire(connection);
      return { error, cause: transport.explain(error), hasOpened };
    }
  }

  async #partsFor(era: Era): Promise<{ open: OpenSession; transport: ServerTransport }> {
    const { launch, deps } = this;
    const stateless = era === "stateless" ? await import("./stateless-session.ts") : undefined;
    const open = stateless?.openSession ?? openSession;
    if (!("url" in launch))
      return { open, transport: new ProcessTransport(launch, deps.secrets, deps.sandbox) };
    const { RemoteTransport } = await import("./remote-transport.ts");
    const login = launch.headers.authorization ? undefined : this.#login;
    return { open, transport: new RemoteTransport(launch, login, stateless?.StreamableHTTPClientTransport) };
  }

  #watch(connection: Connection): void {
    connection.watch({
      onClose: () => this.#lose(connection),
      onToolsChanged: () => this.#follow(this.#relist(connection)),
    });
    const checkLater = (): void =>
      this.#after(CHECK_EVERY_MS, () => {
        checkLater();
        void this.#relist(connection);
      });
    this.#after(STEADY_MS, () => {
      this.#failures = 0;
      if ("url" in this.launch) checkLater();
    });
  }

  #follow(listing: Promise<void>): void {
    const change = listing.then(() => {
      if (this.#change === change) this.#change = undefined;
    });
    this.#change = change;
  }

  /** With `mayFail`, a server that will not list its tools just now keeps those that it has. */
  async #relist(connection: Connection, { mayFail = false } = {}): Promise<void> {
    if (connection !== this.#connection) return;
    this.#isListInDoubt = false;
    this.#pending++;
    const listing = ++this.#listings.begun;
    try {
      const offer = await this.#withTimeout((signal) => connection.offer(signal));
      // Answers may come in any order, and an older list must not replace a newer.
      if (connection !== this.#connection || listing < this.#listings.shown) return;
      this.#listings.shown = listing;
      this.#setOffer(offer);
    } catch (error) {
      if (!mayFail) this.#lose(connection, error);
    } finally {
      this.#pending--;
    }
  }

  /**
   * A frozen server keeps its connection open. While it does not answer it offers nothing, so that calls wait instead of
   * being cut off, and after a minute it is restarted. Resolves as soon as it has answered or is late.
   */
  #checkAlive(connection: Connection): Promise<void> {
    if (connection !== this.#connection) return Promise.resolve();
    this.#ping ??= new Promise((resolve) => {
      const { clock } = this.deps;
      const frozen = {
        reason: `The server "${this.name}" is running, but does not answer.`,
        transient: true,
      };
      const cancelTimer = clock.at(clock.now() + PING_MS, () => {
        if (connection === this.#connection) this.#setOffer(frozen);
        resolve();
      });
      void this.#withTimeout((signal) => connection.ping(signal))
        .then(
          () => (this.offer === frozen ? this.#relist(connection) : undefined),
          (error) => this.#lose(connection, error),
        )
        .finally(() => {
          cancelTimer();
          this.#ping = undefined;
          resolve();
        });
    });
    return this.#ping;
  }

  #setOffer(offer: Offer): void {
    this.offer = offer;
    if ("tools" in offer) this.lastOffered = offer;
    this.deps.onChange?.();
  }

  #lose(connection: Connection, error?: unknown, mayRenew = true): void {
    if (connection !== this.#connection) return;
    this.#connection = undefined;
    void this.#retire(connection);
    if (error instanceof SessionExpired && mayRenew) this.attempt = this.#connect();
    else if (error) this.#retry(error, "was lost", messageOf(error));
    else
      this.#retry(error, "url" in this.launch ? "closed the connection" : "stopped, and is being restarted");
  }

  /** Closing at once would cut off the calls that may yet be answered, or be turned away unmade. */
  async #retire(connection: Connection): Promise<void> {
    await connection.drain();
    await connection.close();
    this.#open.delete(connection);
  }

  #retry(error: unknown, what: string, cause?: string): void {
    const reasons = this.#reasonsFor(error, what, cause);
    const reason = reasons.rawReason ?? reasons.reason;
    this.#setOffer({ ...reasons, transient: true });
    if (this.#stopped) return;
    const delayMs = backoff(++this.#failures, LONGEST_BACKOFF_MS);
    this.deps.log.warn({ retryIn: formatDuration(delayMs) }, reason);
    this.#after(delayMs, () => {
      this.attempt = this.#connect();
    });
  }

  #reasonsFor(error: unknown, what: string, cause?: string): Omit<Unavailable, "transient"> {
    const server = `The server "${this.name}"`;
    if (this.launch.perPerson && (error instanceof LoginNeeded || error instanceof KeyRefused))
      return { reason: `${server} refused the account.`, login: { server: this.name, hasLapsed: true } };
    if (error instanceof LoginNeeded)
      return { reason: `${server} needs you to sign in: intray mcp login ${shellWord(this.name)}` };
    if (error instanceof ScopeNeeded) return { reason: error.message };
    if (!cause) return { reason: `${server} ${what}.` };
    const { secrets, mask = String } = this.deps;
    const said = clip(oneLine(mask(secrets.mask(cause))), 400);
    return {
      reason: `${server} ${what}. An admin can see why with intray status.`,
      rawReason: `${server} ${what}: ${said}${/[.?]$/.test(said) ? "" : "."}`,
    };
  }

  /** A server waits for one thing at a time. */
  #after(ms: number, task: () => void): void {
    this.#cancelTimer();
    this.#cancelTimer = this.deps.clock.at(this.deps.clock.now() + ms, task);
  }

  #withTimeout<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const tooSlow = new Error(`no answer within ${formatDuration(TIMEOUT_MS)}`);
    return withDeadline(this.deps.clock, TIMEOUT_MS, tooSlow, (signal) =>
      work(signal).catch((error) => Promise.reject(signal.aborted ? tooSlow : error)),
    );
  }
}

/** A server that is `perPerson` is never sent the shared login. */
function loginFor(name: string, launch: Launch, deps: ServerDeps): Login | undefined {
  if (!("url" in launch)) return undefined;
  if (!launch.perPerson) return new Login(name, launch, sharedTokens(name, launch), deps);
  const isOAuth = launch.perPerson.values.length === 0;
  return isOAuth && deps.tokens ? new Login(name, launch, deps.tokens, deps) : undefined;
}
