// The processes and connections that act with people's own accounts. Each starts when a run needs it, and stops when idle.
import { isDeepStrictEqual } from "node:util";
import { type Clock, MINUTE } from "../../lib/clock.ts";
import type { HostedServer } from "./hosted.ts";
import type { PersonalLaunch } from "./per-person.ts";

export const IDLE_MS = 5 * MINUTE;
/** For all people and servers together, in one replica. */
export const MOST_AT_ONCE = 20;

/** What a process or a connection is good for. It serves nothing else. */
export interface Purpose {
  server: string;
  launch: PersonalLaunch;
  accountId: string;
}

interface Slot extends Purpose {
  hosted: HostedServer;
  users: number;
  /** It takes no more work, and stops when its last user has finished. */
  isRetired: boolean;
  stopped?: Promise<void>;
  cancelTimer(): void;
}

export class AccountPool {
  /** Least recently used first. One that is stopping still counts. */
  readonly #slots = new Set<Slot>();
  readonly #waiting: (() => void)[] = [];
  #isClosed = false;

  constructor(private readonly clock: Clock) {}

  get isStopping(): boolean {
    return [...this.#slots].some(({ stopped }) => stopped);
  }

  /** Runs `work` once the server has started or failed to. Waits while every slot is busy. Undefined after `close`. */
  async use<T>(
    purpose: Purpose,
    start: () => HostedServer,
    work: (hosted: HostedServer) => Promise<T>,
  ): Promise<T | undefined> {
    const slot = await this.#take(purpose, start);
    if (!slot) return undefined;
    try {
      await slot.hosted.server.attempt;
      return await work(slot.hosted);
    } finally {
      this.#release(slot);
    }
  }

  /** Stops each that is no longer wanted, once its calls have ended. */
  keepOnly(isWanted: (purpose: Purpose) => boolean): void {
    for (const slot of this.#slots) if (!isWanted(slot)) this.#retire(slot);
  }

  /** Cuts off the calls that are under way. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#wakeWaiting();
    await Promise.all([...this.#slots].map((slot) => this.#stop(slot)));
  }

  async #take(purpose: Purpose, start: () => HostedServer): Promise<Slot | undefined> {
    while (!this.#isClosed) {
      const slot = this.#find(purpose) ?? this.#open(purpose, start);
      if (slot) {
        slot.cancelTimer();
        slot.users++;
        return slot;
      }
      const idle = [...this.#slots].find(({ users }) => users === 0);
      if (idle && !this.isStopping) this.#retire(idle);
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    }
    return undefined;
  }

  #find({ accountId, launch }: Purpose): Slot | undefined {
    // One that was lost while idle is backing off, and a run should not have to wait for that.
    for (const slot of this.#slots) if (slot.users === 0 && hasFailed(slot)) this.#retire(slot);
    return [...this.#slots].find(
      (slot) => !slot.isRetired && slot.accountId === accountId && isDeepStrictEqual(slot.launch, launch),
    );
  }

  #open(purpose: Purpose, start: () => HostedServer): Slot | undefined {
    if (this.#slots.size >= MOST_AT_ONCE) return undefined;
    const slot = { ...purpose, hosted: start(), users: 0, isRetired: false, cancelTimer() {} };
    this.#slots.add(slot);
    return slot;
  }

  #release(slot: Slot): void {
    if (--slot.users > 0) return;
    // It is the run that tries again, so that a bad token is not sent over and over with nobody waiting.
    if (slot.isRetired || hasFailed(slot)) this.#retire(slot);
    else {
      this.#slots.delete(slot);
      this.#slots.add(slot);
      slot.cancelTimer = this.clock.at(this.clock.now() + IDLE_MS, () => this.#retire(slot));
      this.#wakeWaiting();
    }
  }

  #retire(slot: Slot): void {
    slot.isRetired = true;
    if (slot.users === 0) void this.#stop(slot);
  }

  #stop(slot: Slot): Promise<void> {
    slot.isRetired = true;
    slot.cancelTimer();
    slot.stopped ??= slot.hosted.stop().finally(() => {
      this.#slots.delete(slot);
      this.#wakeWaiting();
    });
    return slot.stopped;
  }

  #wakeWaiting(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}

function hasFailed({ hosted: { server } }: Slot): boolean {
  return "reason" in server.offer && !server.isStarting;
}
