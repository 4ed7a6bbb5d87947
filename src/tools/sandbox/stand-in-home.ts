// The folder that confined programs see in place of the home.
//
// The real one cannot be shown with its private files masked: a mask falls off when an editor replaces the file, and a
// file that is made later never has one. So the home's other folders are mounted in a stand-in, and the operator's loose
// files are hard-linked into it. What a program creates, replaces or deletes there is carried back to the home.
import fs, { type BigIntStats } from "node:fs";
import { join, relative } from "node:path";
import type { Home } from "../../config/home.ts";
import { entriesIn, isOwnName, isPrivateName, privateParts, realPaths } from "./home-parts.ts";

export function standInOf(home: Home): string {
  return join(home.sandbox, "home");
}

/** A link to each file as it was when both sides last agreed, which tells which side has changed since. */
function agreedOf(home: Home): string {
  return join(home.sandbox, "agreed");
}

export function createStandIn(home: Home): void {
  // Files that went with a deleted stand-in were not deleted by a program.
  if (fs.mkdirSync(standInOf(home), { recursive: true, mode: 0o700 }))
    fs.rmSync(agreedOf(home), { recursive: true, force: true });
  fs.mkdirSync(agreedOf(home), { recursive: true });
}

/** Brings each side's changes to the other. Where both have changed a file, the home's counts. */
export function syncStandIn(home: Home): void {
  if (!fs.existsSync(standInOf(home))) return;
  const names = namesToCompare(home);
  if (names.length === 0) return;
  // `.env` may be a link to a file beside it, which is then as private.
  const linkedTo = realPaths(privateParts(home).filter((part) => look(part)?.isSymbolicLink()));
  const root = fs.realpathSync(home.root);
  for (const name of names) {
    try {
      if (!linkedTo.includes(join(root, name))) syncEntry(home, name);
      else
        for (const folder of [agreedOf(home), standInOf(home)])
          fs.rmSync(join(folder, name), { force: true });
    } catch {
      // Both sides keep what they have until the next try. A file that cannot be linked at all is mounted instead.
    }
  }
}

/** Leaves out the home's folders, which are mounted, unless something else has taken the place of one. */
function namesToCompare(home: Home): string[] {
  const inHome = entriesIn(home.root);
  const folders = new Set(inHome.filter((entry) => entry.isDirectory()).map(({ name }) => name));
  const loose = [...inHome, ...entriesIn(standInOf(home)), ...entriesIn(agreedOf(home))].filter(
    (entry) => !(entry.isDirectory() && folders.has(entry.name)),
  );
  return [...new Set(loose.map(({ name }) => name))].filter((name) => !isPrivateName(home, name));
}

export function isInStandIn(home: Home, name: string): boolean {
  return isSame(look(join(home.root, name)), look(join(standInOf(home), name)));
}

function syncEntry(home: Home, name: string): void {
  const [real, shown] = [join(home.root, name), join(standInOf(home), name)];
  const [inHome, inStandIn, agreed] = [real, shown, join(agreedOf(home), name)].map(look);
  const isProgramsToChange = !isOwnName(home, name);
  const wayToShown = relative(home.root, shown);

  if (inHome?.isSymbolicLink() && fs.readlinkSync(real) === wayToShown) {
    if (!inStandIn) fs.rmSync(real);
  } else if (inHome?.isDirectory()) {
    // The folder is mounted in this place.
    if (inStandIn && !inStandIn.isDirectory()) fs.rmSync(shown);
  } else if (inStandIn?.isDirectory()) {
    // A folder cannot be hard-linked, or moved from under the program that made it.
    if (inHome) fs.rmdirSync(shown);
    else if (isProgramsToChange && entriesIn(shown).length > 0) fs.symlinkSync(wayToShown, real);
  } else if (isSame(inHome, inStandIn)) {
    if (!isSame(inHome, agreed)) carry(home, name, real);
  } else if (!isSame(inHome, agreed) || !isProgramsToChange || inHome?.isSymbolicLink()) {
    carry(home, name, real, shown);
  } else if (!inStandIn || (inStandIn.isFile() && (inHome || inStandIn.size > 0))) {
    // A new file that is empty may be only the place where another was mounted.
    carry(home, name, shown, real);
  }
}

/** Makes `to` the same file as `from`, or as absent, and then records that as agreed. */
function carry(home: Home, name: string, from: string, to?: string): void {
  const targets = [...(to ? [to] : []), join(agreedOf(home), name)];
  if (!look(from)) {
    for (const target of targets) fs.rmSync(target, { force: true });
    return;
  }
  // Every link is made before any is put in place, so that all are of one version of the file.
  const draftOf = (index: number): string => join(home.sandbox, `link-${process.pid}-${index}`);
  for (const index of targets.keys()) {
    fs.rmSync(draftOf(index), { force: true });
    fs.linkSync(index === 0 ? from : draftOf(0), draftOf(index));
  }
  for (const [index, target] of targets.entries()) fs.renameSync(draftOf(index), target);
}

function look(path: string): BigIntStats | undefined {
  return fs.lstatSync(path, { bigint: true, throwIfNoEntry: false });
}

function isSame(one: BigIntStats | undefined, other: BigIntStats | undefined): boolean {
  return one?.ino === other?.ino && one?.dev === other?.dev;
}
