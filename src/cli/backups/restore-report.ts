// What a restore says when it is done: what it brought back, what it left, and what to do next.
import { readEnvironment } from "../../config/env-file.ts";
import type { Home } from "../../config/home.ts";
import { count } from "../../lib/text.ts";
import type { FilePlan } from "./file-plan.ts";
import type { BackupInfo } from "./info.ts";
import { section } from "./wording.ts";

export interface Restored {
  home: Home;
  backup: Home;
  location: string;
  info: BackupInfo;
  madeAt: number | undefined;
  runs: number;
  files: FilePlan;
  /** The new name of the SQLite database that was replaced. */
  keptAs: string | undefined;
  /** Undefined if no old database was read. */
  carried: { deliveries: number; lostRuns: string[] } | undefined;
  /** Why the old database could not be read. */
  fault: string | undefined;
}

export function describeRestore(restored: Restored): string {
  const { backup, madeAt, runs, files, keptAs, info } = restored;
  const made = madeAt
    ? `, which was made at ${new Date(madeAt).toISOString().slice(0, 16).replace("T", " ")} UTC`
    : "";
  const steps = [
    ...(files.left.length > 0
      ? [`Go through what was left. The backup's versions are in ${backup.root}.`]
      : []),
    ...(namesAnotherDatabase(restored)
      ? ["Put the new INTRAY_DATABASE_URL in .env, which still names another database."]
      : []),
    "Approve your servers again: intray mcp approve --all",
    "Start Intray. Triggers are paused, and every effect asks.",
    "Go through what waits, and then run: intray resume",
  ];
  return [
    `Restored from ${backup.root}${made}.`,
    section("Brought back", [["The database", count(runs, "run")], ...byFolder(files.names)]),
    section("Left as it is", files.left),
    section("Not in the backup", info.skipped),
    section(
      "Since the backup",
      [...(keptAs ? [`The old database is kept as ${keptAs}.`] : []), ...sinceBackup(restored)].map(
        (line) => [line],
      ),
    ),
    section(
      "Next",
      steps.map((step, index) => [`${index + 1}. ${step}`]),
    ),
  ].join("");
}

function byFolder(names: string[]): string[][] {
  const counts = new Map<string, number>();
  for (const name of names) {
    const top = name.match(/^[^/]+\//)?.[0] ?? name;
    counts.set(top, (counts.get(top) ?? 0) + 1);
  }
  return [...counts].map(([top, files]) => [top, top.endsWith("/") ? count(files, "file") : ""]);
}

function sinceBackup({ carried, fault }: Restored): string[] {
  if (!carried)
    return [
      fault ? `The old database could not be read (${fault}).` : "No database with later work was found.",
      "So a webhook that was handled after the backup starts a new run if it is delivered again.",
    ];
  const { deliveries, lostRuns } = carried;
  return [
    `${count(deliveries, "delivery id")} came over from the old database, so that none is handled twice.`,
    ...(lostRuns.length > 0
      ? [`These runs began after the backup and had not ended. They will not go on: ${lostRuns.join(", ")}`]
      : []),
  ];
}

function namesAnotherDatabase({ home, location }: Restored): boolean {
  try {
    return (readEnvironment(home, {}).INTRAY_DATABASE_URL || location) !== location;
  } catch {
    // The start says what is wrong with .env.
    return false;
  }
}
