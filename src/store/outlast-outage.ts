import { type Clock, SECOND } from "../lib/clock.ts";
import { Refusal } from "../words/refusal.ts";

/** Less than a commit is asked about after its answer is lost, so a write that may have been made is never tried again. */
const KEEPS_TRYING_MS = 24 * SECOND;

/** Tries a write again while the database is out of reach. For what only this process knows, such as a call's result. */
export async function outlastOutage<T>(clock: Clock, write: () => Promise<T>): Promise<T> {
  const giveUpAt = clock.elapsed() + KEEPS_TRYING_MS;
  for (;;) {
    try {
      return await write();
    } catch (error) {
      const cause = error instanceof Refusal ? error.phrase : "";
      if (typeof cause === "string" || cause.key !== "databaseDown" || clock.elapsed() > giveUpAt)
        throw error;
      await new Promise<void>((resolve) => clock.at(clock.now() + SECOND, resolve));
    }
  }
}
