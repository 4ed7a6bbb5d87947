// A stand-in for Slack on loopback. The real SDK talks to it, and it refuses what Slack would.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer as readBody } from "node:stream/consumers";
import { createTraffic, SLACK_LIMITS } from "../traffic.ts";
import { Refusal } from "./block-kit.ts";
import { describeChannel, write } from "./conversations.ts";
import { postSigned } from "./requests.ts";
import { Sockets } from "./sockets.ts";
import { User } from "./user.ts";
import { createWebApi, parseArguments, TOKENS } from "./web-api.ts";
import { TEAM, Workspace } from "./workspace.ts";

export const MANIFEST = JSON.parse(
  readFileSync(new URL("../../../manifest/slack.json", import.meta.url), "utf8"),
);

/** Give one of the first five. */
interface Fault {
  /** Answer `ok: false` with this code. */
  error?: string;
  /** Answer 429, asking for this many seconds. */
  retryAfter?: number;
  /** Answer with this HTTP status and a page of HTML. */
  status?: number;
  /** Carry the call out, then cut the connection. */
  loseReply?: boolean;
  /** Never answer. With `loseReply`, carry the call out first. */
  hang?: boolean;
  /** How many calls it strikes: one, unless given. */
  times?: number;
}

/**
 * `now` is the clock for deadlines and message timestamps; give it the service's own.
 * With an `enterprise` id, the workspace is one of that organisation's.
 */
