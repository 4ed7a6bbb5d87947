// The file system as a confined program sees it, in bubblewrap's arguments. Whatever is not named here stays as it is.
import { existsSync, readlinkSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, sep } from "node:path";
import type { Home } from "../../config/home.ts";
import { packagePath } from "../../lib/package.ts";
import { backupsOf, entriesIn, isPrivateName, privateParts, readOnlyParts, realPaths } from "./home-parts.ts";
import { isInStandIn, standInOf } from "./stand-in-home.ts";

interface Mount {
  at: string;
  how: string[];
}

/** A folder to show in the place of another, with some of the other's parts showing through. */
export interface Overlay {
  shown: string;
  at: string;
  writable: string[];
  readOnly: string[];
}

export interface Extras {
  /** The files that describe APIs. They set each operation's method and path, and so its risk. */
  specs: string[];
  overlay?: Overlay | undefined;
  /** Paths that the operator wrote into a server's entry. */
  named: string[];
  /** A folder to show in the place of another. */
  swap?: { shown: string; at: string } | undefined;
  /** For a process that acts for one person: the folder that it sees as `scratch`. */
  own?: string | undefined;
}

const EMPTY = ["--tmpfs"];
const writable = (at: string): Mount => ({ at, how: ["--dev-bind-try", at] });
const readOnly = (at: string): Mount => ({ at, how: ["--ro-bind-try", at] });

export function mountArguments(home: Home, { named, swap, specs, overlay, own }: Extras): string[] {
  const [root] = realPaths([home.root]);
  const code = realPaths([packagePath(), dependenciesFolder(), process.execPath]);
  const skills = readOnlyParts(home).flatMap((part) => [part, ...linksIn(part)]);
  const fixed = [...code, ...realPaths([...skills, ...specs])];
  if (!root) return fixed.map(readOnly).flatMap(toArguments);

  // A private part may be a link to somewhere else, as it is on replicas.
  const parts = privateParts(home).filter((part) => part !== home.memory || !isNamed(part, named));
  const secret = realPaths([...parts, ...backupsOf(home)]);
  const elsewhere = secret.filter((path) => dirname(path) !== root);
  const isFolder = (path: string): boolean => statSync(path).isDirectory();
  const holders = new Set(elsewhere.filter((path) => !isFolder(path)).map(dirname));
  const emptied = [...holders, ...elsewhere.filter(isFolder)];

  // Of two mounts at one place, the later counts.
  const mounts = [
    ...[...holders].flatMap((folder) => othersIn(folder, secret, fixed)),
    ...fixed.filter((path) => dirname(path) !== root).map(readOnly),
    ...homeMounts(home, root, { secret, fixed, named }, own),
    ...emptied.map((at) => ({ at, how: EMPTY })),
    ...(swap ? realPaths([swap.at]).map((at) => ({ at, how: ["--bind", swap.shown] })) : []),
    ...(overlay ? overlayMounts(overlay) : []),
  ];
  return [
    ...pinFoldersAbove([root, ...fixed, ...emptied, ...(overlay ? [overlay.at] : [])], root),
    // A mount covers whatever was mounted beneath it before, so the outer ones go first.
    ...mounts.toSorted((one, other) => depthOf(one.at) - depthOf(other.at)).flatMap(toArguments),
    ...emptied.flatMap((folder) => ["--remount-ro", folder]),
  ];
}

function overlayMounts(overlay: Overlay): Mount[] {
  const { at, shown } = overlay;
  return [
    { at, how: ["--bind", shown] },
    ...overlay.writable.map(writable),
    ...overlay.readOnly.map(readOnly),
  ];
}

function homeMounts(
  home: Home,
  root: string,
  { secret, fixed, named }: Record<"secret" | "fixed" | "named", string[]>,
  own: string | undefined,
): Mount[] {
  // A home that has never been served has no stand-in, and `intray check` creates nothing.
  // People's processes do not share it, unless their entry names a file that one of them is to make there.
  const isYetToBeMade = (path: string): boolean =>
    dirname(path) === home.root && /\.\w+$/.test(path) && !existsSync(path);
  const hasStandIn = existsSync(standInOf(home)) && (!own || named.some(isYetToBeMade));
  const isCode = (name: string): boolean =>
    fixed.includes(root) && /^(dist|src|adapters|package\.json)$/.test(name);
  const entries = entriesIn(root).flatMap((entry): Mount[] => {
    const { name } = entry;
    const at = join(root, name);
    if (secret.includes(at)) return [];
    // A server may be pointed at the notes, or at a file of its own such as `.env.github`.
    if (isPrivateName(home, name)) return isNamed(join(home.root, name), named) ? [writable(at)] : [];
    if (fixed.includes(at) || isCode(name)) return [readOnly(at)];
    if (own && join(home.root, name) === home.scratch) return [{ at, how: ["--bind", own] }];
    if (own && !entry.isSymbolicLink() && !isSharedOnPurpose(home, name, named)) return [readOnly(at)];
    if (hasStandIn && (entry.isSymbolicLink() || isInStandIn(home, name))) return [];
    return [entry.isSymbolicLink() ? sameLink(at) : writable(at)];
  });
  return [{ at: root, how: hasStandIn ? ["--bind", standInOf(home)] : EMPTY }, ...entries];
}

function isSharedOnPurpose(home: Home, name: string, named: string[]): boolean {
  const part = join(home.root, name);
  return part === home.workspace || isNamed(part, named);
}

/** A file is hidden by emptying its folder and putting the rest back, since a mask on it would not outlast an editor. */
function othersIn(folder: string, secret: string[], fixed: string[]): Mount[] {
  return entriesIn(folder).flatMap((entry) => {
    const at = join(folder, entry.name);
    // With SQLite's side files, and an editor's copies.
    if (secret.some((path) => at.startsWith(path) && /^($|[-.~])/.test(at.slice(path.length)))) return [];
    if (fixed.includes(at)) return [];
    if (entry.isSymbolicLink()) return sameLink(at);
    return fixed.some((path) => isWithin(at, path)) ? readOnly(at) : writable(at);
  });
}

/**
 * A program could otherwise rename a folder above the home or the code, and put one of its own in its place. A folder that is
 * mounted on cannot be renamed. The mounts are made in a second copy of the tree, at a place that is covered afterwards, as
 * visible ones would stop files from being renamed across them.
 */
function pinFoldersAbove(paths: string[], covered: string): string[] {
  const above = (path: string): string[] =>
    depthOf(path) > 1 ? [dirname(path), ...above(dirname(path))] : [];
  const folders = [...new Set(paths.flatMap(above))].toSorted((one, other) => depthOf(other) - depthOf(one));
  return ["--dev-bind", "/", covered, ...folders.flatMap((folder) => ["--tmpfs", join(covered, folder)])];
}

/** Beside the package or inside it, depending on how it was installed. */
function dependenciesFolder(): string {
  return dirname(dirname(createRequire(import.meta.url).resolve("zod/package.json")));
}

function linksIn(folder: string): string[] {
  return entriesIn(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : []));
}

function sameLink(at: string): Mount {
  return { at, how: ["--symlink", readlinkSync(at)] };
}

function isNamed(part: string, named: string[]): boolean {
  return named.some((path) => isWithin(path, part));
}

function isWithin(path: string, folder: string): boolean {
  return (path + sep).startsWith(folder + sep);
}

function depthOf(path: string): number {
  return path.split(sep).filter(Boolean).length;
}

function toArguments({ at, how }: Mount): string[] {
  return [...how, at];
}
