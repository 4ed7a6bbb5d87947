// Keeps the running service in step with intray.yaml, .mcp.json and what people set in chat.

import { unwatchFile, watchFile } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/config.ts";
import type { PersonEntry } from "../config/edit.ts";
import { setPerson } from "../config/edit.ts";
import type { Home } from "../config/home.ts";
import { loadConfigInSlices } from "../config/load.ts";
import {
  FileError,
  formatProblem,
  isError,
  type Problem,
  problemsOf,
  warningIn,
} from "../config/problems.ts";
import { secretsIn } from "../config/secrets.ts";
import { readTextFile } from "../config/text-file.ts";
import type { Env } from "../config/variables.ts";
import { storePreferences } from "../inbox/people.ts";
import { rerouteAll } from "../inbox/recipients.ts";
import type { Clock } from "../lib/clock.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Log } from "../lib/log.ts";
import { Loop } from "../lib/loop.ts";
import type { Secrets } from "../lib/secrets.ts";
import { serially } from "../lib/serially.ts";
import { nextChangeOfShift } from "../lifecycle/hand-overs.ts";
import { applyNewLimits } from "../lifecycle/parking.ts";
import { auditChangesOfFile } from "../runs/audit-changes.ts";
import type { Store, Tx } from "../store/store.ts";
import { withApprovals } from "../tools/mcp/approvals.ts";
import { filesServer, readMcpFile, type ServerEntry } from "../tools/mcp/config-file.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { adoptConfig, withPresentDuty, withWhatIsStored } from "./adopt-config.ts";

interface LiveConfigDeps {
  home: Home;
  env: Env;
  store: Store;
  toolbox: Toolbox;
  secrets: Secrets;
  clock: Clock;
  log: Log;
  /** Called after each reload, for whatever schedules itself by the configuration. */
  onChange(): void;
  /** Brings `env` up to date. */
  rereadEnv?(): Problem[];
}

export class LiveConfig {
  /** What the latest reload found. */
  problemsByFile: Record<string, Problem[]> = {};
  /** As written, without what people have set in chat. */
  #file: Config;
  #hasGoodFile = false;
  #nextShiftAt: number | undefined;
  #servers: ServerEntry[] = [];
  #stopListening = (): void => {};
  /** Tries again what the database was in no state to take, so that a saved rule is never dropped. */
  #reloading: Loop | undefined;
  readonly #onSave = (): void => this.#reloading?.start();

  constructor(
    public config: Config,
    private readonly deps: LiveConfigDeps,
  ) {
    this.#file = config;
  }

  get isReloading(): boolean {
    return this.#reloading?.busy ?? false;
  }

