import { earliest } from "../lib/clock.ts";
import {
  claimRuns,
  isAnyLeased,
  LEASE_MS,
  type Lease,
  LeaseLost,
  nextDueAt,
  reclaimLeases,
  releaseLease,
  renewLease,
  runUnderLease,
} from "../runs/queue.ts";
import { stoppingOf } from "../runs/runs.ts";
import { requeueRunningIn } from "../runs/state.ts";
import { fromJson } from "../store/tables/index.ts";
import { Refusal } from "../words/refusal.ts";
import { executeRun } from "./execute.ts";
import type { Graph } from "./graph.ts";
import type { AgentDeps } from "./run-context.ts";
import { Draining, RunOver } from "./stops.ts";

const RENEW_EVERY_MS = LEASE_MS / 3;
/** Nothing else can write meanwhile. */
const MOST_CLAIMED_AT_ONCE = 16;

interface ActiveRun {
  lease: Lease;
  stop: AbortController;
  over: Promise<void>;
}

/** Claims runs up to `limits.concurrency`, keeps their leases alive, and requeues those of a dead worker. */
export class Worker {
  readonly #active = new Set<ActiveRun>();
  /** Leases of runs that stopped while the store could not be written. */
  readonly #unreleased = new Set<Lease>();
  #renewAt = 0;
  #failedToRenew = false;
  #draining = false;

  constructor(
    private readonly deps: AgentDeps,
    private readonly graph: Graph,
    /** Asks for another pass. */
    private readonly wake: () => void,
  ) {}

  get isIdle(): boolean {
    return this.#active.size === 0;
  }

  async pass(): Promise<number | undefined> {
    const { store, clock } = this.deps;
    if (clock.now() >= this.#renewAt || this.#renewAt > clock.now() + RENEW_EVERY_MS) await this.#reconcile();
    await this.#stopCancelled();
    await this.#requeueUnreleased();

    const dueAt = await this.#takeRuns();
    return earliest([
      dueAt,
      this.#active.size > 0 || (await isAnyLeased(store.db)) ? this.#renewAt : undefined,
    ]);
  }

  /** Returns when the next run falls due. Replicas all take from the one queue, each while it has a free slot. */
  async #takeRuns(): Promise<number | undefined> {
    const { store, clock } = this.deps;
    if (this.#freeSlots() <= 0) return undefined;
    const dueAt = await nextDueAt(store.db);
    if (dueAt === undefined || dueAt > clock.now()) return dueAt;
    const leases = await store.write((tx) =>
      claimRuns(tx, Math.min(this.#freeSlots(), MOST_CLAIMED_AT_ONCE)),
    );
    for (const lease of leases) {
      // A drain that began during the claim would not wait for this run, so it goes back untouched.
      if (this.#draining) await this.#requeue(lease);
      else this.#begin(lease);
    }
    // The rest are left to the next pass, since leases are renewed, and cancels noticed, only between passes.
    if (this.#freeSlots() > 0) this.wake();
    return undefined;
  }

  /** Takes no more work, and resolves when each run has stopped at a safe point. */
  async drain(): Promise<void> {
    this.#draining = true;
    while (this.#active.size > 0) {
      for (const active of this.#active) active.stop.abort(new Draining());
      await Promise.all([...this.#active].map((active) => active.over));
    }
  }

  #freeSlots(): number {
    return this.#draining ? 0 : this.deps.config().limits.concurrency - this.#active.size;
  }

  /** Renews before it reclaims, so that a machine waking from sleep does not take its own runs for dead. */
  async #reconcile(): Promise<void> {
    // If the database has been away, other replicas could not renew either. They get one round to do so.
    const mayReclaim = !this.#failedToRenew;
    this.#failedToRenew = true;
    this.#renewAt = await this.deps.store.write(async (tx) => {
      for (const { lease, stop } of this.#active)
        if (!(await renewLease(tx, lease))) stop.abort(new LeaseLost());
      if (mayReclaim) await reclaimLeases(tx, tx.now);
      return tx.now + RENEW_EVERY_MS;
    });
    this.#failedToRenew = false;
  }

  /** Sooner than their leases would lapse. The ledger knows what they had made. */
  async #requeueUnreleased(): Promise<void> {
    for (const lease of this.#unreleased) {
      await this.#requeue(lease);
      this.#unreleased.delete(lease);
    }
  }

  #requeue(lease: Lease): Promise<void> {
    return this.deps.store.write(async (tx) => {
      if (!(await runUnderLease(tx, lease))) return;
      await releaseLease(tx, lease, 0);
      await requeueRunningIn(tx, lease.threadId);
    });
  }

  async #stopCancelled(): Promise<void> {
    for (const { lease, stop } of this.#active) {
      const stopping = await stoppingOf(this.deps.store.db, lease.runId);
      if (stopping) stop.abort(new RunOver(fromJson(stopping)));
    }
  }

  #begin(lease: Lease): void {
    const stop = new AbortController();
    const over = executeRun(this.deps, this.graph, lease, stop.signal)
      .catch((err) => {
        this.deps.log.error({ err, run: lease.runId }, "A run's lease could not be released, and will lapse");
        if (err instanceof Refusal && err.code === "not_ready") this.#unreleased.add(lease);
      })
      .finally(() => {
        this.#active.delete(active);
        this.wake();
      });
    const active = { lease, stop, over };
    this.#active.add(active);
  }
}
