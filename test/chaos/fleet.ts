// The processes, and requests to whichever of them is up.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { TOKEN } from "../support/api.ts";
import { LOOPBACK_GUARD } from "../support/home.ts";
import { waitFor } from "./waiting.ts";

const START_MS = 90_000;
const ANSWER_MS = 2_000;

class Replica {
  /** Set while it takes requests. */
  url;
  isFrozen = false;
  /** How many requests of clients it has yet to answer, other than long polls. */
  owedToClients = 0;
  /** How long it last took to get ready. */
  startMs = 0;
  #child;
  #exited;
  #output = "";
  #startedAt;

  constructor(
    readonly program,
    readonly env,
    readonly onCrash,
  ) {}

  get pid() {
    return this.#child.pid;
  }

  get isRunning() {
    return this.#child?.exitCode === null && this.#child.signalCode === null && !this.#child.killed;
  }

  start() {
    const child = spawn(process.execPath, [...this.program, "serve"], { env: this.env });
    [this.#child, this.#output, this.#startedAt] = [child, "", Date.now()];
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk) => (this.#output = (this.#output + chunk).slice(-20_000)));
    this.#exited = once(child, "close").then(([code, signal]) => {
      if (signal === "SIGKILL" && child.killed) return;
      this.url = undefined;
      this.onCrash(`exited by itself (${code ?? signal}): ${this.#output.slice(-1_500)}`);
    });
  }

  /** Starts it again if it is not running. */
  async ready() {
    if (!this.isRunning) {
      await this.#exited;
      this.start();
    }
    if (this.url || this.isFrozen) return;
    let url;
    const isSettled = async () => {
      url ??= this.#output.match(/(http:\/\/[\d.:]+)\/sign-in/)?.[1];
      return !this.isRunning || (url && (await send(`${url}/readyz`))?.status === 200);
    };
    if (!(await waitFor(isSettled, START_MS, 15)) || !this.isRunning)
      throw new Error(`Intray did not get ready:\n${this.#output}`);
    [this.url, this.startMs] = [url, Date.now() - this.#startedAt];
  }

  /** The signal has gone by the time that this returns its promise. */
  kill() {
    this.url = undefined;
    this.#child?.kill("SIGKILL");
    return this.#exited;
  }

  freeze(isFrozen) {
    this.isFrozen = isFrozen;
    if (this.isRunning) process.kill(this.pid, isFrozen ? "SIGSTOP" : "SIGCONT");
  }
}

export function makeFleet({ homes, env }, program, dice) {
  const crashes = [];
  const replicas = homes.map(({ parent, root }) => {
    const own = { PATH: process.env.PATH, HOME: parent, INTRAY_HOME: root, NODE_OPTIONS: LOOPBACK_GUARD };
    return new Replica(program, { ...own, ...env }, (words) => crashes.push(words));
  });
  onTestFinished(() => Promise.all(replicas.map((replica) => replica.kill())));
  const live = () => replicas.filter(({ url, isFrozen }) => url && !isFrozen);

  /** Undefined if the outcome is not known. */
  const request = (path, options) => withReplica((url) => send(url + path, options), options?.isClients);

  /** Undefined if none is up. */
  async function withReplica(exchange, isClients = false) {
    const replica = dice.pick(live());
    if (!replica) return undefined;
    replica.owedToClients += isClients;
    try {
      return await exchange(replica.url);
    } finally {
      replica.owedToClients -= isClients;
    }
  }

  /** For the final reckoning, where no answer is no evidence. Undefined if there is no such thing. */
  async function read(path) {
    const attempt = async () => {
      const response = await request(`/api${path}`, { ms: 20_000 });
      return [200, 404].includes(response?.status) && response;
    };
    const response = await waitFor(attempt, 60_000, 200);
    if (!response) throw new Error(`No answer to GET /api${path}. ${crashes.join("\n")}`);
    return response.status === 200 ? response.body : undefined;
  }

  const ready = () => Promise.all(replicas.map((replica) => replica.ready()));
  return { crashes, live, request, withReplica, read, ready };
}

async function send(url, { body, headers, ms = ANSWER_MS } = {}) {
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json", ...headers },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(ms),
    });
    const text = await response.text();
    return { status: response.status, body: text.startsWith("{") ? JSON.parse(text) : text };
  } catch {
    return undefined;
  }
}
