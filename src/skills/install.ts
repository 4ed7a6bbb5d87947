// Writes packed skills, agents and plugins into a home.
import { lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createHome, type Home } from "../config/home.ts";
import { messageOf } from "../lib/errors.ts";
import { Refusal } from "../words/refusal.ts";
import type { Item } from "./pack.ts";

export function targetOf(home: Home, { part, name }: Item): string {
  return join(home[part], name);
}

export function isInstalled(home: Home, item: Item): boolean {
  return lstatSync(targetOf(home, item), { throwIfNoEntry: false }) !== undefined;
}

export function unpack({ files }: Item, target: string): void {
  for (const { path, bytes, isProgram } of files) {
    const file = join(target, path);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, bytes, { mode: isProgram ? 0o700 : 0o600, flag: "wx" });
  }
}

/** Every item, or none. Each is written out of sight and then renamed, so a running service never meets half of one. */
export function install(home: Home, items: Item[], { replace = false } = {}): void {
  createHome(home);
  const drafts: string[] = [];
  const moved: [from: string, to: string][] = [];
  const move = (from: string, to: string): void => {
    renameSync(from, to);
    moved.push([from, to]);
  };
  const clearDrafts = (): void => {
    for (const draft of drafts) rmSync(draft, { recursive: true, force: true });
  };
  try {
    const staged = items.map((item) => {
      mkdirSync(home[item.part], { recursive: true, mode: 0o700 });
      const draft = mkdtempSync(join(home[item.part], ".adding-"));
      drafts.push(draft);
      unpack(item, join(draft, "new"));
      return { item, draft, target: targetOf(home, item) };
    });
    for (const { item, draft, target } of staged) {
      if (isInstalled(home, item)) {
        if (!replace) throw new Error(`${target} is already there`);
        move(target, join(draft, "old"));
      }
      move(join(draft, "new"), target);
    }
  } catch (error) {
    // Should this fail too, the drafts stay, since one may hold what was replaced.
    for (const [from, to] of moved.toReversed()) renameSync(to, from);
    clearDrafts();
    throw new Refusal("unavailable", `Nothing was installed: ${messageOf(error)}.`);
  }
  clearDrafts();
}
