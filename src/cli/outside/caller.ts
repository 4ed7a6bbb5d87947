// Intray's routes for clients. Each request is safe to repeat, so each is sent again until Intray answers it.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { type Ask, CallFailure, checkLetterTaken, readAsk, readError } from "./answers.ts";
import { type Address, type Answer, addressIn, request } from "./request.ts";

export interface NewAsk {
  key: string;
  tool: string;
  args: JsonObject;
  schema?: JsonObject;
  reason?: string;
  session?: string;
  readOnly?: boolean;
}

export interface NewLetter {
  text: string;
  key?: string;
  failed?: boolean;
  session?: string;
}

/** When one method gives up. With neither, it goes on for as long as it takes, once Intray has answered this caller. */
export interface Limits {
  /** A time on the clock of `Date.now()`. */
  deadline?: number;
  /** Makes the method reject with the signal's reason. */
  signal?: AbortSignal;
}

export interface CallerOptions {
  env?: NodeJS.ProcessEnv;
  /** How long a request is tried for if Intray has never answered this caller. */
  reachWithinMs?: number;
  /** Called once each time that Intray stops answering. */
  onAway?(cause: string): void;
  onBack?(): void;
}

const HOLD_SECONDS = 30;
const ANSWER_WITHIN_MS = 15_000;
const LAST_LOOK_MS = 2000;
const SHORTEST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

export class Caller {
  readonly #address: Address;
  readonly #options: CallerOptions;
  /** Lets Intray tell this caller's claim, sent again, from a claim by another process. */
  readonly #attempt = randomUUID();
  #gotThrough = false;

  /** Throws if INTRAY_URL or INTRAY_CLIENT_TOKEN cannot be used. */
  constructor(options: CallerOptions = {}) {
    this.#address = addressIn(options.env ?? process.env);
    this.#options = options;
  }

  async ask(ask: NewAsk, limits?: Limits): Promise<Ask> {
    return readAsk(await this.#send("/api/asks", ask, limits));
  }

  find(key: string, limits?: Limits): Promise<Ask | undefined> {
    return this.#send(`/api/asks?key=${encodeURIComponent(key)}`, undefined, limits).then(
      readAsk,
      unless(404),
    );
  }

  /** The ask once it is no longer pending, or still pending at the deadline, which one last look may pass by 2 seconds. */
  async wait(ask: Ask, limits: Limits = {}): Promise<Ask> {
    const { deadline = Infinity, signal } = limits;
    if (ask.status !== "pending" || Date.now() >= deadline) return ask;
    while (Date.now() < deadline) {
      const latest = await this.#read(ask, limits, HOLD_SECONDS).catch(unlessLost);
      if (!latest) break;
      if (latest.status !== "pending") return latest;
      await pause(SHORTEST_PAUSE_MS, signal);
    }
    // The deadline cuts a held request short. This look tells a person's silence from Intray's.
    return this.#read(ask, { deadline: Date.now() + LAST_LOOK_MS, signal });
  }

  /** Undefined if the ask is not approved just now, or another process has claimed it. */
  claim({ id }: Ask, limits?: Limits): Promise<Ask | undefined> {
    return this.#send(`/api/asks/${id}/claim`, { attempt: this.#attempt }, limits).then(readAsk, unless(409));
  }