  /** A file with an error is set aside whole, and the last good one stays in force. With none, it throws FileError. */
  reload(): Promise<Problem[]> {
    return serially(this, () => this.#reload()).catch((error) => {
      this.#onSave();
      throw error;
    });
  }

  /** After a change in the store, or in a file that replicas share. */
  async reloadEverywhere(): Promise<Problem[]> {
    const problems = await this.reload();
    await this.deps.store.notifyReplicas("config");
    return problems;
  }

  /** Throws FileError while the file is set aside, since a change that is written into it would not apply. */
  async setPerson(id: string, entry: PersonEntry): Promise<void> {
    const { home, env } = this.deps;
    await this.reload();
    const errors = this.problemsByFile["intray.yaml"]?.filter(isError) ?? [];
    if (errors.length > 0) throw new FileError(errors);
    setPerson(home, env, id, entry);
    await this.reloadEverywhere();
  }

  /** Replaces all that a person has set for themselves. */
  async setPreferences(id: string, preferences: JsonObject): Promise<void> {
    await this.deps.store.write(async (tx) => {
      await storePreferences(tx, id, preferences);
      await rerouteAll(tx);
      await this.#use(tx, this.#file, await withWhatIsStored(tx.db, this.#file));
    });
    await this.deps.store.notifyReplicas("config");
  }

  /** Makes the hand-overs that are due, without reading the file. Returns when the next shift starts. */
  async handOver(): Promise<number | undefined> {
    if (this.config.rotas.size === 0) return undefined;
    const hasChanged = await this.deps.store.write(async (tx) => {
      const config = await withPresentDuty(tx, this.#file);
      this.#nextShiftAt = nextChangeOfShift(config, tx.now);
      if (isDeepStrictEqual(config.onDuty, this.config.onDuty)) return false;
      await this.#use(tx, this.#file, config);
      return true;
    });
    if (hasChanged) this.deps.onChange();
    return this.#nextShiftAt;
  }

  /** For work that may fall due at the very moment when a shift starts, and is then for whoever comes on duty. */
  async handOverIfDue(): Promise<void> {
    if (this.deps.clock.now() >= (this.#nextShiftAt ?? Infinity)) await this.handOver();
  }

  /** Polls, because change events do not cross every kind of mount, or survive an editor's rename. */
  watch(): void {
    const pass = (): Promise<undefined> => serially(this, () => this.#reload()).then(() => undefined);
    this.#reloading = new Loop("reload of the configuration", pass, this.deps);
    this.#stopListening = this.deps.store.on("config", this.#onSave);
    const { config, mcp, env } = this.deps.home;
    for (const file of [config, mcp, env])
      watchFile(file, { interval: 1000, persistent: false }, this.#onSave);
  }

  async stop(): Promise<void> {
    this.#stopListening();
    const { config, mcp, env } = this.deps.home;
    for (const file of [config, mcp, env]) unwatchFile(file, this.#onSave);
    const loop = this.#reloading;
    this.#reloading = undefined;
    await loop?.stop();
    await serially(this, async () => {});
  }

  async #reload(): Promise<Problem[]> {
    const { log } = this.deps;
    const byFile = {
      ".env": this.deps.rereadEnv?.() ?? [],
      "intray.yaml": await this.#reloadConfig(),
      // Before the servers start, so that their sandboxes know which files are specs.
      apis: await this.deps.toolbox.apis.use(this.config.apis),
      ".mcp.json": await this.#reloadServers(),
    };
    const problems = [...Object.values(byFile).flat(), ...this.#servers.flatMap((server) => server.problems)];
    for (const problem of problems) log[isError(problem) ? "error" : "warn"](formatProblem(problem));

    this.problemsByFile = byFile;
    // What is set in chat applies even while the file is set aside.
    if (byFile["intray.yaml"].some(isError))
      await this.deps.store.write(async (tx) =>
        this.#use(tx, this.#file, await withPresentDuty(tx, this.#file)),
      );
    this.deps.onChange();
    return problems;
  }

  async #reloadConfig(): Promise<Problem[]> {
    const { home, env } = this.deps;
    try {
      const text = readTextFile(home.config) ?? "";
      const saved = await loadConfigInSlices(home, env, text);
      const moved = [
        ...(isDeepStrictEqual(saved.listen, this.config.listen) ? [] : ["listen"]),
        ...(saved.feishu.mode === this.config.feishu.mode ? [] : ["feishu.mode"]),
      ];
      await this.#putInForce(saved, (renamed) => loadConfigInSlices(home, env, text, renamed));
      for (const secret of secretsIn(saved)) this.deps.secrets.add(secret);
      return moved.map((key) => warningIn(home.config, null, `A change to ${key} applies after a restart.`));
    } catch (error) {
      if (!this.#hasGoodFile) throw error;
      return problemsOf(error);
    }
  }

  async #putInForce(saved: Config, reread: (renamed: Map<string, string>) => Promise<Config>): Promise<void> {
    await this.deps.store.write(async (tx) => {
      const file = await adoptConfig(tx, this.deps.home, saved, reread);
      await auditChangesOfFile(tx, file, this.#hasGoodFile ? this.#file : undefined);
      if (!isDeepStrictEqual(limitsIn(file), limitsIn(this.#file))) await applyNewLimits(tx);
      await this.#use(tx, file, await withWhatIsStored(tx.db, file));
    });
    this.#hasGoodFile = true;
  }

  /** Before the commit, so that the next transaction never sees the new keys in the store and the old ones here. */
  async #use(tx: Tx, file: Config, config: Config): Promise<void> {
    // Another replica may have made the hand-over, while this one still routed to whoever was relieved.
    if (this.#hasGoodFile && !isDeepStrictEqual(config.onDuty, this.config.onDuty)) await rerouteAll(tx);
    const before = [this.#file, this.config] as const;
    [this.#file, this.config] = [file, config];
    tx.onUndo(() => {
      [this.#file, this.config] = before;
    });
  }

  async #reloadServers(): Promise<Problem[]> {
    const { home, env, secrets, store, toolbox } = this.deps;
    let problems: Problem[] = [];
    try {
      this.#servers = readMcpFile(home, env, secrets);
    } catch (error) {
      problems = problemsOf(error);
    }
    const entries = await withApprovals(store.db, [filesServer(home, this.config.folders), ...this.#servers]);
    toolbox.use(entries, problems.map(formatProblem)[0]);
    return problems;
  }
}

/** A person's share of a daily cap also depends on who else is listed. */
function limitsIn({ limits, people }: Config) {
  return [limits, people.map((person) => [person.id, person.limits])];
}
