import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  CallToolResultSchema,
  ListToolsResultSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { backoff, type Clock, MINUTE, SECOND, withDeadline } from "../lib/clock.ts";
import { formatDuration } from "../lib/duration.ts";
import { codeOf, messageOf } from "../lib/errors.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Log } from "../lib/log.ts";
import { VERSION } from "../lib/package.ts";
import type { Secrets } from "../lib/secrets.ts";
import { oneLine } from "../lib/text.ts";
import type { Store } from "../store/store.ts";
import { phrase, say } from "../words/phrase.ts";
import type { Launch } from "./mcp-file.ts";
import { errorToOutcome, resultToOutcome } from "./mcp-results.ts";
import { ProcessTransport } from "./process-transport.ts";
import { type CallOutcome, type Offer, type Tool, toolRef } from "./tool.ts";

const START_TIMEOUT_MS = 60 * SECOND;
const LONGEST_BACKOFF_MS = MINUTE;
const MOST_TOOL_PAGES = 50;
// Deadlines run on the service's clock, so the SDK's own timer must never fire first.
const NEVER_MS = 2 ** 31 - 1;

export interface ServerDeps {
  /** Absent where a home is only being looked at. */
  store?: Store | undefined;
  clock: Clock;
  log: Log;
  secrets: Secrets;
}

/** One child process, started again with backoff whenever it stops. */
export class McpServer {
  offer: Offer;
  /** The latest attempt to start. It never rejects. */
  attempt: Promise<void>;
  isStarting = false;
  #client: Client | undefined;
  #calls = new Set<Promise<unknown>>();
  #failures = 0;
  #stopped = false;
  #callOffRetry = (): void => {};

  constructor(
    readonly name: string,
    readonly launch: Launch,
    private readonly deps: ServerDeps,
  ) {
    this.offer = { reason: `The server "${name}" is starting.`, transient: true };
    this.attempt = this.#connect();
  }

  /** Sends one request, and never repeats it. */
  async call(name: string, args: JsonObject): Promise<CallOutcome> {
    const client = this.#client;
    if (!client || "reason" in this.offer) {
      return { kind: "failed", text: `Nothing was sent: the server "${this.name}" had just stopped.` };
    }
    const tooSlow = phrase("noAnswerWithin", this.launch.callTimeoutMs);
    const transport = client.transport as ProcessTransport;
    const call = withDeadline(
      this.deps.clock,
      this.launch.callTimeoutMs,
      new Error(say(tooSlow)),
      async (signal): Promise<CallOutcome> => {
        try {
          // Not `callTool`: it checks the output schema, and would report a call that was made as one that failed.
          const request = { method: "tools/call", params: { name, arguments: args } } as const;
          return resultToOutcome(
            await client.request(request, CallToolResultSchema, { signal, timeout: NEVER_MS }),
          );
        } catch (error) {
          if (transport.hasOverflowed) return { kind: "cut-off", cause: phrase("answerTooLarge") };
          return signal.aborted
            ? { kind: "cut-off", cause: tooSlow }
            : errorToOutcome(error, this.deps.secrets);
        }
      },
    );
    this.#calls.add(call);
    return call.finally(() => this.#calls.delete(call));
  }

  /** Resolves when the calls now under way have ended. */
  async drain(): Promise<void> {
    await Promise.all(this.#calls);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#callOffRetry();
    await this.#client?.close();
    await this.attempt;
  }

  async #connect(): Promise<void> {
    const { command, cwd } = this.launch;
    let lastWords = "";
    const transport = new ProcessTransport(this.launch, (text) => {
      lastWords = this.deps.secrets.mask(lastWords + text).slice(-2000);
    });
    const client = new Client({ name: "intray", version: VERSION });
    this.#client = client;
    this.isStarting = true;
    try {
      const tooSlow = new Error(`no answer within ${formatDuration(START_TIMEOUT_MS)}`);
      const tools = await withDeadline(this.deps.clock, START_TIMEOUT_MS, tooSlow, async (signal) => {
        await client.connect(transport, { signal, timeout: NEVER_MS });
        return this.#listTools(client, signal);
      });
      this.#watch(client);
      this.offer = { tools };
    } catch (error) {
      await client.close();
      const cause =
        codeOf(error) === "ENOENT"
          ? `"${command}" or the folder ${cwd} does not exist`
          : causeIn(lastWords) || messageOf(error);
      this.#retry(`could not start: ${cause.replace(/\.$/, "")}`);
    } finally {
      this.isStarting = false;
    }
  }

  #watch(client: Client): void {
    const startedAt = this.deps.clock.now();
    client.onclose = () => {
      // A server that starts and then soon dies must back off too.
      if (this.deps.clock.now() - startedAt > LONGEST_BACKOFF_MS) this.#failures = 0;
      this.#retry("stopped, and is being restarted");
    };
    client.setNotificationHandler(ToolListChangedNotificationSchema, async () => {
      this.offer = { tools: await this.#listTools(client) };
    });
  }

  #retry(what: string): void {
    const reason = `The server "${this.name}" ${what}.`;
    this.offer = { reason, transient: true };
    if (this.#stopped) return;
    const { clock, log } = this.deps;
    const delayMs = backoff(++this.#failures, LONGEST_BACKOFF_MS);
    log.warn({ retryIn: formatDuration(delayMs) }, reason);
    this.#callOffRetry = clock.at(clock.now() + delayMs, () => {
      this.attempt = this.#connect();
    });
  }

  async #listTools(client: Client, signal?: AbortSignal): Promise<Tool[]> {
    const tools = new Map<string, Tool>();
    let cursor: string | undefined;
    for (let page = 0; page < MOST_TOOL_PAGES; page++) {
      const listed = await client.request(
        { method: "tools/list", params: { cursor } },
        ListToolsResultSchema,
        { signal },
      );
      for (const { name, description = "", inputSchema, annotations = {} } of listed.tools) {
        tools.set(name, { ref: toolRef(this.name, name), description, schema: inputSchema, annotations });
      }
      cursor = listed.nextCursor;
      if (!cursor) return [...tools.values()];
    }
    throw new Error(`its list of tools has more than ${MOST_TOOL_PAGES} pages`);
  }
}

/** The line of a dead program's output that most likely says why. */
function causeIn(output: string): string {
  const lines = output.split("\n").map(oneLine).filter(Boolean);
  return (lines.findLast((line) => /^\S*error\b.*:/i.test(line)) ?? lines.at(-1) ?? "").slice(0, 300);
}
