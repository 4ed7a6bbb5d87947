// Tries other settings on a person's history, before they have to live with them.

import { DateTime } from "luxon";
import { z } from "zod";
import { askingHistory } from "../attention/planner-facts.ts";
import {
  type Arrival,
  askEveryTime,
  replay,
  type Summary,
  summarise,
  type Waits,
} from "../attention/simulation.ts";
import { actingPerson, type Config, findPerson, type Person } from "../config/config.ts";
import { readEnvironment } from "../config/env-file.ts";
import { explainIssues, readAs } from "../config/fields.ts";
import type { Home } from "../config/home.ts";
import { loadConfig } from "../config/load.ts";
import { withPreferences } from "../config/overlays.ts";
import { attention } from "../config/schema.ts";
import { readTextFile } from "../config/text-file.ts";
import { timeOf } from "../http/stats-table.ts";
import { storedPreferences } from "../inbox/people.ts";
import { DAY } from "../lib/clock.ts";
import { isObject, tryParseJson } from "../lib/json.ts";
import { count, percent } from "../lib/text.ts";
import type { Habits } from "../policy/calendar.ts";
import { Refusal } from "../words/refusal.ts";
import { hasDatabase, readStored } from "./database.ts";
import { columns, type OutputOptions, printData } from "./output.ts";

interface Options
  extends OutputOptions,
    Partial<Record<"person" | "file" | "pings" | "gap" | "quiet" | "digestAt" | "batchAt", string>> {}

const LONGEST_HISTORY_MS = 366 * DAY;

/** ISO 8601, or as databases export it: with a space for the T, or before the zone. */
const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?:Z|UTC|([+-]\d\d(?::?\d\d)?))$/i;

const time = readAs("a time with its zone, such as 2026-06-01T10:00:00+02:00", (value) => {
  const [, day, clock, offset = "Z"] = String(value).trim().match(TIME) ?? [];
  const moment = DateTime.fromISO(`${day}T${clock}${offset}`);
  return moment.isValid ? moment.toMillis() : undefined;
});

const fold = (name: string): string => name.normalize("NFKC").trim().toLowerCase();

/** A key that is missed would give the row to everyone, so keys are read in any case too. */
const arrival = z.preprocess(
  (row) =>
    isObject(row) ? Object.fromEntries(Object.entries(row).map(([key, value]) => [fold(key), value])) : row,
  z.object({
    at: time,
    risk: z
      .string()
      .transform(fold)
      .pipe(z.enum(["high", "medium"])),
    person: z.union([z.string(), z.int().transform(String)], "Expected a name").nullish(),
  }),
);

export async function simulate(home: Home, options: Options): Promise<void> {
  const file = loadConfig(home, readEnvironment(home, process.env));
  const config = hasDatabase(home) ? withPreferences(file, await readStored(home, storedPreferences)) : file;
  const person = actingPerson(config, options.person);
  const variants = variantsOf(person, options);
  const rows = options.file ? fromFile(options.file) : undefined;
  const history =
    rows?.filter((row) => isFor(person, row.person, config)) ?? (await recorded(home, person.id));
  const times = history.map(({ at }) => at).sort((a, b) => a - b);
  if (rows && (times.at(-1) ?? 0) - (times[0] ?? 0) > LONGEST_HISTORY_MS)
    throw new Refusal("too_large", `${options.file} spans more than a year.`);
  if (history.length === 0)
    throw new Refusal(
      "invalid",
      `There is no Action for ${person.id} to replay. Name another --person, or give a --file.`,
    );

  const results = [
    ...variants.map(({ name, habits }) => ({ name, ...summarise(person, replay(habits, history)) })),
    { name: "ask every time", ...summarise(person, askEveryTime(history)) },
  ];
  const forOthers = rows ? rows.length - history.length : 0;
  const aside = forOthers > 0 ? `. Left out: ${count(forOthers, "row")} for other people` : "";
  printData(
    { person: person.id, actions: history.length, forOthers, results },
    options,
    () =>
      `${count(history.length, "Action")} for ${person.id}, in ${person.timezone}${aside}\n\n${toTable(results)}`,
  );
}

