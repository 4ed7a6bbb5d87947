// The APIs in intray.yaml, as the toolbox offers and calls them.
import { statSync } from "node:fs";
import type { ApiSettings } from "../../config/apis.ts";
import { formatProblem, type Problem, problemsOf } from "../../config/problems.ts";
import type { Clock } from "../../lib/clock.ts";
import type { JsonObject } from "../../lib/json.ts";
import { didYouMean } from "../../lib/nearest.ts";
import type { Secrets } from "../../lib/secrets.ts";
import { phrase, say } from "../../words/phrase.ts";
import { allFaults, argumentFaults } from "../arguments.ts";
import { CallTimeouts } from "../call-timeouts.ts";
import { type CallOutcome, type Offer, parseRef } from "../tool.ts";
import { readDocument } from "./document.ts";
import { type Operation, operationsOf } from "./operations.ts";
import { toRequest, wireFault } from "./wire.ts";

interface Api {
  settings: ApiSettings;
  /** Changes with the settings, and with the spec's files. */
  stamp: string;
  files: string[];
  operations: Map<string, Operation>;
  offer: Offer;
  problems: Problem[];
  timeouts: CallTimeouts;
}

export class Apis {
  /** By `api:<name>`. */
  #apis = new Map<string, Api>();

  constructor(private readonly deps: { clock: Clock; secrets: Secrets }) {}

  get names(): string[] {
    return [...this.#apis.keys()];
  }

  get files(): string[] {
    return [...this.#apis.values()].flatMap(({ settings, files }) => [settings.spec, ...files]);
  }

  get problems(): Problem[] {
    return [...this.#apis.values()].flatMap(({ problems }) => problems);
  }

  /** Reads the specs that are new or have changed. One that cannot be read shuts only its own API. */
  async use(wanted: Record<string, ApiSettings>): Promise<Problem[]> {
    const apis = new Map<string, Api>();
    for (const [name, settings] of Object.entries(wanted)) {
      const known = this.#apis.get(`api:${name}`);
      const isCurrent = known?.problems.length === 0 && known.stamp === stampOf(settings, known.files);
      const loaded = isCurrent ? known : await load(name, settings);
      const timeouts = known?.timeouts ?? new CallTimeouts();
      apis.set(`api:${name}`, { ...loaded, settings, stamp: stampOf(settings, loaded.files), timeouts });
    }
    this.#apis = apis;
    return this.problems;
  }

  offer(server: string): Offer {
    const reason = `There is no "${server.replace("api:", "")}" under apis in intray.yaml.${didYouMean(server, this.names)}`;
    return this.#apis.get(server)?.offer ?? { reason, transient: false };
  }

  /** For arguments that fit the tool's schema: why they still cannot be sent, if they cannot. */
  faultIn(ref: string, args: JsonObject): string | undefined {
    const operation = this.#apis.get(parseRef(ref).server)?.operations.get(ref);
    return operation && wireFault(operation, args);
  }

  settingsOf(server: string): ApiSettings | undefined {
    return this.#apis.get(server)?.settings;
  }

  async call(ref: string, args: JsonObject, stopping: AbortSignal): Promise<CallOutcome> {
    const api = this.#apis.get(parseRef(ref).server);
    const operation = api?.operations.get(ref);
    if (!api || !operation) return { kind: "failed", text: say(phrase("toolGone", ref)) };
    // Again, since the spec may have changed while the call waited.
    const fault =
      operation.tool.unusable ||
      say(allFaults(argumentFaults(operation.tool.schema, args))) ||
      wireFault(operation, args);
    if (fault) return { kind: "failed", text: `Nothing was sent. ${fault}` };

    const { send } = await import("./send.ts");
    const { clock, secrets } = this.deps;
    return api.timeouts.run(clock, api.settings.timeout, (deadline) =>
      send(toRequest(operation, args, api.settings), AbortSignal.any([stopping, deadline]), secrets),
    );
  }
}

function stampOf(settings: ApiSettings, files: string[]): string {
  return JSON.stringify([settings, files.map(changedAt)]);
}

function changedAt(path: string): number | undefined {
  try {
    return statSync(path).ctimeMs;
  } catch {
    return undefined;
  }
}

async function load(
  name: string,
  settings: ApiSettings,
): Promise<Omit<Api, "settings" | "stamp" | "timeouts">> {
  try {
    const { document, files } = await readDocument(settings.spec);
    const operations = operationsOf(name, document, settings);
    return {
      files,
      operations: new Map(operations.map((operation) => [operation.tool.ref, operation])),
      offer: { tools: operations.map(({ tool }) => tool), reservedFor: settings.identity },
      problems: [],
    };
  } catch (error) {
    const problems = problemsOf(error);
    return {
      files: [],
      operations: new Map(),
      offer: { reason: problems.map(formatProblem).join(" "), transient: false },
      problems,
    };
  }
}
