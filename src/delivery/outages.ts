// Decides when failed posts amount to an outage of a platform. During an outage the platform's people count
// as unreachable, so their Actions go to someone else.
import { audienceOf, type CurrentConfig } from "../config/config.ts";
import { absentPeople, noteAbsent, notePresent } from "../inbox/people.ts";
import { MINUTE } from "../lib/clock.ts";
import type { Platform } from "../lib/platforms.ts";
import type { Db, Tx, Writer } from "../store/store.ts";
import { type Adapters, destinationOf } from "./destinations.ts";
import { OUTAGE_MS } from "./retries.ts";

export class Outages {
  /** When each platform's present run of failed posts began. */
  readonly #downSince = new Map<Platform, number>();

  constructor(private readonly deps: { store: Writer; config: CurrentConfig; adapters: Adapters }) {}

  async noteFailure(tx: Tx, platform: Platform, cause: string): Promise<void> {
    // The clock may have been set back since.
    const since = Math.min(this.#downSince.get(platform) ?? tx.now, tx.now);
    this.#downSince.set(platform, since);
    if (tx.now - since >= OUTAGE_MS) await noteAbsent(tx, this.#peopleOn(platform), "outage", cause);
  }

  async end(tx: Tx, platform: Platform): Promise<void> {
    this.#downSince.delete(platform);
    await notePresent(tx, await this.#peopleMarkedAbsent(tx.db, platform));
  }

  /**
   * For a platform that has no failing post left to retry: ends its outage if it is connected again. Returns
   * when to check again.
   */
  async review(platform: Platform, now: number): Promise<number | undefined> {
    const { store, adapters } = this.deps;
    const isDown =
      this.#downSince.has(platform) || (await this.#peopleMarkedAbsent(store.db, platform)).length > 0;
    if (!isDown) return undefined;
    if (!adapters[platform]?.health().connected) return now + MINUTE;
    await store.write((tx) => this.end(tx, platform));
    return undefined;
  }

  /** Read from the store, because the outage may have begun under an earlier leader. */
  async #peopleMarkedAbsent(db: Db, platform: Platform): Promise<string[]> {
    const marked = (await absentPeople(db)).filter(({ absence }) => absence === "outage");
    if (marked.length === 0) return [];
    const onPlatform = new Set(this.#peopleOn(platform));
    return marked.flatMap(({ id }) => (onPlatform.has(id) ? id : []));
  }

  #peopleOn(platform: Platform): string[] {
    const { config, adapters } = this.deps;
    return audienceOf(config()).flatMap((person) =>
      destinationOf(person, adapters).platform === platform ? person.id : [],
    );
  }
}
