// MCP over streamable HTTP or SSE. The SDK's transports carry the messages; this says what became of each.
import { setImmediate } from "node:timers/promises";
import { extractWWWAuthenticateParams } from "@modelcontextprotocol/sdk/client/auth.js";
import { SSEClientTransport, SseError } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type {
  FetchLike,
  Transport,
  TransportSendOptions,
} from "@modelcontextprotocol/sdk/shared/transport.js";
import { isJSONRPCRequest, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { SECOND } from "../../lib/clock.ts";
import { messageOf } from "../../lib/errors.ts";
import { KeyRefused, LoginNeeded, NotSent, Refused, SessionExpired } from "../faults.ts";
import { request } from "../http.ts";
import type { Remote } from "./launch.ts";
import type { Login } from "./logins.ts";
import { withMendedMessages } from "./messages.ts";
import type { ServerTransport } from "./session.ts";

/** The protocol says 404, but many servers answer 400 in words like these. */
const NO_SUCH_SESSION =
  /session.?id|(unknown|invalid|expired) session|session (not found|expired)|not initialized/i;

/** On the real clock, since the service may be stopping. */
const FAREWELL_MS = SECOND;

export class RemoteTransport implements ServerTransport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  hasOverflowed = false;
  readonly hasPerRequestStream = true;
  #inner: Transport | undefined;
  /** Of the latest request within a session over streamable HTTP. */
  #sessionHeaders: Headers | undefined;
  readonly #closing = new AbortController();
  /** By the text of each request being sent: what to do when the stream that should bring its answer ends. */
  readonly #onStreamEnd = new Map<unknown, () => void>();

  constructor(
    private readonly remote: Remote,
    /** Absent where the entry has an Authorization header of its own. */
    private readonly login: Login | undefined,
    /** Each revision's client has its own, which knows the headers that it asks for. */
    private readonly Http: new (
      url: URL,
      options: { fetch: FetchLike },
    ) => Transport = StreamableHTTPClientTransport,
  ) {}

  start(): Promise<void> {
    if (this.remote.transport === "sse") return this.#startSse();
    const fetch = this.#fetch.bind(this);
    return this.#start(new this.Http(new URL(this.remote.url), { fetch }));
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const inner = this.#inner;
    if (!inner || this.#closing.signal.aborted) throw new NotSent("the connection was closed");
    if (inner instanceof SSEClientTransport || !isJSONRPCRequest(message))
      return inner.send(message, options);
    try {
      await this.#ask(inner, message, options);
    } catch (error) {
      // Files often say `http`, or nothing, of a server that speaks only the older protocol.
      const mayBeSse =
        message.method === "initialize" && error instanceof Refused && [400, 404, 405].includes(error.status);
      if (!mayBeSse) throw error;
      await this.#startSse().catch((second) =>
        Promise.reject(second instanceof LoginNeeded ? second : error),
      );
      await this.send(message, options);
    }
  }

  setProtocolVersion(version: string): void {
    this.#inner?.setProtocolVersion?.(version);
  }

  explain(error: unknown): string {
    return this.hasOverflowed ? "its answer was over 10 MiB" : messageOf(error);
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    await this.#inner?.close();
    this.onclose?.();
    await this.#endSession();
  }

  /** Or the server keeps it. Not by the SDK, which can only before closing, and would renew a login to do it. */
  async #endSession(): Promise<void> {
    if (!this.#sessionHeaders) return;
    const init = {
      method: "DELETE",
      headers: this.#sessionHeaders,
      signal: AbortSignal.timeout(FAREWELL_MS),
    };
    await request(this.remote.url, init)
      .then((response) => response.body?.cancel())
      .catch(() => {});
  }

  #start(inner: Transport): Promise<void> {
    this.#inner = inner;
    inner.onmessage = (message) => this.onmessage?.(message);
    return inner.start();
  }

  /** Rejects if the response is a stream, once it ends. That does nothing if it held the answer. */
  async #ask(inner: Transport, message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const text = JSON.stringify(message);
    const ended = new Promise<void>((resolve) => this.#onStreamEnd.set(text, resolve));
    let canResume = false;
    const onresumptiontoken = (): void => {
      canResume = true;
    };
    await inner
      .send(message, { ...options, onresumptiontoken })
      .finally(() => this.#onStreamEnd.delete(text));
    await ended;
    // The last event is still on its way through the SDK's parser.
    await setImmediate();
    if (!canResume) throw new Error("the connection closed before the answer came");
  }

  #startSse(): Promise<void> {
    return new Promise((resolve, reject) => {
      // The SDK would keep only the words of an error.
      const fetch = (url: string | URL, init?: RequestInit): Promise<Response> =>
        this.#fetch(url, init).catch((error) => {
          reject(error);
          throw error;
        });
      const inner = new SSEClientTransport(new URL(this.remote.url), { fetch });
      this.#closing.signal.addEventListener("abort", () => reject(new Error("the connection was closed")));
      this.#start(inner).then(() => {
        // Left alone it would reconnect, to a new session that was never initialised.
        inner.onerror = (error) => {
          if (error instanceof SseError) queueMicrotask(() => void this.close());
        };
        resolve();
      }, reject);
    });
  }

  async #fetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    const onOverflow = (): void => {
      this.hasOverflowed = true;
      void this.close();
    };
    const sendWith = (token: string | undefined): Promise<Response> => {
      const headers = new Headers({
        ...this.remote.headers,
        ...(token && { authorization: `Bearer ${token}` }),
      });
      for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
      if (headers.has("mcp-session-id")) this.#sessionHeaders = headers;
      return request(
        url,
        { ...init, headers },
        { onOverflow, onStreamEnd: this.#onStreamEnd.get(init.body) },
      );
    };

    const token = await this.login?.token();
    let response = await sendWith(token);
    if (response.status === 401 && this.login) {
      await response.body?.cancel();
      response = await sendWith(await this.login.replace(token));
    }
    if (response.status === 405 && init.method === "GET") return response;
    if (response.status >= 400) throw await this.#faultIn(response, init);
    return withMendedMessages(response);
  }

  async #faultIn(response: Response, init: RequestInit): Promise<Error> {
    const { status } = response;
    const body = await response.text().catch(() => "");
    const message = `HTTP ${status} ${body.startsWith("<") ? "" : body}`.trim();
    if (status === 401) return this.login ? new LoginNeeded() : new KeyRefused();
    const challenge = extractWWWAuthenticateParams(response);
    if (status === 403 && challenge.error === "insufficient_scope" && challenge.scope) {
      const needed = await this.login?.wantScope(challenge.scope);
      if (needed) return needed;
    }
    const hasSession =
      this.#inner instanceof SSEClientTransport ? init.method === "POST" : this.#inner?.sessionId;
    if (hasSession && (status === 404 || (status === 400 && NO_SUCH_SESSION.test(body))))
      return new SessionExpired(new Refused(status, message));
    // A gateway that gave up, or a server that failed half way, may have let the call through.
    return status >= 500 || status === 408 || status === 499
      ? new Error(message)
      : new Refused(status, message);
  }
}
