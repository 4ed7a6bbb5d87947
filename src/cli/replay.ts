import { setTimeout as sleep } from "node:timers/promises";
import type { Home } from "../config/home.ts";
import { ALL_VERDICTS, argumentLines } from "../http/replay-report.ts";
import type { ReplayJson } from "../http/replays-api.ts";
import { clip, oneLine } from "../lib/text.ts";
import { replayReport as text } from "../words/en/replay.ts";
import { Refusal } from "../words/refusal.ts";
import { Client } from "./client.ts";
import { indent, type OutputOptions, printData } from "./output.ts";

const ASK_EVERY_MS = 500;
const LONGEST_VALUE = 300;

type Options = OutputOptions & Partial<Record<"model" | "since" | "limit" | "person", string>>;

/** Exits with 1 if a run is worse, and otherwise with 2 if the replay stopped early. Ctrl-C stops it, and prints what it has. */
export async function replay(home: Home, target: string, { json, limit, ...choice }: Options): Promise<void> {
  if (limit !== undefined && !/^\d+$/.test(limit))
    throw new Refusal("invalid", "--limit takes a whole number.");
  const client = new Client(home);
  const { person } = choice;
  let report = await client.post<ReplayJson>("/replays", {
    ...choice,
    target,
    limit: limit && Number(limit),
  });
  const path = `/replays/${report.id}`;
  let isInterrupted = false;
  for (const signal of ["SIGINT", "SIGTERM"])
    process.once(signal, () => {
      isInterrupted = true;
    });

  const showProgress = progressLine();
  while (report.status === "running") {
    if (!json || process.stderr.isTTY) showProgress(text.progress(report.runs.length, report.total));
    await sleep(ASK_EVERY_MS);
    report = isInterrupted
      ? await client.post<ReplayJson>(`${path}/cancel`, { person })
      : await client.get<ReplayJson>(`${path}?${new URLSearchParams(person ? { person } : {})}`);
  }
  showProgress("");
  printData(report, { json }, reportToText);
  if (report.runs.some(({ verdict }) => verdict === "worse")) process.exitCode = 1;
  else if (report.status === "stopped") process.exitCode = 2;
}

/** On standard error. A terminal has one line redrawn, and a log gets a line for each change. */
function progressLine(): (line: string) => void {
  let last = "";
  return (line) => {
    if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${line}`);
    else if (line && line !== last) process.stderr.write(`${line}\n`);
    last = line;
  };
}

/** The summary comes last, where the eye is when a long report has gone by. */
function reportToText({ skill, model, summary, runs }: ReplayJson): string {
  const told = runs.filter(({ verdict, notJudged }) => verdict !== "same" && notJudged?.cause !== "stopped");
  return [
    text.title(skill) + (model ? ` with ${model}` : ""),
    ...ALL_VERDICTS.flatMap((verdict) => told.filter((run) => run.verdict === verdict)).map(runToText),
    summary.join("\n"),
  ].join("\n\n");
}

function runToText({
  id,
  verdict,
  owner,
  title,
  differences,
  notJudged,
}: ReplayJson["runs"][number]): string {
  const lines = differences.flatMap((difference) => [
    difference.text,
    ...argumentLines(difference, text).map(
      ({ name, value, after }) =>
        `  ${name}: ${clip(value, LONGEST_VALUE)}${after ? ` → ${clip(after, LONGEST_VALUE)}` : ""}`,
    ),
  ]);
  const heading = [text.verdicts[verdict], id, owner, clip(oneLine(title ?? ""), 60)].join("  ").trimEnd();
  return `${heading}\n${indent(notJudged?.text ?? lines.join("\n"))}`;
}
