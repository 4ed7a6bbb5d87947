import type { Home } from "../config/home.ts";
import type { StatusJson } from "../http/responses.ts";
import { phrases } from "../words/en/phrases.ts";
import { replies } from "../words/en/replies.ts";
import { Client } from "./client.ts";
import { columns, indent, type OutputOptions } from "./output.ts";
import { printWithTimes, type When } from "./times.ts";

/** Exits with 1 unless all is well, so that a monitor can run it. */
export async function status(home: Home, options: OutputOptions): Promise<void> {
  const client = new Client(home);
  const answer = await client.get<StatusJson>("/status");
  await printWithTimes(client, answer, options, statusToText);
  if (!answer.healthy) process.exitCode = 1;
}

function statusToText(
  { healthy, parts, remarks, triggers, clients, spending }: StatusJson,
  when: When,
): string {
  const problems = parts.flatMap(({ kind, name, fault }) => {
    if (!fault) return [];
    const details = [fault.cause, phrases.whatToDo(fault.nextStep)].join("\n");
    return `${[kind, name].join(" ").trim()}, since ${when(fault.since)}\n${indent(details)}`;
  });
  const sections = {
    Working: parts.flatMap(({ kind, name, fault }) =>
      fault || kind === "trigger" || kind === "client" ? [] : [[kind, name]],
    ),
    Triggers: triggers.map(({ name, lastRun, nextAt, paused }) => [
      name,
      lastRun ? `last ${when(lastRun.at)} (${lastRun.status})` : "never run",
      nextAt ? `next ${when(nextAt)}` : paused ? "paused" : "",
    ]),
    Clients: clients.map(({ name, heardAt }) => [
      name,
      heardAt ? `last heard ${when(heardAt)}` : "never heard",
    ]),
    "Spent today": spending.map(({ budget, tokens, tokenCap, cost, costCap }) => [
      budget ?? "All skills",
      replies.status.spent(tokens, tokenCap, cost, costCap),
    ]),
  };
  const shown = Object.entries(sections).filter(([, rows]) => rows.length > 0);
  return [
    healthy ? "All is working." : "Something needs attention.",
    ...problems,
    ...remarks,
    ...shown.map(([heading, rows]) => `${heading}\n${indent(columns(rows))}`),
  ].join("\n\n");
}
