// A stand-in for Feishu on loopback. The real SDK talks to it, and it refuses what Feishu would.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer as readBody } from "node:stream/consumers";
import { createTraffic, FEISHU_LIMITS } from "../traffic.ts";
import { Refusal } from "./card-rules.ts";
import { describeGroup, write } from "./chats.ts";
import { APP, createOpenApi, ROUTES } from "./open-api.ts";
import { postSealed } from "./requests.ts";
import { Sockets } from "./sockets.ts";
import { Tenant } from "./tenant.ts";
import { User } from "./user.ts";

export { checkCard } from "./card-rules.ts";
export { readCard } from "./read.ts";

export const MANIFEST = JSON.parse(
  readFileSync(new URL("../../../manifest/feishu.json", import.meta.url), "utf8"),
);

/** What Feishu's documentation leaves open, or a tenant can change. The first of each is the default. */
export const SHAPES = {
  pressFrame: ["event", "card"],
  framesPerEvent: [1, 3],
  submitHasValue: [true, false],
  pressHasTimezone: [true, false],
  blankField: ["empty", "absent", "null"],
  checkerState: ["boolean", "string"],
  initialOption: ["value", "label"],
  patchDuringPress: ["lock", "revert"],
  repeatedUuid: ["first", "nothing"],
  audit: [false, true],
  // It is tried where it bears on something, and not with every press and form.
  refusesOpenId: [false],
};

interface Fault {
  /** Answer with this code. */
  code?: number;
  msg?: string;
  /** With a code, 400 unless given. Without one, the answer is a page of HTML. */
  status?: number;
  /** Answer 429, asking for this many seconds. */
  retryAfter?: number;
  /** Carry the call out, then cut the connection. */
  loseReply?: boolean;
  /** Carry the call out only once this has settled. */
  after?: Promise<unknown>;
  /** How many calls it strikes: one, unless given. */
  times?: number;
}

/**
 * `now` is the clock for deadlines, tokens and the life of cards; give it the service's own.
 * The SDK times its pings in real seconds, so a test that uses `mute` wants a small `pingSeconds`.
 */
