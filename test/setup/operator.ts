// A person at a terminal, who answers the real prompts with keys.
import { PassThrough, Writable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { onTestFinished } from "vitest";
import { setup } from "../../src/cli/setup/index.ts";
import { fakeClock } from "../support/clock.ts";

export const DOWN = "\x1b[B";
export const CTRL_C = "\x03";

export function runSetup(home, platform, env, { columns = 100 } = {}) {
  const clock = fakeClock(Date.now());
  const input = Object.assign(new PassThrough(), { isTTY: true, setRawMode() {} });
  let written = "";
  let readUpTo = 0;
  let hasEnded = false;
  let changed = () => {};
  const write = (chunk, _, done) => {
    written += chunk;
    changed();
    done();
  };
  const output = Object.assign(new Writable({ write }), { isTTY: true, columns, rows: 24 });
  const rows = () => stripVTControlCharacters(written).split("\n");
  /** With wrapped lines joined again. */
  const screen = () =>
    rows()
      .join("\n")
      .replace(/(?<=[\p{Script=Han}，。：；、”）])\n[│|] +(?=[\p{Script=Han}“（])/gu, "")
      .replace(/\n[│|] +/g, " ");

  /** "done", or the message that it ended with. */
  const ended = setup(home.paths, platform, { input, output, env, clock })
    .then(
      () => "done",
      (error) => error.message,
    )
    .finally(() => {
      hasEnded = true;
      changed();
    });
  onTestFinished(async () => {
    input.destroy();
    await ended;
  });

  /** Waits for text after whatever was seen last, and returns all that came up to its end. */
  async function sees(text) {
    while (!screen().includes(text, readUpTo)) {
      if (hasEnded) throw new Error(`Ended with "${await ended}" before "${text}":\n${screen()}`);
      await new Promise((resolve) => {
        changed = resolve;
      });
    }
    const from = readUpTo;
    readUpTo = screen().indexOf(text, from) + text.length;
    return screen().slice(from, readUpTo);
  }

  return {
    clock,
    input,
    ended,
    rows,
    screen,
    sees,
    /** Returns what was shown before the question. */
    async answers(question, keys = "") {
      const before = await sees(question);
      // A prompt draws itself again with each key, and none of that is the next question.
      input.write(`${keys}\r`);
      readUpTo = screen().length;
      return before;
    },
    code: async () => (await sees("Waiting for the code")).match(/this code:\W+(\w{4} \w{4})/)[1],
    async takesDefaults() {
      for (const question of ["Your name", "Your time zone", "The language"]) await this.answers(question);
    },
  };
}
