// A coding agent's letters stay in the temporary folder until Intray has taken them. The agent says its last message
// once, and cannot be kept waiting for long, so a later hook of the same client sends what an earlier one could not.
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isObject, tryParseJson } from "../../lib/json.ts";
import { CallFailure } from "./answers.ts";
import type { Caller, Limits, NewLetter } from "./caller.ts";
import { keyOf } from "./hook-events.ts";

/** Its key lets two hooks send it, and still make one letter. */
type Letter = NewLetter & { key: string };

/** With these Intray refuses the letter itself, which would otherwise hold up all that come after it. */
const NEVER_TAKEN: unknown[] = [400, 409, 413];

export class Outbox {
  readonly #folder = join(tmpdir(), keyOf("intray-letters", process.env.INTRAY_CLIENT_TOKEN));
  /** By the name of its file, oldest first. */
  readonly #letters = new Map<string, Letter>();
  #isOnDisk = false;

  constructor() {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      // Every user can write in the temporary folder, and could have made this one.
      this.#isOnDisk = lstatSync(this.#folder).uid === process.getuid?.();
    } catch {
      // A new letter is still sent, from memory.
    }
    this.#onDisk(() => {
      for (const name of readdirSync(this.#folder).sort()) this.#onDisk(() => this.#load(name));
    });
  }

  add(letter: Letter): void {
    const name = `${Date.now()}-${letter.key}`;
    this.#letters.set(name, letter);
    this.#onDisk(() => writeFileSync(join(this.#folder, name), JSON.stringify(letter), { mode: 0o600 }));
  }

  async send(caller: Caller, limits: Limits): Promise<void> {
    let refusal: CallFailure | undefined;
    for (const [name, letter] of this.#letters) {
      await caller.letter(letter, limits).catch((error) => {
        if (!(error instanceof CallFailure && NEVER_TAKEN.includes(error.status))) throw error;
        refusal = error;
      });
      this.#onDisk(() => rmSync(join(this.#folder, name)));
    }
    if (refusal) throw refusal;
  }

  #load(name: string): void {
    const kept = tryParseJson(readFileSync(join(this.#folder, name), "utf8"));
    if (!isObject(kept) || typeof kept.text !== "string" || typeof kept.key !== "string") return;
    this.#letters.set(name, { ...kept, text: kept.text, key: kept.key });
  }

  #onDisk(work: () => void): void {
    try {
      if (this.#isOnDisk) work();
    } catch {
      // Neither a full disk nor another hook that took the file first may keep a letter from being sent.
    }
  }
}
