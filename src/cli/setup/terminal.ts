// The prompts and the waits. Each one ends, with a Refusal, on Ctrl-C or when the input closes.
import { emitKeypressEvents, type Key } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { styleText } from "node:util";
import * as clack from "@clack/prompts";
import { renderUnicodeCompact } from "uqr";
import { visible } from "../../cards/layout/values.ts";
import type { Clock } from "../../lib/clock.ts";
import { Secrets } from "../../lib/secrets.ts";
import { setup as english } from "../../words/en/setup.ts";
import { Refusal } from "../../words/refusal.ts";

export type Input = Readable & { isTTY?: boolean; setRawMode?(isRaw: boolean): unknown };
export type Output = Writable & { isTTY?: boolean; columns?: number; rows?: number };

const GUTTER = 3;

export class Terminal {
  /** Masked in all that is said, in case a platform's error quotes one. */
  readonly secrets = new Secrets();
  /** The language that set-up speaks. */
  words = english;

  constructor(
    private readonly streams: { input: Input; output: Output },
    private readonly clock: Clock,
    private readonly command: string,
  ) {}

  intro(title: string): void {
    clack.intro(title, this.streams);
  }

  outro(text: string): void {
    clack.outro(text, this.streams);
  }

  say(level: "step" | "info" | "success" | "warn" | "error", ...lines: string[]): void {
    const width = Math.min(this.#columns(), 100) - GUTTER;
    const text = visible(this.secrets.mask(lines.join("\n")));
    clack.log[level](
      text.replace(/.+/g, (line) => wrap(line, width)),
      this.streams,
    );
  }

  /** Outside the frame and on one line, so that it can be clicked or copied whole. */
  link(url: string): void {
    this.streams.output.write(`\n${visible(url)}\n\n`);
  }

  qrCode(url: string): void {
    const rows = renderUnicodeCompact(url).split("\n");
    if (rows.some((row) => row.length > this.#columns())) {
      this.say("warn", this.words.tooNarrow);
      return;
    }
    // In its own colours, since a light theme would invert it.
    this.streams.output.write(
      `\n${rows.map((row) => styleText(["whiteBright", "bgBlack"], row)).join("\n")}\n`,
    );
    if (rows.length >= (this.streams.output.rows || Infinity)) this.say("warn", this.words.tooShort);
  }

  /** `fault` says what is wrong with an answer. */
  async text(
    message: string,
    fault: (answer: string) => string | undefined,
    usual?: string,
  ): Promise<string> {
    const read = (typed = ""): string => tidy(typed) || (usual ?? "");
    const question = { message, placeholder: usual, defaultValue: usual };
    return read(
      await this.#ask((io) => clack.text({ ...io, ...question, validate: (typed) => fault(read(typed)) })),
    );
  }

  async secret(message: string): Promise<string> {
    const validate = (typed = "") => (tidy(typed) ? undefined : this.words.pasteSecret);
    const secret = tidy(await this.#ask((io) => clack.password({ ...io, message, validate })));
    this.secrets.add(secret);
    return secret;
  }

  confirm(message: string, initialValue = true): Promise<boolean> {
    const { yes: active, no: inactive } = this.words;
    return this.#ask((io) => clack.confirm({ ...io, message, initialValue, active, inactive }));
  }

  async choose<Value extends string>(
    message: string,
    labels: Record<Value, string>,
    usual?: Value,
  ): Promise<Value> {
    const options = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
    return (await this.#ask((io) =>
      clack.select<string>({ ...io, message, options, initialValue: usual }),
    )) as Value;
  }

  /** Ends set-up unless the person wants another try. */
  async tryAgain(): Promise<void> {
    if (!(await this.confirm(this.words.tryAgain))) throw this.#stopped();
  }

  /** Keeps what is typed meanwhile off the screen. Clack's spinner would exit the process on Ctrl-C. */
  async busy<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { input } = this.streams;
    emitKeypressEvents(input);
    input.setRawMode?.(true);
    input.resume();
    const over = new AbortController();
    try {
      return await this.#unlessStopped(() => work(over.signal));
    } finally {
      over.abort();
      input.setRawMode?.(false);
      input.pause();
    }
  }

  /** Undefined once `ms` have passed, or the person has pressed Enter. */
  wait<Result>(ms: number, work: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined> {
    const { input } = this.streams;
    return this.busy(
      (signal) =>
        new Promise((resolve, reject) => {
          const onKey = (_: unknown, key: Key) => key.name === "return" && resolve(undefined);
          const cancelTimer = this.clock.at(this.clock.now() + ms, () => resolve(undefined));
          input.on("keypress", onKey);
          signal.addEventListener("abort", () => {
            cancelTimer();
            input.off("keypress", onKey);
          });
          work(signal).then(resolve, reject);
        }),
    );
  }

  async #ask<Answer>(
    prompt: (io: clack.CommonOptions) => Promise<Answer | typeof clack.CANCEL_SYMBOL>,
  ): Promise<Answer> {
    const cut = new AbortController();
    const answer = await this.#unlessStopped(() => prompt({ ...this.streams, signal: cut.signal })).catch(
      (error: unknown) => {
        cut.abort();
        throw error;
      },
    );
    if (clack.isCancel(answer)) throw this.#stopped();
    return answer;
  }

  /** Clack alone would wait for ever on a closed input, or after Ctrl-D. */
  async #unlessStopped<Result>(work: () => Promise<Result>): Promise<Result> {
    const { input } = this.streams;
    const closed = (): Refusal => this.#stopped(this.words.inputClosed);
    if (!input.readable) throw closed();
    let stop: (reason: Refusal) => void;
    const stopped = new Promise<never>((_, reject) => {
      stop = reject;
    });
    const onClose = () => stop(closed());
    const onKey = (_: unknown, key: Key) =>
      key.ctrl && /^[cd]$/.test(key.name ?? "") && stop(this.#stopped());
    input.on("end", onClose).on("close", onClose).on("keypress", onKey);
    try {
      return await Promise.race([work(), stopped]);
    } finally {
      input.off("end", onClose).off("close", onClose).off("keypress", onKey);
    }
  }

  #stopped(sentence = this.words.stopped): Refusal {
    return new Refusal("closed", sentence(this.command));
  }

  #columns(): number {
    return this.streams.output.columns || 80;
  }
}

/** Without what a paste or a Chinese keyboard brings along. */
function tidy(typed: string): string {
  return typed.normalize("NFKC").replace(/^[\s"'“”‘’`\u200b]+|[\s"'“”‘’`\u200b]+$/g, "");
}

const WIDE = /[\p{Script=Han}\u3000-\u303f\uff00-\uff60“”]/gu;
/** Chinese has no spaces, so a row may also end after 、 or before a character, but never on an opening mark. */
const BREAK = /(?= )|(?<=、)|(?<![ “（])(?=[\p{Script=Han}“（])/u;

/** Keeps a list item's later lines under its first. */
function wrap(line: string, width: number): string {
  const [marker = ""] = line.match(/^ *(\d\. |- )?/) ?? [];
  const cells = (text: string): number => text.length + (text.match(WIDE)?.length ?? 0);
  const rows: string[] = [];
  for (const piece of line.slice(marker.length).split(BREAK)) {
    const last = rows.at(-1);
    if (last === undefined || cells(marker + last + piece) > width) rows.push(piece.trimStart());
    else rows[rows.length - 1] = last + piece;
  }
  return marker + rows.join(`\n${" ".repeat(marker.length)}`);
}
