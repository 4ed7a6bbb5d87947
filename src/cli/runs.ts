import type { Home } from "../config/home.ts";
import type { RunListJson } from "../http/oversight-api.ts";
import { history } from "../words/en/history.ts";
import { Client } from "./client.ts";
import { columns, type OutputOptions } from "./output.ts";
import { printWithTimes, type When } from "./times.ts";

type Options = OutputOptions &
  Partial<
    Record<"owner" | "skill" | "status" | "failingTool" | "search" | "limit" | "cursor" | "person", string>
  >;

export async function runs(home: Home, { json, search, ...choice }: Options): Promise<void> {
  const query = new URLSearchParams({ ...choice, ...(search && { q: search }) });
  const client = new Client(home);
  const list = await client.get<RunListJson>(`/runs?${query}`);
  await printWithTimes(client, list, { json, person: choice.person }, runsToText);
}

function runsToText({ items, next, indexing }: RunListJson, when: When): string {
  const caveat = indexing ? `\n${history.indexing}` : "";
  if (items.length === 0) return `No runs.${caveat}`;
  const rows = items.map(({ id, createdAt, owner, skill, status, headline, failure }) => {
    const failed = failure && !headline.includes(failure.tool) && `${failure.tool} failed: ${failure.error}`;
    const summary = [headline, failed].filter(Boolean).join(" · ");
    return [id, when(createdAt), owner, skill, status, summary];
  });
  return columns(rows) + (next ? `\nThere are more: --cursor ${next}` : "") + caveat;
}