export async function startFeishu({
  now = Date.now,
  manifest = MANIFEST,
  shapes = {},
  pingSeconds = 120,
} = {}) {
  const defaults = Object.fromEntries(Object.entries(SHAPES).map(([name, [usual]]) => [name, usual]));
  const tenant = new Tenant(now, { ...defaults, ...shapes }, manifest);
  const sockets = new Sockets(tenant, pingSeconds);
  const api = createOpenApi(tenant, sockets);
  const calls = [];
  const faults = [];
  const listeners = [];
  const traffic = createTraffic(now, FEISHU_LIMITS);

  async function serve(request, body, response) {
    const line = `${request.method} ${request.url}`;
    const method = Object.keys(ROUTES).find((name) => ROUTES[name].request.test(line));
    if (!method) {
      tenant.refusals.push(`${line}: 404`);
      return response.writeHead(404).end("404 page not found");
    }
    const args = await readArguments(request, body);
    const token = request.headers.authorization?.replace("Bearer ", "");
    const [, id] = line.match(ROUTES[method].request);
    calls.push({ method, args });
    tenant.changed();

    const chat = args.receive_id ?? id;
    await traffic.wait(method, chat);
    const limit = traffic.refusalOf(method, chat);
    if (limit?.perChat) return sendJson(response, 400, { code: 230020, msg: "frequency limit" });
    if (limit) {
      const headers = { "x-ogw-ratelimit-reset": limit.retryAfter };
      return sendJson(response, 429, { code: 99991400, msg: "frequency limit" }, headers);
    }

    const fault = faults.find((other) => other.method === method && other.times > 0) ?? {};
    for (const listener of listeners) listener({ method, args, fault: fault.times ? fault : undefined });
    fault.times--;
    const { code, msg = "injected", status, retryAfter } = fault;
    if (retryAfter)
      return sendJson(response, 429, { code: 99991400, msg }, { "x-ogw-ratelimit-reset": retryAfter });
    if (code) return sendJson(response, status ?? 400, { code, msg });
    if (status) return response.writeHead(status).end("<html>Something went wrong</html>");
    if (fault.after) await fault.after;

    const result = tenant.judge(method, () => api.call(method, token, args, id));
    if (fault.loseReply) return response.destroy();
    if (Buffer.isBuffer(result)) return response.writeHead(200).end(result);
    if (!(result instanceof Refusal)) return sendJson(response, 200, { code: 0, msg: "success", ...result });
    sendJson(response, ROUTES[method].isOpen ? 200 : 400, { code: result.code, msg: result.message });
  }

  const server = createServer(async (request, response) => {
    // The app may be killed halfway through a request.
    const body = await readBody(request).catch(() => undefined);
    if (body === undefined) return;
    await serve(request, body, response);
    tenant.changed();
  });
  // An idle connection closed just as the app reuses it would look like a lost reply.
  server.keepAliveTimeout = 0;
  server.on("upgrade", (request, stream, head) => sockets.upgrade(request, stream, head));

  const listen = (port) => once(server.listen(port, "127.0.0.1"), "listening");
  await listen(0);
  const { port } = server.address();
  sockets.origin = `ws://127.0.0.1:${port}`;

  async function down() {
    if (!server.listening) return;
    const closed = once(server.close(), "close");
    server.closeAllConnections();
    sockets.drop();
    await closed;
  }

  const until = (look, what = String(look)) => tenant.until(look, () => what);

  return {
    env: { FEISHU_APP_ID: APP.id, FEISHU_APP_SECRET: APP.secret, FEISHU_DOMAIN: `http://127.0.0.1:${port}` },
    ...traffic.settings,
    /** Every mistake of the app's that Feishu would have refused, as `method: code; details`. */
    refusals: tenant.refusals,
    /** Every REST call, as `{ method, args }`. The methods are the keys of ROUTES. */
    calls,
    /** What the app has asked for of the files in messages. */
    downloads: () => calls.filter(({ method }) => method === "download"),
    /** May be changed at any time. */
    shapes: tenant.shapes,
    slashCommands: api.slashCommands,
    /** As `{ way, to, message }`, where `way` is app, sms or phone. */
    buzzes: api.buzzes,
    sockets,
    /** Raw access to the messages, for a test that carries them over from another day. */
    tenant,

    user(id) {
      if (!tenant.users.has(id)) tenant.users.set(id, new User(id, tenant, sockets));
      return tenant.users.get(id);
    },

    /**
     * A group that the bot is in, read as a user's messages are. `deactivate` removes the bot from it.
     * `write(from, text, { at, thread })` gives it a past. chats.ts has the `details`.
     */
    channel(id, details = {}) {
      describeGroup(tenant, this.user(id), details);
      return Object.assign(this.user(id), { write: (...args) => write(tenant, id, ...args) });
    },
    /** As if a version of the app were published with these scopes, or without them. */
    grant(...more) {
      for (const scope of more) tenant.regranted.set(scope, true);
    },
    withhold(...fewer) {
      for (const scope of fewer) tenant.regranted.set(scope, false);
    },
    /** From now on, whatever people do is posted to the URL that `getUrl` gives, encrypted and signed. */
    useHttp(getUrl) {
      sockets.post = (envelope) => postSealed(getUrl(), envelope, now());
    },

    /** Resolves with the first truthy value of `look`, which is tried again whenever anything happens here. */
    until,
    connected: () => until(() => sockets.live !== undefined, "the app to connect"),
    disconnected: () => until(() => sockets.count === 0, "the app to disconnect"),

    /** `listener` gets each call as it arrives, before it is carried out, with the `fault` that strikes it. */
    onCall: (listener) => listeners.push(listener),
    /** Returns a function that lifts the fault. */
    fail(method: keyof typeof ROUTES, fault: Fault) {
      const armed = { method, times: 1, ...fault };
      faults.push(armed);
      return () => {
        armed.times = 0;
      };
    },
    expireTokens: api.expireTokens,
    /** Sends the last message or menu event again. A press is never sent again. */
    redeliver: () => sockets.redeliver(),
    /** Follows Feishu's schedule for events that were acknowledged late or never. Call it after moving the clock. */
    redeliverDue: () => sockets.redeliverDue(),
    drop: () => sockets.drop(),
    /** Leaves the sockets open, but stops answering their pings. */
    mute: () => sockets.mute(),
    /** Refuses all connections until `up`, and keeps the tenant as it is. */
    down,
    up: () => listen(port),
    close: down,
  };
}

async function readArguments({ headers }, body) {
  if (!headers["content-type"]?.startsWith("multipart/form-data")) return JSON.parse(String(body) || "{}");
  const { file, ...fields } = Object.fromEntries(await new Response(body, { headers }).formData());
  return { ...fields, file: file instanceof Blob ? Buffer.from(await file.arrayBuffer()) : file };
}

function sendJson(response, status, answer, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(answer));
}
