import { isDeepStrictEqual } from "node:util";
import type { Home } from "../config/home.ts";
import { formatProblem, isError } from "../config/problems.ts";
import type { JsonObject } from "../lib/json.ts";
import { didYouMean } from "../lib/nearest.ts";
import { figure, head } from "../lib/text.ts";
import { Apis } from "./apis/apis.ts";
import type { Builtin, CallContext } from "./builtins/builtin.ts";
import type { ApprovedEntry } from "./mcp/approvals.ts";
import { type HostDeps, HostedServer } from "./mcp/hosted.ts";
import { shellWord } from "./mcp/launch.ts";
import { isPerPerson, type PersonalLaunch, type Values } from "./mcp/per-person.ts";
import { PersonalServers, type Trial } from "./mcp/personal-servers.ts";
import type { ServerDeps } from "./mcp/server.ts";
import { OwnerTools } from "./owner-tools.ts";
import type { Loan } from "./received/shelf.ts";
import { type CallOutcome, isApi, type Offer, parseRef, type Reader, unsent } from "./tool.ts";

const LONGEST_RESULT = 1_000_000;

/** Every tool that a run can reach. A run calls them through `forOwner`. */
export class Toolbox {
  #entries: ApprovedEntry[] = [];
  /** Why .mcp.json could not be read, if it could not. */
  #fileFault: string | undefined;
  /** Those that everyone shares, and that are kept running. */
  readonly #servers = new Map<string, HostedServer>();
  readonly #retiring = new Set<HostedServer>();
  readonly #personal: PersonalServers;
  readonly #hostDeps: HostDeps;
  readonly #stopping = new AbortController();

  readonly apis: Apis;

  constructor(private readonly deps: ServerDeps & { home: Home }) {
    this.apis = new Apis(deps);
    this.#hostDeps = { ...deps, specFiles: () => this.apis.files };
    this.#personal = new PersonalServers(this.#hostDeps);
  }

  get entries(): readonly ApprovedEntry[] {
    return this.#entries;
  }

