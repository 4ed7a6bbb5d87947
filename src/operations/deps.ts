// An operation is one thing that a person can do, whether from chat, the API or the local page. It takes these
// dependencies, the actor and typed input. It checks the actor's rights itself, and returns data or throws Refusal.

import type { Replays } from "../agent/replay/replays.ts";
import type { Catalogue } from "../catalogue/catalogue.ts";
import type { CurrentConfig } from "../config/config.ts";
import type { PersonEntry } from "../config/edit.ts";
import type { Home } from "../config/home.ts";
import type { Problem } from "../config/problems.ts";
import type { Adapters } from "../delivery/destinations.ts";
import type { Health } from "../inbox/health.ts";
import type { Clock } from "../lib/clock.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Log } from "../lib/log.ts";
import type { Secrets } from "../lib/secrets.ts";
import type { Store } from "../store/store.ts";
import type { Desk } from "../tools/concierge/desk.ts";
import type { Toolbox } from "../tools/toolbox.ts";

export interface OperationDeps {
  home: Home;
  store: Store;
  catalogue: Catalogue;
  /** These operations, as the concierge's tools reach them. */
  desk: Desk;
  config: CurrentConfig;
  secrets: Secrets;
  adapters: Adapters;
  toolbox: Toolbox;
  clock: Clock;
  health: Health;
  replays: Replays;
  log: Log;
  /** Where a browser on this machine reaches this process. */
  localUrl(): string;
  /** Reads the files and the store again, and applies what they say. */
  reload(): Promise<Problem[]>;
  /** Adds or amends the person in intray.yaml, and resolves once the change is applied. */
  setPerson(id: string, entry: PersonEntry): Promise<void>;
  /** Replaces all the settings that the person has chosen for themselves. */
  setPreferences(id: string, preferences: JsonObject): Promise<void>;
}
