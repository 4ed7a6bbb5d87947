// MCP over stdio, to a child in a process group of its own. The SDK's transport shares ours, so Ctrl-C at a
// terminal would kill a server in mid-call; and it stops only the child, not what `npx` started beneath it.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { getDefaultEnvironment } from "@modelcontextprotocol/sdk/client/stdio.js";
import { serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { SECOND } from "../../lib/clock.ts";
import { codeOf, messageOf } from "../../lib/errors.ts";
import type { Secrets } from "../../lib/secrets.ts";
import { oneLine } from "../../lib/text.ts";
import { Misconfigured, NotSent } from "../faults.ts";
import { startFaultIn } from "../sandbox/bubblewrap.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Program } from "./launch.ts";
import { MessageBuffer } from "./messages.ts";
import type { ServerTransport } from "./session.ts";

const EXIT_GRACE_MS = 2 * SECOND;

export class ProcessTransport implements ServerTransport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  hasOverflowed = false;
  #child: ChildProcessWithoutNullStreams | undefined;
  #closed: Promise<void> | undefined;
  #stderrTail = "";
  readonly #buffer = new MessageBuffer();

  constructor(
    private readonly program: Program,
    private readonly secrets: Secrets,
    private readonly sandbox?: Sandbox,
  ) {}

  async start(): Promise<void> {
    const { command, args, cwd } = this.sandbox?.wrap(this.program) ?? this.program;
    const env = { ...getDefaultEnvironment(), ...this.sandbox?.variables, ...this.program.env };
    const child = spawn(command, args, { cwd, env, detached: true });
    await once(child, "spawn");
    this.#child = child;
    this.#closed = new Promise((resolve) => child.once("close", resolve)).then(() => {
      this.#child = undefined;
      this.onclose?.();
    });
    // Whatever it left behind would hold its pipes open.
    child.once("exit", () => void this.close());
    // A broken pipe is followed by the close, which says all there is to say.
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text) => {
      this.#stderrTail = this.secrets.mask(this.#stderrTail + text).slice(-2000);
    });
    child.stdout.on("data", (chunk) => this.#read(chunk));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#child) throw new NotSent("it has stopped");
    this.#child.stdin.write(serializeMessage(message));
  }

  /** The line of its last output that most likely says why. */
  explain(error: unknown): string {
    const { command, cwd } = this.program;
    if (codeOf(error) === "ENOENT" || startFaultIn(this.#stderrTail)?.isMissing)
      return `"${command}" or the folder ${cwd} does not exist`;
    if (error instanceof Misconfigured) return error.message;
    const lines = this.#stderrTail.split("\n").map(oneLine).filter(Boolean);
    return lines.findLast((line) => /^\S*error\b.*:/i.test(line)) ?? lines.at(-1) ?? messageOf(error);
  }

  /** Closes its input, then sends SIGTERM, then SIGKILL. On the real clock, since that is what a process lives by. */
  async close(): Promise<void> {
    const child = this.#child;
    child?.stdin.end();
    const timers = [
      setTimeout(() => this.#signalGroup("SIGTERM"), EXIT_GRACE_MS),
      setTimeout(() => {
        this.#signalGroup("SIGKILL");
        child?.stdout.destroy();
        child?.stderr.destroy();
      }, 2 * EXIT_GRACE_MS),
    ];
    await this.#closed;
    for (const timer of timers) clearTimeout(timer);
  }

  #read(chunk: Buffer): void {
    if (this.hasOverflowed) return;
    try {
      this.#buffer.append(chunk);
    } catch {
      this.hasOverflowed = true;
      void this.close();
    }
    for (let message = this.#nextMessage(); message; message = this.#nextMessage()) this.onmessage?.(message);
  }

  #nextMessage(): JSONRPCMessage | null {
    for (;;) {
      try {
        return this.#buffer.readMessage();
      } catch {
        // Some servers print a banner among their messages.
      }
    }
  }

  #signalGroup(signal: NodeJS.Signals): void {
    try {
      if (this.#child?.pid) process.kill(-this.#child.pid, signal);
    } catch {
      // It has only just gone.
    }
  }
}