  /** Also while a person's process is being stopped. */
  get isStarting(): boolean {
    return [...this.#servers.values()].some(({ server }) => server.isStarting) || this.#personal.isStopping;
  }

  /** False while .mcp.json cannot be read, since the server may still be in it. */
  isRemoved(server: string): boolean {
    return !this.#fileFault && !this.#entries.some(({ name }) => name === server);
  }

  /** Starts what is approved and stops what no longer is. Of two entries with one name, the later counts. */
  use(entries: ApprovedEntry[], fileFault?: string): void {
    this.#fileFault = fileFault;
    this.#entries = [...new Map(entries.map((entry) => [entry.name, entry])).values()];
    const wanted = new Map(
      this.#entries.map((entry) => [entry.name, entry.enabled && entry.approved ? entry.launch : undefined]),
    );
    for (const [name, hosted] of this.#servers) {
      if (!isDeepStrictEqual(wanted.get(name), hosted.server.launch)) void this.#retire(hosted);
      else hosted.server.recheck();
    }
    const personal = new Map<string, PersonalLaunch>();
    for (const [name, launch] of wanted) {
      if (isPerPerson(launch)) personal.set(name, launch);
      else if (launch && !this.#servers.has(name))
        this.#servers.set(name, new HostedServer(name, launch, this.#hostDeps));
    }
    this.#personal.use(personal);
  }

  /** Resolves when each server's latest attempt to start has succeeded or failed, and people's accounts have been read. */
  async settled(): Promise<void> {
    await this.reviewAccounts();
    await Promise.all([...this.#servers.values()].map(({ server }) => server.attempt));
  }

  /** Resolves when these servers' offers show any tools that their calls have switched on. Takes a few seconds at most. */
  async catchUp(servers: string[]): Promise<void> {
    await Promise.all(servers.map((name) => this.#servers.get(name)?.server.catchUp()));
  }

  /** Finds out which servers are frozen. Takes a few seconds at most. */
  async ping(): Promise<void> {
    await Promise.all([...this.#servers.values()].map(({ server }) => server.ping()));
  }

  offer(server: string): Offer {
    if (isApi(server)) return this.apis.offer(server);
    const offer = this.#personal.has(server)
      ? { tools: this.#personal.knownTools(server), isProvisional: true }
      : (this.#servers.get(server)?.server.offer ?? {
          reason: this.#whyNotRunning(server),
          transient: false,
        });
    return { ...offer, reservedFor: this.#entries.find(({ name }) => name === server)?.identity };
  }

  isPerPerson(server: string): boolean {
    return this.#personal.has(server);
  }

  /** What the server offers this person, or last did. It starts nothing, and is only good for describing tools. */
  lastOfferTo(person: string, server: string): Offer {
    const last = this.#personal.has(server)
      ? this.#personal.lastOfferTo(person, server)
      : this.#servers.get(server)?.server.lastOffered;
    if (!last) return this.offer(server);
    return { ...last, reservedFor: this.#entries.find(({ name }) => name === server)?.identity };
  }

  /** What the server offers this person now. It starts their own process if need be. Calls go through `forRun`. */
  async offerTo(person: string, server: string): Promise<Offer> {
    const general = this.offer(server);
    if ("reason" in general || !general.isProvisional) return general;
    const own = await this.#personal.offerTo({ person }, server);
    return "reason" in own ? own : { ...own, reservedFor: general.reservedFor };
  }

  /** What this run calls its tools through. */
  forRun(runId: string): OwnerTools {
    const shared = {
      offer: this.offer.bind(this),
      call: this.#callShared.bind(this),
      fitToKeep: this.#fitToKeep.bind(this),
    };
    return new OwnerTools(runId, shared, this.#personal);
  }

  /** Takes in the accounts that people have given or taken back. */
  reviewAccounts(): Promise<void> {
    return this.#personal.review();
  }

  tryValues(server: string, launch: PersonalLaunch, values: Values): Promise<Trial> {
    return this.#personal.tryValues(server, launch, values);
  }

  async callBuiltin(
    builtin: Builtin,
    args: JsonObject,
    context: Omit<CallContext, "reader" | "signal" | "specFiles">,
    reader: Reader,
  ): Promise<CallOutcome> {
    const whole = { ...context, reader, signal: this.#stopping.signal, specFiles: () => this.apis.files };
    return this.#fitToKeep(await builtin.call(args, whole), reader);
  }

  async stop(): Promise<void> {
    this.#stopping.abort(new Error("Intray was stopped"));
    await Promise.all(
      [...this.#servers.values(), ...this.#retiring, this.#personal].map((each) => each.stop()),
    );
  }

  async #callShared(ref: string, args: JsonObject, loan: Loan | undefined): Promise<CallOutcome> {
    if (isApi(ref)) return this.apis.call(ref, args, this.#stopping.signal);
    const { server, name } = parseRef(ref);
    return this.#servers.get(server)?.call(name, args, loan) ?? unsent(this.#whyNotRunning(server));
  }

  #fitToKeep(outcome: CallOutcome, reader: Reader): CallOutcome {
    if (outcome.kind === "cut-off") return outcome;
    // Masked before it is cut, so that the cut cannot leave half a secret behind.
    const isPassedOn = reader === "steps" && outcome.kind === "done";
    const text = isPassedOn ? outcome.text : this.deps.secrets.mask(outcome.text);
    return { ...outcome, text: outcome.isWhole ? text : cutResult(text, LONGEST_RESULT) };
  }

  async #retire(hosted: HostedServer): Promise<void> {
    this.#servers.delete(hosted.server.name);
    this.#retiring.add(hosted);
    await hosted.server.drain();
    await hosted.stop();
    this.#retiring.delete(hosted);
  }

  #whyNotRunning(name: string): string {
    const entry = this.#entries.find((candidate) => candidate.name === name);
    if (!entry) {
      if (this.#fileFault) return this.#fileFault;
      return `There is no server "${name}" in .mcp.json.${didYouMean(
        name,
        this.#entries.map((known) => known.name),
      )}`;
    }
    if (!entry.enabled) return `The server "${name}" is disabled in .mcp.json.`;
    if (this.#personal.has(name)) return `The server "${name}" has just changed.`;
    const error = entry.problems.find(isError);
    if (error) return formatProblem(error);
    return `The server "${name}" is new or changed, and waits for approval: intray mcp approve ${shellWord(name)}`;
  }
}

export function cutResult(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${head(text, length)}\n[Cut: these are the first ${figure(length)} of ${figure(text.length)} characters.]`;
}
