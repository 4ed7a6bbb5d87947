// The calls whose requests this process has yet to answer, so that a cancellation reaches them even if it cannot be stored.

import type { Exchange } from "./exchange.ts";

export class OpenRequests {
  readonly #byKey = new Map<string, AbortController>();

  /** Returns the same exchange, in which a cancellation of the request `key` counts as hanging up. */
  watch(exchange: Exchange, key: string): Exchange {
    const cancelling = new AbortController();
    this.#byKey.set(key, cancelling);
    return {
      ...exchange,
      signal: AbortSignal.any([exchange.signal, cancelling.signal]),
      wasSent: exchange.wasSent.then((isSent) => {
        if (this.#byKey.get(key) === cancelling) this.#byKey.delete(key);
        return isSent && !cancelling.signal.aborted;
      }),
    };
  }

  cancel(key: string): void {
    this.#byKey.get(key)?.abort();
  }
}
