// Which parts of a home a confined program may read or change.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import type { Home } from "../../config/home.ts";

export function readOnlyParts(home: Home): string[] {
  return [home.skills, home.agents, home.plugins];
}

/** Every part that is not listed as open, so that a part added to the home is private until somebody decides otherwise. */
export function privateParts(home: Home): string[] {
  const open = [home.root, home.workspace, home.scratch, home.worktrees, ...readOnlyParts(home)];
  const parts = Object.values(home).filter((part) => typeof part === "string" && !open.includes(part));
  // Version control, and a restore that was cut off, keep copies of those parts.
  return [...parts, join(home.root, ".git"), join(home.root, ".restoring")];
}

/** A cache, since every name in the home is asked about before and after each call. */
const knownNames = new WeakMap<Home, { name: string; hasCopies: boolean }[]>();

function privateNames(home: Home) {
  const names =
    knownNames.get(home) ??
    privateParts(home).map((part) => ({
      name: basename(part),
      // `memory.jsonl` is some server's data, and no copy of the folder `memory`.
      hasCopies: basename(part).includes(".") || part === home.token,
    }));
  knownNames.set(home, names);
  return names;
}

/** Whether this name in the home is a private part, or a copy of one: `intray.db-wal`, `.env.bak`, `#intray.yaml#`. */
export function isPrivateName(home: Home, name: string): boolean {
  const spellings = [name, name.replace(/^(\.#|#|\.)/, "")];
  const isCopyOf = (original: string): boolean =>
    spellings.some((copy) => copy.startsWith(original) && !/^[a-z]/i.test(copy.slice(original.length)));
  return privateNames(home).some((part) => (part.hasCopies ? isCopyOf(part.name) : name === part.name));
}

/** Whether Intray would take a file or folder of this name in the home for its own. */
export function isOwnName(home: Home, name: string): boolean {
  return isPrivateName(home, name) || Object.values(home).includes(join(home.root, name));
}

/** A backup holds the keys and the database, and may be anywhere. This is how confined programs are kept out of it. */
export function hideBackup(home: Home, folder: string): void {
  mkdirSync(home.sandbox, { recursive: true, mode: 0o700 });
  appendFileSync(backupList(home), `${realpathSync(folder)}\n`);
}

/** Those on record, and any in the home or in one of its folders. */
export function backupsOf(home: Home): string[] {
  const nearby = operatorsFolders(home).flatMap((folder) => [folder, ...foldersIn(folder)]);
  const isBackup = (folder: string): boolean =>
    [home.database, home.token].some((part) => existsSync(join(folder, basename(part))));
  return [...new Set([...recordedBackups(home), ...nearby])].filter(isBackup);
}

export function recordedBackups(home: Home): string[] {
  return existsSync(backupList(home))
    ? readFileSync(backupList(home), "utf8").split("\n").filter(Boolean)
    : [];
}

export function operatorsFolders(home: Home): string[] {
  return foldersIn(home.root).filter((folder) => !isOwnName(home, basename(folder)));
}

function backupList(home: Home): string {
  return join(home.sandbox, "backups");
}

function foldersIn(folder: string): string[] {
  return entriesIn(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []));
}

/** Of those that exist. */
export function realPaths(paths: string[]): string[] {
  return [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path)))];
}

/** None, if the folder is missing or closed to Intray. */
export function entriesIn(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
