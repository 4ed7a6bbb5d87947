// Writes that are ready at the same moment share one transaction, and so one wait for the disk.
//
// They run one after another, in the order in which they came. Each has a savepoint, so one that throws undoes only its own
// work. None is answered until the commit is on disk: even a refusal may rest on what an earlier one wrote.
import { CompiledQuery } from "kysely";
import type { Clock } from "../lib/clock.ts";
import type { Db, Engine, Topic } from "./engine.ts";

/** After this long a transaction takes no further write, so that those in it are answered and reads get their turn. */
export const LONGEST_SHARING_MS = 20;
/** PostgreSQL slows every reader down while a transaction has more than 64 savepoints. */
export const MOST_WRITES = 50;

const SAVEPOINT = CompiledQuery.raw("savepoint one_write");
const RELEASE = CompiledQuery.raw("release savepoint one_write");
const ROLL_BACK = CompiledQuery.raw("rollback to savepoint one_write");

/** What follows from a write outside the database. */
interface Effects {
  /** Whom to wake if it is kept. */
  topics: Set<Topic>;
  /** What to call if it is not. */
  undoings: (() => void)[];
}

type Work<T> = (db: Db, effects: Effects) => Promise<T>;

interface Write {
  /** Does the work, and returns how to answer its caller. */
  run: Work<() => void>;
  fail(error: unknown): void;
}

export class SharedCommits {
  readonly #waiting: Write[] = [];
  #working: Promise<void> | undefined;

  constructor(
    private readonly db: Db,
    private readonly engine: Engine,
    private readonly clock: Clock,
    private readonly wake: (topic: Topic) => void,
  ) {}

  /** Resolves when no write is left. Undefined if there is none now. */
  get working(): Promise<void> | undefined {
    return this.#working;
  }

  add<T>(work: Work<T>): Promise<T> {
    return new Promise((resolve, fail) => {
      const run: Write["run"] = async (db, effects) => {
        const result = await work(db, effects);
        return () => resolve(result);
      };
      this.#waiting.push({ run, fail });
      this.#working ??= this.#commitAll();
    });
  }

  /** One transaction at a time: more would only wait for each other, each holding a connection that a read could use. */
  async #commitAll(): Promise<void> {
    while (this.#waiting.length > 0) {
      // Whatever else has arrived in this turn of the event loop gets to ask for its write too.
      await new Promise(setImmediate);
      await this.#commitNext();
    }
    this.#working = undefined;
  }

  async #commitNext(): Promise<void> {
    const ready = this.#waiting.slice(0, MOST_WRITES);
    const effects = noEffects();
    const answers: (() => void)[] = [];
    // If the transaction cannot even begin, all that are ready fail with it.
    let taken = ready.length;
    try {
      await this.db.transaction().execute(async (db) => {
        const until = this.clock.elapsed() + LONGEST_SHARING_MS;
        taken = 0;
        for (const write of ready) {
          taken++;
          // A write that is alone has the transaction to undo it.
          answers.push(
            await (ready.length === 1 ? write.run(db, effects) : this.#inSavepoint(write, db, effects)),
          );
          if (this.clock.elapsed() >= until) break;
        }
        if (effects.topics.size > 0) await this.engine.announce?.(db, [...effects.topics]);
      });
    } catch (error) {
      undo(effects);
      for (const write of this.#waiting.splice(0, taken)) write.fail(error);
      return;
    }
    this.#waiting.splice(0, taken);
    for (const answer of answers) answer();
    for (const topic of effects.topics) this.wake(topic);
  }

  /** Throws only if the whole transaction is lost. */
  async #inSavepoint(write: Write, db: Db, shared: Effects): Promise<() => void> {
    const own = noEffects();
    await db.executeQuery(SAVEPOINT);
    try {
      const answer = await write.run(db, own);
      await db.executeQuery(RELEASE);
      for (const topic of own.topics) shared.topics.add(topic);
      shared.undoings.push(...own.undoings);
      return answer;
    } catch (error) {
      undo(own);
      await db.executeQuery(ROLL_BACK).catch((failure: unknown) => {
        // On a full disk SQLite has rolled everything back by itself, and only the first error names the cause.
        throw this.engine.explain(error) ? error : failure;
      });
      await db.executeQuery(RELEASE);
      return () => write.fail(error);
    }
  }
}

function noEffects(): Effects {
  return { topics: new Set(), undoings: [] };
}

function undo({ undoings }: Effects): void {
  for (const undoing of undoings.toReversed()) undoing();
}
