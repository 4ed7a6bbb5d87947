import type { Clock } from "../../lib/clock.ts";
import type { JsonObject } from "../../lib/json.ts";
import type { Secrets } from "../../lib/secrets.ts";
import { phrase } from "../../words/phrase.ts";
import { CallTimeouts, TooSlow } from "../call-timeouts.ts";
import { NotSent } from "../faults.ts";
import type { CallOutcome, Tool } from "../tool.ts";
import type { Launch } from "./launch.ts";
import { listTools, permitted } from "./list-tools.ts";
import { declined, errorToOutcome, resultToOutcome } from "./results.ts";
import type { Listeners, OpenSession, ServerTransport, Session } from "./session.ts";

/** One session with a server: one life of its process, or one session over HTTP. */
export class Connection {
  #opened: Session | undefined;
  /** As last listed, by the server's own names. */
  #tools = new Map<string, Tool>();
  /** Each call under way, with what the server has asked in the meantime. */
  readonly #calls = new Map<Promise<unknown>, string[]>();
  readonly #timeouts = new CallTimeouts();
  #watcher: Omit<Listeners, "onQuestion"> | undefined;
  #hasUnheardChange = false;

  constructor(
    private readonly server: string,
    private readonly launch: Launch,
    readonly transport: ServerTransport,
    private readonly deps: { clock: Clock; secrets: Secrets },
  ) {}

  async open(openSession: OpenSession, signal: AbortSignal): Promise<void> {
    // The SDK heeds the signal only once the transport has started.
    signal.addEventListener("abort", () => void this.close());
    const listeners: Listeners = {
      onClose: () => this.#watcher?.onClose(),
      onToolsChanged: () => {
        this.#hasUnheardChange = true;
        this.#watcher?.onToolsChanged();
      },
      // A question does not say which call it belongs to.
      onQuestion: (question) => {
        for (const notes of this.#calls.values()) notes.push(declined(this.deps.secrets.mask(question)));
      },
    };
    this.#opened = await openSession(this.transport, listeners, signal);
  }

  watch(watcher: Omit<Listeners, "onQuestion">): void {
    this.#watcher = watcher;
    // A server that adds tools as it starts may say so on the heels of its first list.
    if (this.#hasUnheardChange) watcher.onToolsChanged();
  }

  /** Sends one request, and never repeats it. Throws only NotSent. */
  async call(name: string, args: JsonObject): Promise<CallOutcome> {
    const notes: string[] = [];
    const call = this.#request(name, args);
    this.#calls.set(call, notes);
    const outcome = await call.finally(() => this.#calls.delete(call));
    return "text" in outcome ? { ...outcome, text: [...new Set(notes), outcome.text].join("\n") } : outcome;
  }

  async offer(signal: AbortSignal): Promise<{ tools: Tool[]; instructions: string | undefined }> {
    this.#tools = await listTools(this.#session, this.server, signal);
    return { tools: permitted(this.#tools, this.launch), instructions: this.#session.instructions };
  }

  get mayChangeTools(): boolean {
    return !!this.#opened?.declaredTools?.listChanged;
  }

  get isCalling(): boolean {
    return this.#calls.size > 0;
  }

  /** Any answer shows that it is alive, a refusal too. Throws if it could not be sent, or `signal` has aborted. */
  async ping(signal: AbortSignal): Promise<void> {
    await this.#session.ping(signal).catch((error) => {
      if (error instanceof NotSent || signal.aborted) throw error;
    });
  }

  /** Resolves when the calls now under way have ended. */
  async drain(): Promise<void> {
    await Promise.allSettled(this.#calls.keys());
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  get #session(): Session {
    if (!this.#opened) throw new NotSent("it has not started");
    return this.#opened;
  }

  #request(name: string, args: JsonObject): Promise<CallOutcome> {
    const { clock, secrets } = this.deps;
    const schema = this.#tools.get(name)?.schema;
    return this.#timeouts.run(clock, this.launch.callTimeoutMs, async (signal, onProgress) => {
      try {
        return resultToOutcome(await this.#session.call({ name, args, schema, onProgress }, signal), secrets);
      } catch (error) {
        if (error instanceof NotSent) throw error;
        if (this.transport.hasOverflowed) return { kind: "cut-off", cause: phrase("answerTooLarge") };
        return signal.reason instanceof TooSlow
          ? { kind: "cut-off", cause: signal.reason.phrase }
          : errorToOutcome(error, secrets);
      }
    });
  }
}
