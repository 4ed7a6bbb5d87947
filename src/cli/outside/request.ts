// One HTTP request to Intray. It uses node:http, since loading `fetch` would take most of the time that a hook may add.
import http from "node:http";
import { tryParseJson } from "../../lib/json.ts";
import { bare, loginFor, proxyFor, setProxyVariables } from "../../lib/proxy.ts";

export interface Address {
  /** With no slash at its end. */
  url: string;
  token: string;
  proxy: URL | undefined;
}

export interface Answer {
  status: number;
  /** Undefined if it is not JSON. */
  body: unknown;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Throws if a variable is missing or cannot be used. No value is quoted: it may be a secret in the wrong place. */
export function addressIn(env: NodeJS.ProcessEnv): Address {
  const text = env.INTRAY_URL?.trim() ?? "";
  const token = env.INTRAY_CLIENT_TOKEN?.trim();
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error("Set INTRAY_URL to Intray's address, beginning with http:// or https://.");
  if (!token) throw new Error("Set INTRAY_CLIENT_TOKEN to the token of a client in intray.yaml.");
  if (/[^ -~]/.test(token)) throw new Error("INTRAY_CLIENT_TOKEN has a character that no token has.");
  setProxyVariables(env);
  // Whatever NO_PROXY says, a proxy could not reach this machine's loopback, and would see the token.
  const proxy = LOOPBACK.test(url.hostname) ? undefined : proxyFor(url);
  return { url: url.origin + url.pathname.replace(/\/+$/, ""), token, proxy };
}

/** A POST if there is a body. Rejects unless a whole answer comes. */
export async function request(
  { url, token, proxy }: Address,
  path: string,
  body: object | undefined,
  signal: AbortSignal,
): Promise<Answer> {
  const target = new URL(url + path);
  const headers = {
    host: target.host,
    authorization: `Bearer ${token}`,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  // Most proxies open tunnels to port 443 only, so a plain request is handed over whole.
  const forwarder = target.protocol === "http:" ? proxy : undefined;
  const peer = forwarder ?? target;
  const { request: open } = peer.protocol === "https:" ? await import("node:https") : http;
  const options = {
    method: body ? "POST" : "GET",
    host: bare(peer.hostname),
    port: peer.port,
    // Left to itself, Node would ask a proxy for the certificate of the host behind it. An address has no name.
    servername: /^(\[.*\]|[\d.]+)$/.test(peer.hostname) ? "" : peer.hostname,
    path: forwarder ? target.href : target.pathname + target.search,
    headers: forwarder ? { ...headers, ...loginFor(forwarder) } : headers,
    agent: proxy && !forwarder ? (await import("../../lib/tunnel.ts")).agentFor(url) : false,
    signal,
  };
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    // A request that still waits for its tunnel does not hear the signal.
    signal.addEventListener("abort", () => reject(signal.reason));
    open(options, resolve)
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
  let text = "";
  for await (const piece of response.setEncoding("utf8")) text += piece;
  // The gateway answers with a stream of events, whose last has the result.
  const isStream = response.headers["content-type"]?.startsWith("text/event-stream");
  const json = isStream ? text.slice(text.lastIndexOf("\ndata:") + "\ndata:".length) : text;
  return { status: response.statusCode ?? 0, body: tryParseJson(json) };
}