export async function startSlack({ now = Date.now, manifest = MANIFEST, enterprise = undefined } = {}) {
  const workspace = new Workspace(now, enterprise);
  const sockets = new Sockets(workspace, manifest);
  const revoked = new Set();
  const regranted = new Map();
  const scopes = () =>
    [...new Set([...manifest.oauth_config.scopes.bot, ...regranted.keys()])].filter(
      (scope) => regranted.get(scope) !== false,
    );
  const callMethod = createWebApi({ workspace, sockets, manifest, scopes, revoked });
  const users = new Map();
  const calls = [];
  const faults = [];
  const listeners = [];

  const traffic = createTraffic(now, SLACK_LIMITS);

  async function serveMethod(method, body, request, response) {
    const args = parseArguments(body);
    const token = request.headers.authorization?.replace("Bearer ", "");
    const carryOut = () => workspace.judge(method, () => callMethod(method, token, args));
    calls.push({ method, args });
    if (token === TOKENS.bot) response.setHeader("x-oauth-scopes", scopes().join(","));

    // A member's ID and that of their conversation differ only in the first letter.
    const chat = (args.channel ?? args.users ?? args.user_id)?.replace(/^D/, "U");
    await traffic.wait(method, chat);
    const limit = traffic.refusalOf(method, chat);
    if (limit) return response.writeHead(429, { "retry-after": limit.retryAfter }).end();

    const fault = faults.find((other) => other.method === method && other.times > 0);
    for (const listener of listeners) listener({ method, args, fault });
    if (!fault) return sendJson(response, toAnswer(carryOut()));
    fault.times--;
    if (fault.loseReply) carryOut();
    if (fault.hang) return;
    if (fault.loseReply) return response.destroy();
    if (fault.error) return sendJson(response, { ok: false, error: fault.error });
    if (fault.status) return response.writeHead(fault.status).end("<html>Something went wrong</html>");
    response.writeHead(429, { "retry-after": fault.retryAfter }).end();
  }

  const server = createServer(async (request, response) => {
    // The app may be killed halfway through a request.
    const body = await readBody(request).catch(() => undefined);
    if (body === undefined) return;
    if (request.url.startsWith("/api/")) {
      await serveMethod(request.url.slice("/api/".length), String(body), request, response);
    } else if (request.url.startsWith("/upload/")) {
      workspace.files.upload(request.url, body, response);
    } else if (request.method === "GET") {
      const isBot = request.headers.authorization === `Bearer ${TOKENS.bot}`;
      workspace.files.download(
        request.url,
        isBot && manifest.oauth_config.scopes.bot.includes("files:read"),
        response,
      );
    } else {
      const refusal = workspace.judge("response_url", () => workspace.respond(request.url, JSON.parse(body)));
      response.writeHead(refusal ? 404 : 200).end(refusal?.code ?? "ok");
    }
    workspace.changed();
  });
  // An idle connection closed just as the app reuses it would look like a lost reply.
  server.keepAliveTimeout = 0;
  server.on("upgrade", (request, stream, head) => sockets.upgrade(request, stream, head));

  const listen = (port) => once(server.listen(port, "127.0.0.1"), "listening");
  await listen(0);
  const { port } = server.address();
  workspace.origin = `http://127.0.0.1:${port}`;

  async function down() {
    if (!server.listening) return;
    const closed = once(server.close(), "close");
    server.closeAllConnections();
    sockets.drop();
    await closed;
  }

  const until = (look, what = String(look)) => workspace.until(look, () => what);

  return {
    env: {
      SLACK_BOT_TOKEN: TOKENS.bot,
      SLACK_APP_TOKEN: TOKENS.app,
      SLACK_API_URL: `${workspace.origin}/api/`,
    },
    /** Everything that Slack would have refused, as `method: code; details`. Injected faults are left out. */
    refusals: workspace.refusals,
    ...traffic.settings,
    /** Every Web API call, as `{ method, args }`. */
    calls,
    /** What the app has asked the file host for. */
    downloads: () => workspace.files.fetched,
    /** Raw access to Socket Mode, for tests of the adapter itself. */
    sockets,
    /** Raw access to the messages, for a test that carries them over from another day. */
    workspace,

    user(id, { team = TEAM, enterprise = team === TEAM ? workspace.enterprise : undefined } = {}) {
      const key = `${team} ${id}`;
      if (!users.has(key))
        users.set(key, new User(id, { team, enterprise }, { workspace, sockets, manifest }));
      return users.get(key);
    },

    /**
     * A channel that the bot is in, read as a user's messages are. `deactivate` removes the bot from it.
     * `write(from, text, { at, thread })` gives it a past. conversations.ts has the `details`.
     */
    channel(id, details = {}) {
      workspace.addChannel(id);
      describeChannel(workspace, id, details);
      return Object.assign(this.user(id), { write: (...args) => write(workspace, id, ...args) });
    },
    /** As if the app were installed again with these scopes, or without them. */
    grant(...more) {
      for (const scope of more) regranted.set(scope, true);
    },
    withhold(...fewer) {
      for (const scope of fewer) regranted.set(scope, false);
    },
    /** From now on, whatever people do is posted to the URL that `getUrl` gives, signed. */
    useHttp(getUrl) {
      sockets.post = (envelope) => postSigned(getUrl(), envelope, now());
    },

    /** Resolves with the first truthy value of `look`, which is tried again whenever anything happens here. */
    until,
    connected: () => until(() => sockets.isConnected, "the app to connect"),
    disconnected: () => until(() => sockets.count === 0, "the app to disconnect"),

    /** `listener` gets each call as it arrives, before it is carried out, with the `fault` that strikes it. */
    onCall: (listener) => listeners.push(listener),
    /** Returns a function that lifts the fault. */
    fail(method, fault: Fault) {
      const armed = { method, times: 1, ...fault };
      faults.push(armed);
      return () => {
        armed.times = 0;
      };
    },
    /** Returns a function that makes the token good again. */
    revoke(token: "bot" | "app") {
      revoked.add(token);
      return () => revoked.delete(token);
    },
    /** Sends again whatever a person did last, as Slack does when it misses an acknowledgement. */
    redeliver: () => sockets.redeliver(),
    refresh: () => sockets.refresh(),
    drop: () => sockets.drop(),
    /** Leaves the sockets open, but stops answering their pings. */
    mute: () => sockets.mute(),
    /** Refuses all connections until `up`, and keeps the workspace as it is. */
    down,
    up: () => listen(port),
    close: down,
  };
}

function toAnswer(result) {
  if (!(result instanceof Refusal)) return { ok: true, ...result };
  return {
    ok: false,
    error: result.code,
    needed: result.needed,
    response_metadata: { messages: result.details },
  };
}

function sendJson(response, answer) {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answer));
}