/** A row that names nobody is for whoever is simulated. Case matters only where it tells two people apart. */
function isFor({ id }: Person, name: string | null | undefined, config: Config): boolean {
  if (!name?.trim()) return true;
  return findPerson(config, name) ? name === id : fold(name) === fold(id);
}

function variantsOf(
  person: Person,
  { pings, gap, quiet, digestAt, batchAt }: Options,
): { name: string; habits: Habits }[] {
  const changes = {
    gap: gap === "0" ? 0 : gap,
    quiet: quiet === "false" ? false : quiet,
    digestAt,
    batchAt: batchAt?.split(","),
  };
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const usual =
    Object.keys(given).length > 0
      ? [undefined]
      : [1, 3, 5, 8].filter((budget) => budget !== person.attention.pingsPerDay);
  const budgets =
    pings?.split(",").map((text) => (/^\s*\d+\s*$/.test(text) ? Number(text) : text.trim())) ?? usual;
  const others = budgets.map((pingsPerDay) => {
    const parsed = attention
      .partial()
      .safeParse({ ...given, ...(pingsPerDay !== undefined && { pingsPerDay }) }, { reportInput: true });
    if (!parsed.success)
      throw new Refusal(
        "invalid",
        explainIssues(parsed.error)
          .map(({ message }) => message)
          .join(" "),
      );
    return {
      name: pingsPerDay === undefined ? "changed" : `${pingsPerDay} a day`,
      habits: { ...person, attention: { ...person.attention, ...parsed.data } },
    };
  });
  return [{ name: "as now", habits: person }, ...others];
}

async function recorded(home: Home, person: string): Promise<Arrival[]> {
  const rows = await readStored(home, (db) =>
    askingHistory(db, person, Date.now() - LONGEST_HISTORY_MS)
      .select(["since", "risk", "recipients.level"])
      .execute(),
  );
  return rows.map(({ since, risk, level }) => ({
    at: since,
    risk: risk === "high" || level > 0 ? "high" : "medium",
  }));
}

function fromFile(path: string): z.infer<typeof arrival>[] {
  const text = readTextFile(path);
  if (text === undefined) throw new Refusal("not_found", `There is no file ${path}.`);
  return text.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    const json = tryParseJson(line);
    const parsed = arrival.safeParse(json, { reportInput: true });
    if (parsed.success) return [parsed.data];
    const cause =
      json === undefined
        ? 'Expected JSON such as {"at": "2026-06-01T10:00:00+02:00", "risk": "high"}.'
        : explainIssues(parsed.error)[0]?.message;
    throw new Refusal("invalid", `${path}:${index + 1}: ${cause}`);
  });
}

function toTable(results: (Summary & { name: string })[]): string {
  const waits = (
    label: string,
    of: (summary: Summary) => Waits,
  ): [string, (summary: Summary) => string][] => [
    [`${label}: median wait`, (summary) => timeOf(of(summary).medianMs)],
    [`${label}: 95th percentile`, (summary) => timeOf(of(summary).p95Ms)],
  ];
  const rows: [string, (summary: Summary) => string][] = [
    ["Pings a day", ({ pingsPerDay }) => pingsPerDay.toFixed(1)],
    ["Most in a day", ({ mostPingsInADay }) => String(mostPingsInADay)],
    ["In today's quiet hours", ({ pingsInQuietHours }) => String(pingsInQuietHours)],
    [
      "Daytime high: within 5m",
      ({ daytimeHigh: { withinFiveMinutes: share } }) => (share === null ? "–" : percent(share)),
    ],
    ...waits("Daytime high", ({ daytimeHigh }) => daytimeHigh),
    ...waits("All high", ({ high }) => high),
    ...waits("Medium", ({ medium }) => medium),
  ];
  return columns([
    ["", ...results.map(({ name }) => name)],
    ...rows.map(([label, cell]) => [label, ...results.map(cell)]),
  ]);
}
