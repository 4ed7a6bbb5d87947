// LangGraph's `interrupt()` finds its node through a global store. The stock one is an AsyncLocalStorage, which on
// Node 20 hooks every promise in the process, and lets one run's context leak into whatever that run wakes.
import { AsyncLocalStorageProviderSingleton } from "@langchain/core/singletons";

let current: unknown;

/** From then on a node's context lasts until its first `await`, so `interrupt()` has to come before that. */
export function keepNodeContextSynchronous(): void {
  AsyncLocalStorageProviderSingleton.initializeGlobalInstance({
    getStore: () => current,
    enterWith: () => {},
    run(context, work) {
      const outer = current;
      current = context;
      try {
        return work();
      } finally {
        current = outer;
      }
    },
  });
}
