import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  CallToolResultSchema,
  ElicitRequestSchema,
  ListToolsResultSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { type Clock, withDeadline } from "../lib/clock.ts";
import type { JsonObject } from "../lib/json.ts";
import { didYouMean } from "../lib/nearest.ts";
import { VERSION } from "../lib/package.ts";
import type { Secrets } from "../lib/secrets.ts";
import { phrase, say } from "../words/phrase.ts";
import { Misconfigured, NotSent } from "./faults.ts";
import type { Launch } from "./launch.ts";
import { declined, errorToOutcome, resultToOutcome } from "./mcp-results.ts";
import { type CallOutcome, matchesRef, type Tool, toolRef } from "./tool.ts";

const MOST_TOOL_PAGES = 50;
// Deadlines run on the service's clock, so the SDK's own timer must never fire first.
const NEVER_MS = 2 ** 31 - 1;

export interface ServerTransport extends Transport {
  /** The server sent more than 10 MiB in one message, and was dropped for it. */
  readonly hasOverflowed: boolean;
  /** Why it could not start, in words that an operator can act on. */
  explain(error: unknown): string;
}

/** One session with a server: one life of its process, or one session over HTTP. */
export class Connection {
  readonly #client = new Client(
    { name: "intray", version: VERSION },
    { capabilities: { elicitation: { form: {} } } },
  );
  /** Each call under way, with what the server has asked in the meantime. */
  readonly #calls = new Map<Promise<unknown>, string[]>();

  constructor(
    private readonly server: string,
    private readonly launch: Launch,
    readonly transport: ServerTransport,
    private readonly deps: { clock: Clock; secrets: Secrets },
  ) {
    // A question does not say which call it belongs to.
    this.#client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      for (const notes of this.#calls.values()) notes.push(declined(deps.secrets.mask(params.message)));
      return { action: "decline" };
    });
  }

  async open(signal: AbortSignal): Promise<void> {
    // The SDK heeds the signal only once the transport has started.
    signal.addEventListener("abort", () => void this.close());
    await this.#client.connect(this.transport, { signal, timeout: NEVER_MS });
  }

  watch(listeners: { onClose(): void; onToolsChanged(): void }): void {
    this.#client.onclose = listeners.onClose;
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, listeners.onToolsChanged);
  }

  /** Sends one request, and never repeats it. Throws only NotSent. */
  async call(name: string, args: JsonObject): Promise<CallOutcome> {
    const notes: string[] = [];
    const call = this.#request(name, args);
    this.#calls.set(call, notes);
    const outcome = await call.finally(() => this.#calls.delete(call));
    return "text" in outcome ? { ...outcome, text: [...new Set(notes), outcome.text].join("\n") } : outcome;
  }

  async listTools(signal: AbortSignal): Promise<Tool[]> {
    const tools = new Map<string, Tool>();
    let cursor: string | undefined;
    for (let page = 0; page < MOST_TOOL_PAGES; page++) {
      const request = { method: "tools/list", params: { cursor } } as const;
      const listed = await this.#client.request(request, ListToolsResultSchema, {
        signal,
        timeout: NEVER_MS,
      });
      for (const { name, description = "", inputSchema, annotations = {} } of listed.tools) {
        tools.set(name, { ref: toolRef(this.server, name), description, schema: inputSchema, annotations });
      }
      cursor = listed.nextCursor;
      if (!cursor) return permitted(tools, this.launch);
    }
    throw new Error(`its list of tools has more than ${MOST_TOOL_PAGES} pages`);
  }

  /** Resolves when the calls now under way have ended. */
  async drain(): Promise<void> {
    await Promise.allSettled(this.#calls.keys());
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  #request(name: string, args: JsonObject): Promise<CallOutcome> {
    const { clock, secrets } = this.deps;
    const tooSlow = phrase("noAnswerWithin", this.launch.callTimeoutMs);
    return withDeadline(
      clock,
      this.launch.callTimeoutMs,
      new Error(say(tooSlow)),
      async (signal): Promise<CallOutcome> => {
        try {
          // Not `callTool`: it checks the output schema, and would report a call that was made as one that failed.
          const request = { method: "tools/call", params: { name, arguments: args } } as const;
          return resultToOutcome(
            await this.#client.request(request, CallToolResultSchema, { signal, timeout: NEVER_MS }),
          );
        } catch (error) {
          if (error instanceof NotSent) throw error;
          if (this.transport.hasOverflowed) return { kind: "cut-off", cause: phrase("answerTooLarge") };
          return signal.aborted ? { kind: "cut-off", cause: tooSlow } : errorToOutcome(error, secrets);
        }
      },
    );
  }
}

/** Throws if a disabled name matches nothing: a typo would leave the tool that was meant in reach. */
function permitted(offered: Map<string, Tool>, { tools, disabledTools }: Launch): Tool[] {
  const names = [...offered.keys()];
  const typo = disabledTools.find((pattern) => !names.some((name) => matchesRef(pattern, name)));
  if (typo !== undefined)
    throw new Misconfigured(
      `"${typo}" in disabledTools matches none of its tools.${didYouMean(typo, names)}`,
    );
  const isIn = (patterns: string[], name: string): boolean =>
    patterns.some((pattern) => matchesRef(pattern, name));
  return [...offered]
    .filter(([name]) => isIn(tools, name) && !isIn(disabledTools, name))
    .map(([, tool]) => tool);
}
