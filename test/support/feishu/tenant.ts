// What the stand-in remembers: people, messages, and whatever it had to refuse.
import { EventEmitter, once } from "node:events";
import { Refusal } from "./card-rules.ts";

export const CARD_LIFE_MS = 14 * 24 * 3_600_000;
const PATIENCE_MS = 20_000;

export const chatOf = (address) => (address.startsWith("oc_") ? address : `oc_${address}`);

export class Tenant {
  readonly users = new Map();
  readonly messages = new Map();
  /** By key, as `{ name, content }`. */
  readonly files = new Map();
  /** By chat id, as `{ name, members, isPrivate, memberCap }`. */
  readonly groups = new Map();
  /** People's, by open_id. */
  readonly names = new Map();
  /** Whether each scope is granted, where that is no longer as the manifest has it. */
  readonly regranted = new Map();
  readonly refusals = [];
  #changes = new EventEmitter().setMaxListeners(0);
  #serial = 0;

  constructor(
    readonly now: () => number,
    readonly shapes,
    readonly manifest,
  ) {}

  get scopes() {
    const named = new Set([...this.manifest.scopes.tenant, ...this.regranted.keys()]);
    return [...named].filter((scope) => this.regranted.get(scope) !== false);
  }

  hasScope(scope) {
    return this.scopes.includes(scope);
  }

  newId(prefix) {
    return `${prefix}_${String(++this.#serial).padStart(8, "0")}`;
  }

  /** Returns a Refusal instead of throwing it, and records it unless a sound app would meet it too. */
  judge(what, action) {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!(error instanceof Circumstance)) this.refusals.push(`${what}: ${error.code}; ${error.message}`);
      return error;
    }
  }

  changed() {
    this.#changes.emit("change");
  }

  async until(look, describe) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const found = look();
      if (found) return found;
      await once(this.#changes, "change", { signal }).catch(() => {
        throw new Error(`Gave up waiting for ${describe()}. Refused: ${JSON.stringify(this.refusals)}`);
      });
    }
  }
}

/** A refusal that is no fault of the app's, such as an expired token or the content audit. */
export class Circumstance extends Refusal {}
