import { offerTo } from "../catalogue/readiness.ts";
import type { Home } from "../config/home.ts";
import type { GateContext } from "../gate/context.ts";
import { sha256 } from "../lib/hash.ts";
import type { Log } from "../lib/log.ts";
import { type Diagnosis, noteLastingFault, noteModelAnswered } from "../lifecycle/lasting-faults.ts";
import { amendRun, markOwnerOnly } from "../runs/amend.ts";
import { delegatorsOf } from "../runs/delegation.ts";
import { imagesOfTurn } from "../runs/images.ts";
import type { Turn } from "../runs/ledger.ts";
import { keepPrompt, type Prompt } from "../runs/prompts.ts";
import { toldStartOf } from "../runs/provenance.ts";
import { LEASE_MS, type Lease, LeaseLost, releaseLease, runUnderLease } from "../runs/queue.ts";
import type { Skill } from "../skills/skill.ts";
import type { Store, Tx } from "../store/store.ts";
import type { CallRow } from "../store/tables/index.ts";
import { fromJson, type RunRow } from "../store/tables/index.ts";
import type { CallContext } from "../tools/builtins/builtin.ts";
import type { OwnerTools } from "../tools/owner-tools.ts";
import { type Image, parseRef, type Tool } from "../tools/tool.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { Situation } from "./proposal.ts";
import { ProposerContext, type ProposerDeps } from "./proposer-context.ts";
import { RunOver } from "./stops.ts";

export interface AgentDeps extends ProposerDeps {
  store: Store;
  toolbox: Toolbox;
  adapters: CallContext["adapters"];
  home: Home;
  log: Log;
}

/** One worker's hold on one run, from claiming it until it waits or ends. */
export class RunContext extends ProposerContext {
  /** Kept from its last proposal, so that the next reads only what is new. */
  situation: Situation | undefined;
  /** The reads that were claimed together with their turn, and that the next node is to send. */
  claimedReads: CallRow[] = [];
  /** The servers and APIs, as its owner reaches them. */
  readonly toolbox: OwnerTools;
  readonly #startedAt: number;
  #leaseSeenAt = 0;
  /** Known to be committed. `run` may show a mark that is then lost with the commit that it shares. */
  #isKeptToOwner: boolean;

  constructor(
    readonly deps: AgentDeps,
    readonly lease: Lease,
    /** As of the last transaction. */
    public run: RunRow,
    readonly skill: Skill,
    /** Aborts a model call at once, and anything else before its next step. Never a tool call under way. */
    readonly signal: AbortSignal,
  ) {
    super();
    this.#isKeptToOwner = !!run.ownerOnly;
    this.#startedAt = deps.clock.elapsed();
    this.toolbox = deps.toolbox.forRun(run.id);
  }

  get claimedRead(): boolean {
    return this.claimedReads.length > 0;
  }

  /** Finds out what the owner's own accounts offer now. A run that may use one is first kept to its owner. */
  async openAccounts(): Promise<void> {
    // A claimed call goes to the account that it was claimed for.
    if (this.claimedRead) return;
    const personal = this.toolbox.personalAmong(this.servers);
    if (personal.length > 0) await this.keepToOwner();
    await this.toolbox.refresh(personal);
  }

  /** Marks the run, and each run that its answer will reach, so that nothing more of them goes to a channel or a deputy. */
  async keepToOwner(): Promise<void> {
    if (this.#isKeptToOwner) return;
    this.run = await this.record(async (tx, run) => {
      for (const above of await delegatorsOf(tx.db, run)) await markOwnerOnly(tx, above.run.id);
      return markOwnerOnly(tx, run.id);
    });
    this.#isKeptToOwner = true;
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

  /** Undefined where `tool` would stop the run. */
  toolIfReachable(ref: string): Tool | undefined {
    const offer = offerTo(this.skill, parseRef(ref).server, this.toolbox, this.deps.config());
    return "tools" in offer ? offer.tools.find((tool) => tool.ref === ref) : undefined;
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

  timeOfStep(): number {
    // A trial's clock runs on from the time that its thread was first told.
    const first = this.situation?.earlierRuns[0]?.run ?? this.run;
    return this.deps.clock.now() + toldStartOf(first) - first.createdAt;
  }

  imagesOf(turn: Turn | undefined): Promise<Image[]> {
    return imagesOfTurn(this.deps.store.db, turn);
  }

  /** Before the request is sent, so that a run which its model fails also shows what it asked. */
  override async noteRequest(model: string, prompt: Prompt, situation: Situation): Promise<void> {
    const { history, guidance = [] } = situation;
    const isFirst = !history.some(({ source }) => source === "model");
    if (!isFirst && model === this.run.model) return;
    const guidanceHash =
      guidance.length > 0 ? sha256(JSON.stringify(guidance.map(({ text }) => text))) : null;
    await this.record(async (tx, { id }) => {
      await amendRun(tx, id, { model, guidanceHash });
      if (isFirst) await keepPrompt(tx, id, prompt);
    });
  }

  async noteModelHealth(name: string, fault?: Diagnosis): Promise<void> {
    if (this.run.trial) return;
    const { store } = this.deps;
    if (fault) await store.write((tx) => noteLastingFault(tx, { kind: "model", name }, fault));
    else await noteModelAnswered(store, name);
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
