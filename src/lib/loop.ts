import { backoff, type Clock, MINUTE } from "./clock.ts";
import type { Log } from "./log.ts";

/** Does whatever is due, and returns when it next wants to run, if it knows. */
export type Pass = () => Promise<number | undefined>;

/** Runs a pass when woken or when its time comes, never two at once. A pass that throws is tried again. */
export class Loop {
  #running: Promise<void> | undefined;
  #wokenAgain = false;
  #started = false;
  #failures = 0;
  #cancelTimer = (): void => {};

  constructor(
    private readonly name: string,
    private readonly pass: Pass,
    private readonly deps: { clock: Clock; log: Log },
  ) {}

  get busy(): boolean {
    return this.#running !== undefined;
  }

  start(): void {
    this.#started = true;
    this.wake();
  }

  wake(): void {
    if (!this.#started) return;
    this.#wokenAgain = true;
    this.#running ??= this.#run();
  }

  async stop(): Promise<void> {
    this.#started = false;
    await this.#running;
    this.#cancelTimer();
  }

  async #run(): Promise<void> {
    do {
      // SQLite answers without leaving the microtask queue, so a busy loop would starve the sockets.
      await new Promise(setImmediate);
      this.#wokenAgain = false;
      this.#cancelTimer();
      const next = await this.#attempt();
      if (next !== undefined) this.#cancelTimer = this.deps.clock.at(next, () => this.wake());
    } while (this.#wokenAgain && this.#started);
    this.#running = undefined;
  }

  async #attempt(): Promise<number | undefined> {
    try {
      const next = await this.pass();
      this.#failures = 0;
      return next;
    } catch (err) {
      this.deps.log.error({ err }, `The ${this.name} failed, and will try again`);
      return this.deps.clock.now() + backoff(++this.#failures, MINUTE);
    }
  }
}
