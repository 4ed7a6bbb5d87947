import type { Home } from "../config/home.ts";
import type { StatusJson } from "../http/responses.ts";
import { count } from "../lib/text.ts";
import { WORDS } from "../words/phrase.ts";
import { Client } from "./client.ts";
import { columns, indent, type OutputOptions, printData } from "./output.ts";

/** Exits with 1 unless all is well, so that a monitor can run it. */
export async function status(home: Home, options: OutputOptions): Promise<void> {
  const answer = await new Client(home).get<StatusJson>("/status");
  printData(answer, options, statusToText);
  if (!answer.healthy) process.exitCode = 1;
}

function statusToText({
  healthy,
  connections,
  undelivered,
  triggers,
  spending,
  parkedAtCaps,
  pausedByRestore,
}: StatusJson): string {
  const sections = {
    "Not delivered": undelivered.map(({ person, since, actions, stillTrying, cause }) => [
      person,
      `since ${since}`,
      `${count(actions, "Action")} waiting`,
      stillTrying ? "still trying" : "no longer tried",
      cause ?? "",
    ]),
    Connections: connections.map(({ name, fault }) => [name, fault ?? "connected"]),
    Triggers: triggers.map(({ name, lastRun, nextAt, paused, fault }) => [
      name,
      lastRun ? `last ${lastRun.at} (${lastRun.status})` : "never run",
      nextAt ? `next ${nextAt}` : paused ? "paused" : "",
      fault ?? "",
    ]),
    "Spent today": [
      ...spending.map(({ budget, tokens, tokenCap, cost, costCap }) => [
        budget ?? "All skills",
        WORDS.en.status.spent(tokens, tokenCap, cost, costCap),
      ]),
      ...(parkedAtCaps > 0 ? [["", WORDS.en.status.parked(parkedAtCaps)]] : []),
    ],
  };
  const shown = Object.entries(sections).filter(([, rows]) => rows.length > 0);
  const verdict = healthy
    ? "All is working."
    : pausedByRestore
      ? WORDS.en.phrases.pausedByRestore()
      : "Something needs attention.";
  return [verdict, ...shown.map(([heading, rows]) => `${heading}\n${indent(columns(rows))}`)].join("\n\n");
}
