// Makes the gateway's calls, in every replica, whether or not their clients are still there.
//
// A replica takes an ask by writing its own `attempt` on it, and keeps it by pushing `dueAt` on. If the replica dies,
// `dueAt` passes: another takes the ask, or, if its call had been sent, tending.ts has a person asked about it.

import { randomUUID } from "node:crypto";
import { earliest, SECOND } from "../../lib/clock.ts";
import { isLoginAskedFor, serverAwaitedBy } from "../../lifecycle/awaiting-login.ts";
import { adminPause } from "../../runs/pauses.ts";
import type { Db, Tx } from "../../store/store.ts";
import { type AskRow, toJson } from "../../store/tables/index.ts";
import { unindexed } from "../../store/unindexed.ts";
import { phrase } from "../../words/phrase.ts";
import { openAsks } from "../asks.ts";
import { Attempt } from "./attempt.ts";
import type { GatewayDeps } from "./exchange.ts";

const ATTEMPT_MS = 30 * SECOND;
const RENEW_EVERY_MS = ATTEMPT_MS / 3;
/** For each client, in each replica, so that one client's slow calls do not keep another's waiting. */
const MOST_AT_ONCE = 16;

export class CallMaker {
  readonly #active = new Map<string, { ask: AskRow; over: Promise<void> }>();
  readonly #draining = new AbortController();
  #renewAt = 0;

  constructor(
    private readonly deps: GatewayDeps,
    /** Asks for another pass. */
    private readonly wake: () => void,
  ) {}

  get isIdle(): boolean {
    return this.#active.size === 0;
  }

  async pass(): Promise<number | undefined> {
    const { store, clock } = this.deps;
    if (Math.abs(this.#renewAt - clock.now()) > RENEW_EVERY_MS || clock.now() >= this.#renewAt)
      await this.#renew();

    const later: number[] = [];
    for (const ask of await asksToWorkOn(store.db)) {
      if (ask.dueAt !== null && ask.dueAt > clock.now()) later.push(ask.dueAt);
      // The replica that was first may die, and nothing would then wake this one.
      else if (this.#hasRoomFor(ask) && !(await this.#begin(ask))) later.push(clock.now() + ATTEMPT_MS);
    }
    return earliest([...later, this.isIdle ? undefined : this.#renewAt]);
  }

  /** Takes no more asks, and resolves when the calls under way have been recorded. */
  async drain(): Promise<void> {
    this.#draining.abort();
    while (!this.isIdle) await Promise.all([...this.#active.values()].map(({ over }) => over));
  }

  #hasRoomFor({ id, client }: AskRow): boolean {
    const theirs = [...this.#active.values()].filter(({ ask }) => ask.client === client);
    return !this.#draining.signal.aborted && !this.#active.has(id) && theirs.length < MOST_AT_ONCE;
  }

  async #renew(): Promise<void> {
    const { store, clock } = this.deps;
    const attempts = [...this.#active.values()].map(({ ask }) => ask);
    const startedAt = clock.now();
    if (attempts.length > 0)
      await store.write(async ({ db, now }) => {
        for (const { id, attempt } of attempts)
          await db
            .updateTable("asks")
            .set({ dueAt: now + ATTEMPT_MS })
            .where((eb) => eb.and({ id, attempt }))
            .execute();
      });
    this.#renewAt = startedAt + RENEW_EVERY_MS;
  }

  /** False if another replica was first. */
  async #begin(found: AskRow): Promise<boolean> {
    const ask = await this.deps.store.write((tx) => take(tx, found.id));
    if (!ask) return false;
    const over = new Attempt(this.deps, ask, this.#draining.signal)
      .run()
      .catch((err) =>
        this.deps.log.error({ err, ask: ask.id }, "An attempt at a call was not recorded, and will lapse"),
      )
      .finally(() => {
        this.#active.delete(ask.id);
        this.wake();
      });
    this.#active.set(ask.id, { ask, over });
    return true;
  }
}

/** Those that are to be asked about or made, oldest first, but for those that only a person can let go on. */
async function asksToWorkOn(db: Db): Promise<AskRow[]> {
  const found = await waitingForIntray(db)
    .selectAll("asks")
    .select("owner")
    .orderBy(unindexed("seq"))
    .orderBy("asks.step")
    .execute();
  const asks: AskRow[] = [];
  for (const { owner, ...ask } of found) {
    if (ask.heldUpBy === toJson(phrase("waitsForResume")) && (await adminPause(db))) continue;
    const server = serverAwaitedBy(ask.heldUpBy);
    if (!server || !(await isLoginAskedFor(db, owner, server))) asks.push(ask);
  }
  return asks;
}

function waitingForIntray(db: Db) {
  return openAsks(db).where("madeBy", "=", "intray").where("state", "in", ["proposed", "cleared"]);
}

/** Undefined if another replica was first. */
function take({ db, now }: Tx, id: string): Promise<AskRow | undefined> {
  return db
    .updateTable("asks")
    .set({ attempt: randomUUID(), dueAt: now + ATTEMPT_MS })
    .where("id", "=", id)
    .where("id", "in", waitingForIntray(db).select("asks.id"))
    .where((eb) => eb("dueAt", "is", null).or("dueAt", "<=", now))
    .returningAll()
    .executeTakeFirst();
}

/** For a process that knows that it is the only one: whoever was at work on an ask is dead. */
export async function endEarlierAttempts({ db, now }: Tx): Promise<void> {
  await db
    .updateTable("asks")
    .set({ dueAt: now })
    .where("id", "in", openAsks(db).select("asks.id").where("madeBy", "=", "intray"))
    .execute();
}