  /** The call may be made only if `isMine`, and then with `ask.args`. An approval can be taken back before its claim. */
  async waitAndClaim(first: Ask, limits?: Limits): Promise<{ ask: Ask; isMine: boolean }> {
    let ask = await this.wait(first, limits);
    while (ask.status === "approved" && !ask.claimed) {
      // An approval in the last moment still gets the time for its claim.
      const claiming = { ...limits, deadline: Math.max(limits?.deadline ?? Infinity, Date.now() + 1000) };
      const claimed = await this.claim(ask, claiming);
      if (claimed) return { ask: claimed, isMine: true };
      await pause(SHORTEST_PAUSE_MS, limits?.signal);
      ask = await this.wait(await this.#read(ask, limits), limits);
    }
    return { ask, isMine: false };
  }

  async outcome({ id }: Ask, outcome: { ok: boolean; text?: string }, limits?: Limits): Promise<void> {
    await this.#send(`/api/asks/${id}/outcome`, outcome, limits);
  }

  async withdraw({ id }: Ask, limits?: Limits): Promise<void> {
    await this.#send(`/api/asks/${id}/withdraw`, {}, limits);
  }

  /** A letter with no key is given one, so that sending it again makes no second letter. */
  async letter(letter: NewLetter, limits?: Limits): Promise<void> {
    checkLetterTaken(
      await this.#send("/api/letters", { ...letter, key: letter.key ?? randomUUID() }, limits),
    );
  }

  /** The names of the tools that the MCP gateway offers this client. */
  async gatewayTools(limits?: Limits): Promise<string[]> {
    const answer = await this.#send("/mcp", { jsonrpc: "2.0", id: 1, method: "tools/list" }, limits);
    const tools: unknown = Object(answer).result?.tools;
    return Array.isArray(tools) ? tools.map((tool) => String(tool?.name)) : [];
  }

  async #read({ id }: Ask, limits?: Limits, holdSeconds = 0): Promise<Ask> {
    return readAsk(await this.#send(`/api/asks/${id}`, undefined, limits, holdSeconds));
  }

  async #send(
    path: string,
    body: object | undefined,
    limits: Limits = {},
    holdSeconds = 0,
  ): Promise<unknown> {
    const { reachWithinMs = 8000, onAway, onBack } = this.#options;
    const { signal, deadline = Infinity } = limits;
    const endsAt = Math.min(deadline, this.#gotThrough ? Infinity : Date.now() + reachWithinMs);
    for (let failures = 0; ; failures++) {
      // Only the first try is held open, so that Intray's return is noticed at once.
      const hold = failures === 0 ? holdSeconds : 0;
      const withinMs = Math.min(hold * 1000 + ANSWER_WITHIN_MS, endsAt - Date.now());
      const answer = await this.#try(`${path}${hold ? `?wait=${hold}s` : ""}`, body, withinMs, signal);
      if (typeof answer !== "string") {
        this.#gotThrough = true;
        if (failures > 0) onBack?.();
        if (answer.status < 300) return answer.body;
        throw new CallFailure("refused", readError(answer), answer.status);
      }
      // The last pause is cut short, to leave the time for one more try.
      const pauseMs = Math.min(
        SHORTEST_PAUSE_MS * 2 ** failures,
        LONGEST_PAUSE_MS,
        endsAt - Date.now() - 500,
      );
      if (pauseMs < SHORTEST_PAUSE_MS) {
        const kind = this.#gotThrough ? "lost" : "unreachable";
        throw new CallFailure(kind, `Cannot get through to Intray at ${this.#address.url}: ${answer}.`);
      }
      if (failures === 0) onAway?.(answer);
      await pause(pauseMs, signal);
    }
  }

  /** The answer, or the cause of a failure that may pass. */
  async #try(path: string, body: object | undefined, withinMs: number, signal?: AbortSignal) {
    signal?.throwIfAborted();
    const thisTry = new AbortController();
    const stop = (): void => thisTry.abort();
    const timer = setTimeout(stop, Math.max(withinMs, 0));
    signal?.addEventListener("abort", stop);
    try {
      const answer: Answer = await request(this.#address, path, body, thisTry.signal);
      const mayPass = answer.status >= 500 || answer.status === 429 || answer.status === 408;
      return mayPass ? readError(answer).replace(/\.$/, "") : answer;
    } catch (error) {
      signal?.throwIfAborted();
      return thisTry.signal.aborted ? "no answer in time" : messageOf(error) || String(codeOf(error));
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
  }
}

const pause = (ms: number, signal?: AbortSignal): Promise<void> =>
  sleep(Math.max(ms, 0), undefined, { signal }).catch(() => signal?.throwIfAborted());

const unless = (status: number) => (error: unknown) => {
  if (error instanceof CallFailure && error.status === status) return undefined;
  throw error;
};

const unlessLost = (error: unknown) => {
  if (error instanceof CallFailure && error.kind === "lost") return undefined;
  throw error;
};
