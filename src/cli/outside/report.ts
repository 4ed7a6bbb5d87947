// `intray report`: standard input becomes a letter.
import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { DecodeStream } from "encoding-sniffer";
import { MINUTE } from "../../lib/clock.ts";
import { Printed } from "./printed.ts";
import { duration, runCommand, say, words } from "./terminal.ts";

const LONGEST_LETTER = 16_000;
/** Three bytes hold a byte order mark, and no `<meta charset>` that a job happens to print. */
const ENCODING = { defaultEncoding: "utf-8", maxBytes: 3 };

interface Options {
  failed?: boolean;
  session?: string;
  key?: string;
  timeout: number;
}

export function runReport(args: string[]): Promise<number> {
  const command = new Command("intray report")
    .description("Turn standard input into a letter. It needs INTRAY_URL and INTRAY_CLIENT_TOKEN.")
    .option("--failed", "the job failed: show the letter as a problem")
    .option("--session <name>", "end this session's run with the letter")
    .option("--key <key>", "a second report with the same key makes no second letter")
    .option("--timeout <duration>", "how long to try if Intray is away (default: 2m)", duration);
  const options = (): Options => ({ timeout: 2 * MINUTE, ...command.opts<Partial<Options>>() });

  return runCommand(
    command,
    args,
    () => options().timeout,
    async (caller) => {
      const { timeout: _, ...letter } = options();
      if (process.stdin.isTTY) say("Type the report, and end it with Ctrl-D.");
      const printed = new Printed();
      let size = 0;
      process.stdin.on("data", (bytes) => {
        size += bytes.length;
      });
      await pipeline(process.stdin, new DecodeStream(ENCODING), async (texts) => {
        for await (const text of texts) printed.add(text);
      });
      // A job that died before its first word must not pass for one that had nothing to say.
      const text = printed.ends(LONGEST_LETTER, words.middleLeftOut(size)) || words.noOutput;
      await caller.letter({ ...letter, text }).catch((error) => {
        // The pipe cannot be read again. This way cron mails the report, or a log keeps it.
        process.stdout.write(`${text}\n`);
        throw error;
      });
      return 0;
    },
  );
}
