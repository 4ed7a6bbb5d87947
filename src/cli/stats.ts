import { hasteWarnings, pingsSentence } from "../cards/screens/stats.ts";
import type { Home } from "../config/home.ts";
import { STATS_HEADINGS, spendingTable, statsRows } from "../http/stats-table.ts";
import type { Stats } from "../inbox/stats.ts";
import { WORDS } from "../words/phrase.ts";
import { Client } from "./client.ts";
import { columns, type OutputOptions, printData } from "./output.ts";

export async function stats(
  home: Home,
  { json, ...choice }: OutputOptions & { skill?: string; days?: string; person?: string },
): Promise<void> {
  printData(
    await new Client(home).get<Stats>(`/stats?${new URLSearchParams(choice)}`),
    { json },
    statsToText,
  );
}

function statsToText(stats: Stats): string {
  const { en } = WORDS;
  const rows = statsRows(stats, en).map(({ kind, name, cells }) => [
    kind === "version" ? `  ${name}` : name,
    ...cells,
  ]);
  return [
    en.stats.title(stats.days),
    stats.skills.length > 0 ? columns([STATS_HEADINGS, ...rows]) : en.stats.empty,
    ...(stats.spending.length > 0 ? [columns(spendingTable(stats, en))] : []),
    columns(stats.people.map((person) => [person.person, pingsSentence(person, en)])),
    ...hasteWarnings(stats.people, en).map((warning) => `Warning: ${warning}`),
  ].join("\n\n");
}
