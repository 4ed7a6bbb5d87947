// The background work. Each loop sleeps until a commit wakes it, or its next time comes.

import { Graph } from "../agent/graph.ts";
import type { AgentDeps } from "../agent/run-context.ts";
import { Worker } from "../agent/worker.ts";
import { sweepWorktrees } from "../agent/worktree/reservation.ts";
import { planAttention } from "../attention/apply-plans.ts";
import { CallMaker } from "../clients/gateway/maker.ts";
import { tendClientRuns } from "../clients/tending.ts";
import { watchConnections } from "../delivery/connection-watch.ts";
import { Courier } from "../delivery/courier.ts";
import type { Adapters } from "../delivery/destinations.ts";
import type { Health } from "../inbox/health.ts";
import { indexer } from "../inbox/indexing.ts";
import { watchClients } from "../inbox/quiet-clients.ts";
import { SECOND, waitAtMost } from "../lib/clock.ts";
import { Loop, type Pass } from "../lib/loop.ts";
import { prune } from "../lifecycle/pruning.ts";
import { Mailroom } from "../triggers/mail/mailroom.ts";
import { Scheduler } from "../triggers/scheduler.ts";
import { followAccounts } from "./accounts.ts";
import { type Coordination, whileLeader } from "./coordination.ts";

/** Under the 30 seconds that Kubernetes allows before it kills. */
const DRAIN_MS = 25 * SECOND;

export class Loops {
  readonly #all: (Loop | Mailroom)[] = [];
  readonly #worker: Worker;
  readonly #callMaker: CallMaker;
  readonly #scheduling: Loop;
  readonly #mailroom: Mailroom;
  readonly #courier: Courier;

  constructor(
    private readonly deps: AgentDeps & { adapters: Adapters; health: Health; handOverIfDue(): Promise<void> },
    private readonly coordination: Coordination,
  ) {
    const { checkpoints, isLeader, leaderStore } = coordination;
    const leaderDeps = { ...deps, store: leaderStore };
    const scheduler = new Scheduler(deps);
    this.#worker = new Worker(deps, new Graph(checkpoints.saver), () => working.wake());
    this.#callMaker = new CallMaker(deps, () => calling.wake());
    this.#mailroom = new Mailroom(leaderDeps, isLeader);
    this.#courier = new Courier(leaderDeps, () => sending.wake());

    const afterHandOvers = (pass: Pass) => () => deps.handOverIfDue().then(pass);
    const working = new Loop("worker", () => this.#worker.pass(), deps);
    this.#all.push(working);
    const calling = this.add(new Loop("maker of the gateway's calls", () => this.#callMaker.pass(), deps));
    this.#scheduling = this.addForLeader(
      "scheduler",
      afterHandOvers(() => scheduler.pass()),
    );
    const planning = this.addForLeader(
      "planner",
      afterHandOvers(() => planAttention(deps, (tx) => scheduler.due(tx))),
    );
    const sending = this.addForLeader("courier", () => this.#courier.pass());
    deps.store.on("outbox", () => {
      this.#courier.noteChange();
      sending.wake();
    });
    for (const [name, pass] of this.#courier.sidePasses) {
      const delivering = this.addForLeader(name, pass);
      deps.store.on("outbox", () => delivering.wake());
    }
    const sweeping = this.addForLeader("sweeper of worktrees", () => sweepWorktrees(deps));
    const tending = this.addForLeader("tending of clients' runs", () => tendClientRuns(deps));
    this.addForLeader(
      "watch on quiet clients",
      afterHandOvers(async () => watchClients(deps)),
    );
    this.addForLeader("pruner", () => prune(deps, checkpoints));
    const indexing = this.addForLeader("indexer", indexer(deps));
    this.addForLeader("watch on connections", watchConnections(leaderDeps));
    this.#all.push(this.#mailroom);
    const following = this.add(new Loop("watch on accounts", followAccounts(deps), deps));

    deps.store.on("queue", () => working.wake());
    deps.store.on("attention", () => planning.wake());
    for (const topic of ["clients", "accounts"] as const)
      for (const loop of [tending, calling]) deps.store.on(topic, () => loop.wake());
    deps.store.on("activity", () => indexing.wake());
    deps.store.on("accounts", () => following.wake());
    deps.store.on("worktrees", () => sweeping.wake());
  }

  /** Resolves when the first attempt to open each mailbox has settled. */
  get mailboxesOpened(): Promise<unknown> {
    return this.#mailroom.opened;
  }

  get isIdle(): boolean {
    return (
      this.#worker.isIdle &&
      this.#callMaker.isIdle &&
      this.#courier.isIdle &&
      this.#all.every((loop) => !loop.busy)
    );
  }

  /** A loop that works in only one of several replicas. Add it before `start`. */
  addForLeader(name: string, pass: Pass): Loop {
    return this.add(new Loop(name, whileLeader(this.coordination, pass), this.deps));
  }

  /** A loop that works in every replica. Add it before `start`. */
  add(loop: Loop): Loop {
    this.#all.push(loop);
    return loop;
  }

  start(): void {
    for (const loop of this.#all) loop.start();
  }

  wake(): void {
    this.#courier.noteChange();
    for (const loop of this.#all) loop.wake();
  }

  async stopTriggers(): Promise<void> {
    await Promise.all([this.#scheduling.stop(), this.#mailroom.stop()]);
  }

  /** Gives the calls under way time to finish, and stops the courier last, so that it can report them. */
  async drainAndStop(): Promise<void> {
    const drained = Promise.all([this.#worker.drain(), this.#callMaker.drain()]);
    await waitAtMost(this.deps.clock, DRAIN_MS, drained);
    // A call that is still under way is cut off here, and recorded as an unknown outcome.
    await this.deps.toolbox.stop();
    await drained;
    await Promise.all([this.#courier.stop(), ...this.#all.map((loop) => loop.stop())]);
  }
}
