// The running service, reached through its HTTP API.
import { type IncomingMessage, request } from "node:http";
import { readEnvironment } from "../config/env-file.ts";
import { apiToken, type Home } from "../config/home.ts";
import { messageOf } from "../lib/errors.ts";
import { isObject, tryParseJson } from "../lib/json.ts";
import { liveHolder } from "../store/lock-holder.ts";
import { Refusal, type RefusalCode } from "../words/refusal.ts";

const LONGEST_SILENCE_MINUTES = 5;

export class Client {
  readonly url: string;
  private readonly token: string;

  constructor(home: Home) {
    const url = liveHolder(home)?.url;
    if (!url)
      throw new Refusal("unavailable", `Intray is not running on ${home.root}. Start it with: intray serve`);
    this.url = url;
    this.token = apiToken(home, readEnvironment(home, process.env));
  }

  get<Answer>(path: string): Promise<Answer> {
    return this.call("GET", path);
  }

  post<Answer>(path: string, body: object = {}): Promise<Answer> {
    return this.call("POST", path, JSON.stringify(body));
  }

  delete<Answer>(path: string): Promise<Answer> {
    return this.call("DELETE", path);
  }

  private async call<Answer>(method: string, path: string, body?: string): Promise<Answer> {
    const { status, text } = await this.send(method, path, body).catch((error) => {
      throw new Refusal("unavailable", `Cannot reach Intray at ${this.url}: ${messageOf(error)}.`);
    });
    if (status >= 300) throw refusalIn(status, text);
    return JSON.parse(text) as Answer;
  }

  /**
   * It uses node:http, since loading `fetch` would double the time of a short command. It never takes a proxy: the service
   * is on this machine whatever its address is, and no proxy may see the token.
   */
  private async send(method: string, path: string, body?: string): Promise<{ status: number; text: string }> {
    const headers = { Authorization: `Bearer ${this.token.trim()}`, "Content-Type": "application/json" };
    const options = { method, headers, agent: false, timeout: LONGEST_SILENCE_MINUTES * 60_000 };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const sent = request(`${this.url}/api${path}`, options, resolve).on("error", reject);
      sent.on("timeout", () => sent.destroy(new Error(`no answer in ${LONGEST_SILENCE_MINUTES} minutes`)));
      sent.end(body);
    });
    let text = "";
    for await (const piece of response.setEncoding("utf8")) text += piece;
    return { status: response.statusCode ?? 0, text };
  }
}

/** Checked by hand: loading zod would take longer than the rest of a short command. */
function refusalIn(status: number, text: string): Refusal {
  const body = tryParseJson(text);
  const { code, message } = isObject(body) && isObject(body.error) ? body.error : {};
  if (typeof code !== "string" || typeof message !== "string")
    return new Refusal(
      "unavailable",
      `Intray answered with HTTP ${status}, and gave no reason. See its log.`,
    );
  if (code !== "unauthorized") return new Refusal(code as RefusalCode, message);
  return new Refusal(
    code,
    "The service has another token. Give this command the INTRAY_API_TOKEN that it was started with.",
  );
}
