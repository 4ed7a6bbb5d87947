import type { Adapter, Host, Interaction, Reply } from "../../cards/seam/adapter.ts";
import type { Clock } from "../../lib/clock.ts";
import type { Terminal } from "./terminal.ts";

type Answer = (from: string, interaction: Interaction) => Reply | undefined;

const NOT_YET = "Intray is being set up, and takes no commands yet.\nIntray 正在设置中，暂不接受命令。";
const WARNINGS_KEPT = 3;

/** The adapter's host during set-up. It decides nothing, and hands what people do to the step under way. */
export class Listener implements Host {
  answer: Answer | undefined;
  /** Held back until something fails, because a line in the middle of a prompt would garble it. */
  #warnings = new Set<string>();

  constructor(
    readonly adapter: Adapter,
    private readonly clock: Clock,
  ) {}

  async noteDeleted(): Promise<void> {}

  async handle(from: string, interaction: Interaction): Promise<Reply> {
    return this.answer?.(from, interaction) ?? { kind: "text", text: NOT_YET };
  }

  log(level: "info" | "warn" | "error", message: string): void {
    if (level !== "info") this.#warnings.add(message);
  }

  now(): number {
    return this.clock.now();
  }

  after(delayMs: number, task: () => void): () => void {
    return this.clock.at(this.clock.now() + delayMs, task);
  }

  /** Why something did not arrive: the lost connection if it is lost, and otherwise the `usual` causes. */
  explain({ words }: Terminal, usual: string[]): string[] {
    const health = this.adapter.health();
    if (!health.connected) return [words.connectionDown(health.reason)];
    const warnings = [...this.#warnings].slice(-WARNINGS_KEPT);
    this.#warnings.clear();
    const list = (items: string[]): string[] => items.map((item) => `- ${item}`);
    const noticed = warnings.length > 0 ? [words.noticed, ...list(warnings)] : [];
    return [words.likelyCauses, ...list(usual), ...noticed];
  }
}
