// Feishu's REST API. The token is kept here, since the SDK's cache goes on using one that was refused.
import { setMaxListeners } from "node:events";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { Client, type Logger } from "@larksuiteoapi/node-sdk";
import { z } from "zod";
import { DeliveryError } from "../../src/cards/seam/adapter.ts";
import { FeishuError, isTransient, messageOf, networkError, STALE_TOKEN } from "./errors.ts";
import { followProxyRule } from "./proxy.ts";

export interface FeishuOptions {
  appId: string;
  appSecret: string;
  /** `feishu`, `lark` or a URL. */
  domain: string;
  /** With this, Feishu calls us over HTTP, and no long connection is opened. */
  encryptKey?: string | undefined;
  verificationToken?: string | undefined;
}

/** The SDK opens no connection for any other, and does not say so. */
export const isAppId = (text: string) => /^cli_[\da-f]{16}$/i.test(text);

/** A URL is taken as it is. */
export function originOf(domain: string): string {
  const known = { feishu: "https://open.feishu.cn", lark: "https://open.larksuite.com" }[domain];
  return known ?? domain.replace(/\/+$/, "");
}

const TIMEOUT_MS = 10_000;
const RENEW_EARLY_MS = 5 * 60_000;

const ignore = () => {};

/** The SDK logs whole requests, with the secret and the card in them. Each failure reaches us another way. */
export const SILENT: Logger = { error: ignore, warn: ignore, info: ignore, debug: ignore, trace: ignore };

const verdict = z.object({ code: z.number(), msg: z.string().optional() });
const grant = z.object({ tenant_access_token: z.string(), expire: z.number() });
const httpFailure = z.object({
  code: z.string().optional(),
  response: z.object({ status: z.number(), data: z.unknown(), headers: z.looseObject({}) }).optional(),
});

interface Request {
  method: "GET" | "POST" | "PATCH";
  url: string;
  data?: object;
  headers?: Record<string, string>;
  transformRequest?: () => FormData;
  responseType?: "stream";
  /** In place of the usual deadline. */
  signal?: AbortSignal;
}

/** Every method throws only DeliveryError. */
export class Api {
  readonly #client: Client;
  readonly #stopped = new AbortController();
  #token: Promise<string> | undefined;
  #renewAt = Number.POSITIVE_INFINITY;

  /** Why the credentials were refused, if they were when last tried. An open socket outlives its secret. */
  credentialFault: string | undefined;

  constructor(private readonly options: FeishuOptions) {
    const { appId, appSecret, domain } = options;
    followProxyRule();
    // Each call that is under way listens.
    setMaxListeners(0, this.#stopped.signal);
    this.#client = new Client({
      appId,
      appSecret,
      domain: originOf(domain),
      disableTokenCache: true,
      logger: SILENT,
    });
  }

  call(method: Request["method"], path: string, data?: object): Promise<unknown> {
    return this.transfer({ method, url: path, data });
  }

  /** A call whose body, or whose answer, need not be JSON. */
  async transfer(request: Request): Promise<unknown> {
    const send = async (token: Promise<string>) =>
      this.#send({
        ...request,
        url: `/open-apis${request.url}`,
        headers: { Authorization: `Bearer ${await token}` },
      });
    const token = this.#currentToken();
    try {
      return await send(token);
    } catch (error) {
      if (!(error instanceof FeishuError && STALE_TOKEN.includes(error.code ?? 0))) throw error;
      if (this.#token === token) this.#token = undefined;
      return send(this.#currentToken());
    }
  }

  /** Where to open the long connection. */
  endpoint(): Promise<unknown> {
    const { appId, appSecret } = this.options;
    return this.#send({
      method: "POST",
      url: "/callback/ws/endpoint",
      data: { AppID: appId, AppSecret: appSecret },
    });
  }

  /** Costs nothing of the tenant's monthly quota. */
  async checkCredentials(): Promise<void> {
    await this.#currentToken();
  }

  get stopped(): AbortSignal {
    return this.#stopped.signal;
  }

  abort(): void {
    this.#stopped.abort();
  }

  #currentToken(): Promise<string> {
    if (!this.#token || Date.now() >= this.#renewAt) {
      this.#renewAt = Number.POSITIVE_INFINITY;
      this.#token = this.#fetchToken().catch((error: DeliveryError) => {
        this.#token = undefined;
        // Whatever became of this request, the message that needed the token was not sent.
        if (isTransient(error)) throw new DeliveryError("later", error.message, error.retryAfterMs);
        this.credentialFault = error.message;
        throw new DeliveryError("setup", error.message);
      });
    }
    return this.#token;
  }

  async #fetchToken(): Promise<string> {
    const { appId, appSecret } = this.options;
    const answer = await this.#send({
      method: "POST",
      url: "/open-apis/auth/v3/tenant_access_token/internal",
      data: { app_id: appId, app_secret: appSecret },
    });
    const { tenant_access_token, expire } = read(grant, answer);
    this.#renewAt = Date.now() + expire * 1_000 - RENEW_EARLY_MS;
    this.credentialFault = undefined;
    return tenant_access_token;
  }

  async #send(request: Request): Promise<unknown> {
    const limits = request.signal
      ? { maxRedirects: 0 }
      : { timeout: TIMEOUT_MS, signal: this.#stopped.signal };
    const answer: unknown = await this.#client
      .request({ ...request, ...limits })
      .catch(async (error: unknown) => Promise.reject(await fromHttpFailure(error)));
    if (request.responseType === "stream") return answer;
    const { code, msg } = read(verdict, answer);
    if (code !== 0) throw new FeishuError({ status: 200, code, msg });
    return answer;
  }
}

export function read<Shape>(schema: z.ZodType<Shape>, answer: unknown): Shape {
  const parsed = schema.safeParse(answer);
  if (!parsed.success) throw new DeliveryError("unsure", "Feishu's answer could not be read.");
  return parsed.data;
}

async function fromHttpFailure(error: unknown): Promise<DeliveryError> {
  const { code, response } = httpFailure.safeParse(error).data ?? {};
  if (!response) return networkError(code, messageOf(error));
  const body = response.data instanceof Readable ? await json(response.data).catch(ignore) : response.data;
  const resetSeconds = Number(response.headers["x-ogw-ratelimit-reset"]);
  return new FeishuError({
    status: response.status,
    ...verdict.safeParse(body).data,
    retryAfterMs: resetSeconds > 0 ? resetSeconds * 1_000 : undefined,
  });
}
