// `intray try`: one shadow run, shown when it has ended.

import type { Home } from "../config/home.ts";
import { Client } from "./client.ts";
import { runToText } from "./describe.ts";
import { readInput, whenSettled } from "./inbox.ts";
import type { OutputOptions } from "./output.ts";
import { printWithTimes } from "./times.ts";

type Options = OutputOptions & Partial<Record<"person" | "inputJson" | "model" | "at", string>>;

export async function trySkill(home: Home, skill: string, words: string, options: Options): Promise<void> {
  const { person, model, at } = options;
  const input = readInput(words, options.inputJson);
  const client = new Client(home);
  const { id } = await client.post<{ id: string }>("/runs", {
    skill,
    input,
    person,
    shadow: true,
    model,
    at,
  });
  if (!options.json) process.stderr.write(`Trying ${skill}, as run ${id}. Nothing will be changed.\n`);
  const run = await whenSettled(client, id, ({ endedAt }) => endedAt !== null);
  await printWithTimes(client, run, options, runToText);
  // It has been shown, so the digest need not bring it again.
  if (run.letterId) await client.post(`/letters/${run.letterId}/read`, { person: run.owner });
  if (run.status !== "done" && run.status !== "silent") process.exitCode = 1;
}
