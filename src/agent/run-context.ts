import type { Catalogue } from "../catalogue/catalogue.ts";
import { grantedTools, offerTo } from "../catalogue/readiness.ts";
import type { CurrentConfig } from "../config/config.ts";
import type { Home } from "../config/home.ts";
import type { GateContext } from "../gate/context.ts";
import type { Clock } from "../lib/clock.ts";
import type { Log } from "../lib/log.ts";
import type { Secrets } from "../lib/secrets.ts";
import { markUsesOwnAccount } from "../runs/amend.ts";
import { delegatorsOf } from "../runs/delegation.ts";
import { LEASE_MS, type Lease, LeaseLost, releaseLease, runUnderLease } from "../runs/queue.ts";
import type { Skill } from "../skills/skill.ts";
import type { Store, Tx } from "../store/store.ts";
import type { CallRow } from "../store/tables/index.ts";
import { fromJson, type RunRow } from "../store/tables/index.ts";
import { DELEGATE } from "../tools/builtins/delegate.ts";
import { skillFilesIn } from "../tools/builtins/read-skill-file.ts";
import type { OwnerTools } from "../tools/owner-tools.ts";
import { type LoginWanted, parseRef, type Tool } from "../tools/tool.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { phrase } from "../words/phrase.ts";
import type { Situation } from "./proposal.ts";
import { NeedsLogin, RunOver, runHeldUp, runParked, TransientFault } from "./stops.ts";

export interface AgentDeps {
  store: Store;
  toolbox: Toolbox;
  catalogue: Catalogue;
  home: Home;
  config: CurrentConfig;
  clock: Clock;
  log: Log;
  secrets: Secrets;
}

/** One worker's hold on one run, from claiming it until it waits or ends. */
export class RunContext {
  /** Kept from its last proposal, so that the next reads only what is new. */
  situation: Situation | undefined;
  /** A read that was claimed together with its turn, and that the next node is to send. */
  claimedRead: CallRow | undefined;
  /** The servers and APIs, as its owner reaches them. */
  readonly toolbox: OwnerTools;
  readonly #startedAt: number;
  #leaseSeenAt = 0;
  #skillFiles: string[] | undefined;

  constructor(
    readonly deps: AgentDeps,
    readonly lease: Lease,
    /** As of the last transaction. */
    public run: RunRow,
    readonly skill: Skill,
    /** Aborts a model call at once, and anything else before its next step. Never a tool call under way. */
    readonly signal: AbortSignal,
  ) {
    this.#startedAt = deps.clock.elapsed();
    this.toolbox = deps.toolbox.forRun(run.id);
  }

  /** The servers and APIs whose tools its skill is granted. */
  get servers(): string[] {
    return [...new Set(this.skill.tools.flatMap((pattern) => parseRef(pattern).server || []))];
  }

  /**
   * Finds out what the owner's own accounts offer now. A run that may use one is marked first, and so is each run that
   * its answer will reach, so that nothing of it ever goes to a channel.
   */
  async openAccounts(): Promise<void> {
    // A claimed call goes to the account that it was claimed for.
    if (this.claimedRead) return;
    const personal = this.toolbox.personalAmong(this.servers);
    if (personal.length > 0 && !this.run.usesOwnAccount)
      this.run = await this.record(async (tx, run) => {
        for (const above of await delegatorsOf(tx.db, run)) await markUsesOwnAccount(tx, above.run.id);
        return markUsesOwnAccount(tx, run.id);
      });
    await this.toolbox.refresh(personal);
  }

  /** Records what has already happened, as long as this worker still holds the lease. */
  record<T>(work: (tx: Tx, run: RunRow) => Promise<T>): Promise<T> {
    return underLease(this.deps.store, this.lease, (tx, run) => {
      this.run = run;
      this.#leaseSeenAt = tx.now;
      return work(tx, run);
    });
  }

  /** Records a step forward, unless the run has been cancelled in the meantime. */
  proceed<T>(work: (tx: Tx, run: RunRow) => Promise<T>): Promise<T> {
    return this.record((tx, run) => {
      if (run.stopping) throw new RunOver(fromJson(run.stopping));
      return work(tx, run);
    });
  }

  /** Throws LeaseLost if this process was suspended for so long that another worker took the run. */
  async confirmLease(): Promise<void> {
    if (this.deps.clock.now() - this.#leaseSeenAt > LEASE_MS / 3) await this.record(async () => {});
  }

  /** In the transaction that ends the run, which saves a commit. */
  async release(tx: Tx): Promise<void> {
    await releaseLease(tx, this.lease, this.deps.clock.elapsed() - this.#startedAt);
  }

  /** What the gate has to know, with the run as the present transaction has read it. */
  atGate(run: RunRow): GateContext {
    return {
      config: this.deps.config(),
      run,
      interruptOn: this.skill.interruptOn,
      isScripted: !!this.skill.steps,
      barred: this.deps.catalogue.whyBarred(this.skill, run),
    };
  }

  /** Parks the run if its owner may not use its skill. It can be retried once they may. */
  requireAccess(): void {
    const barred = this.deps.catalogue.whyBarred(this.skill, this.run);
    if (barred) throw runParked(barred);
  }

  get skillFiles(): string[] {
    this.#skillFiles ??= skillFilesIn(this.deps.catalogue.folderOf(this.skill.id));
    return this.#skillFiles;
  }

  /** The skill's tools as the servers offer them now. */
  tools(): Tool[] {
    const granted = grantedTools(this.skill, this.toolbox, this.deps.config());
    if ("tools" in granted) return granted.tools.flatMap((tool) => this.#forOwner(tool) ?? []);
    if (granted.login) this.#awaitLogin(granted.login);
    throw granted.transient ? new TransientFault(granted.reason) : runHeldUp(granted.reason);
  }

  /** Needs only the tool's own server, and waits for it whatever the cause: a person may have approved the call. */
  tool(ref: string): Tool {
    const offer = offerTo(this.skill, parseRef(ref).server, this.toolbox, this.deps.config());
    if ("reason" in offer && offer.login) this.#awaitLogin(offer.login);
    if ("reason" in offer) throw new TransientFault(offer.reason);
    const tool = offer.tools.find((candidate) => candidate.ref === ref);
    if (!tool) throw runParked(phrase("toolGone", ref));
    return tool;
  }

  /** Someone who may not use the server cannot sign in to it either, so they are not asked to. */
  #awaitLogin(login: LoginWanted): never {
    this.requireAccess();
    throw new NeedsLogin(login);
  }

  /** A model is told only of the delegates that the run's owner may use. */
  #forOwner(tool: Tool): Tool | undefined {
    if (tool.ref !== DELEGATE.ref) return tool;
    const delegates = this.skill.reach.delegates.filter((id) => this.deps.catalogue.isFor(this.run, id));
    return delegates.length > 0
      ? { ...tool, ...DELEGATE.toolFor({ ...this.skill.reach, delegates }) }
      : undefined;
  }
}

export function underLease<T>(
  store: Store,
  lease: Lease,
  work: (tx: Tx, run: RunRow) => Promise<T>,
): Promise<T> {
  return store.write(async (tx) => {
    const run = await runUnderLease(tx, lease);
    if (!run) throw new LeaseLost();
    return work(tx, run);
  });
}
