import { WebClient } from "@slack/web-api";
import type { Adapter, Host } from "../../src/cards/seam/adapter.ts";
import { clientOptions, type SlackOptions } from "./client.ts";
import { Connection, type Link } from "./connection.ts";
import { Delivery } from "./delivery.ts";
import { toDeliveryError } from "./errors.ts";
import { uploadFile, wasShared } from "./files.ts";
import { HttpLink } from "./http-link.ts";
import { LIMITS } from "./limits.ts";
import { createReader } from "./reader.ts";
import { SocketLink } from "./socket-link.ts";
import { fits } from "./surfaces.ts";

/** Slack by Socket Mode, or by HTTP if given a signing secret. An adapter is started once; after `stop`, make another. */
export function createSlackAdapter(options: SlackOptions): Adapter {
  let host: Host | undefined;
  let connection: Connection | undefined;
  let firstAttempt: Promise<void> | undefined;
  let httpLink: HttpLink | undefined;

  const stopped = new AbortController();
  const log: Host["log"] = (level, message) => host?.log(level, message);
  const client = new WebClient(options.botToken, clientOptions(options.apiUrl, log, stopped.signal));
  const delivery = new Delivery(client, () => host?.now() ?? Date.now());

  async function deliver<Result>(attempt: Promise<Result>): Promise<Result> {
    try {
      return await attempt;
    } catch (error) {
      const failure = toDeliveryError(error);
      if (failure.fault === "setup") void checkBotToken();
      throw failure;
    }
  }

  /** The socket belongs to the app token, and would look healthy long after the bot token was revoked. */
  async function checkBotToken(): Promise<void> {
    if (!connection?.health().connected) return;
    const failure = await client.auth.test().then(() => undefined, toDeliveryError);
    if (failure?.fault === "setup")
      await connection.drop(`The bot token stopped working: ${failure.message}`);
  }

  function createLink(host: Host): Link {
    if ("appToken" in options) return new SocketLink(options, client, host);
    httpLink = new HttpLink(options, client, host);
    return httpLink;
  }

  const answerRequest = async (request: Request): Promise<Response> =>
    httpLink?.answer(request) ?? new Response("Not started", { status: 503 });

  return {
    ...("signingSecret" in options && { answerRequest }),
    maxInputLength: LIMITS.inputValue,
    fits,
    reader: createReader(client),

    start(newHost) {
      host ??= newHost;
      connection ??= new Connection(newHost, () => createLink(newHost));
      firstAttempt ??= connection.start();
      return firstAttempt;
    },
    async stop() {
      stopped.abort(new Error("the adapter has stopped"));
      await connection?.stop();
    },
    health: () => connection?.health() ?? { connected: false, reason: "Not started" },

    post: (...args) => deliver(delivery.post(...args)),
    postText: (...args) => deliver(delivery.postText(...args)),
    update: (...args) => deliver(delivery.update(...args)),
    find: (...args) => deliver(delivery.find(...args)),
    files: {
      upload: (file, signal) => deliver(uploadFile(client, file, signal)),
      post: (to, upload, _key, under) => deliver(delivery.postFile(to, upload, under)),
      wasPosted: (upload) => deliver(wasShared(client, upload)),
    },
  };
}
