import type { LocalAdapter } from "../../adapters/local/index.ts";
import type { Adapters } from "../delivery/destinations.ts";
import type { OperationDeps } from "../operations/deps.ts";

export interface HttpDeps extends OperationDeps {
  /** The operator's token. It also signs the local page's links and cookies. */
  token: string;
  adapters: Adapters & { local: LocalAdapter };
  /** Resolves when requests can be served well: the servers are up, or have had a fair chance. */
  warm: Promise<void>;
  /** Aborts when the service begins to stop. */
  stopping: AbortSignal;
  isReady(): boolean;
}
