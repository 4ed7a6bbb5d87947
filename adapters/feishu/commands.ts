// Typed messages and the bot menu.
import type { Host } from "../../src/cards/adapter.ts";
import { adapterWords } from "../../src/cards/adapter-words.ts";
import type { Locale } from "../../src/cards/card.ts";
import { type Drawing, drawCard, drawWords } from "./card.ts";
import type { Chores } from "./chores.ts";
import type { Delivery } from "./delivery.ts";
import type { Command } from "./events.ts";

const REMEMBERED_KEYS = 1_000;

interface Deps {
  host: Host;
  chores: Chores;
  delivery: Delivery;
  localeOf(address: string): Locale | undefined;
}

export class Commands {
  /** Feishu may repeat an event even after it was acknowledged. Oldest first. */
  readonly #seen = new Set<string>();

  constructor(private readonly deps: Deps) {}

  /** Resolves once the host has the command, so that the acknowledgement does not wait for the reply. */
  async take(command: Command): Promise<void> {
    const { from, key } = command;
    if (this.#isRepeat(key)) return;
    const reply = await this.#replyTo(command);
    if (reply) this.deps.chores.persist("answer a command", () => this.deps.delivery.post(from, reply, key));
  }

  async #replyTo({ from, key, text }: Command): Promise<Drawing | undefined> {
    const locale = this.deps.localeOf(from);
    if (text === undefined) return drawWords(adapterWords(locale).textOnly, locale);
    const reply = await this.deps.host.handle(from, { kind: "command", text, key, canOpenForm: false });
    if (reply.kind === "card") return drawCard(reply.card, "view");
    return reply.kind === "notice" ? drawWords(reply.text, locale) : undefined;
  }

  #isRepeat(key: string): boolean {
    if (this.#seen.has(key)) return true;
    const [oldest = ""] = this.#seen.add(key);
    if (this.#seen.size > REMEMBERED_KEYS) this.#seen.delete(oldest);
    return false;
  }
}
