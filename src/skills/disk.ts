import { readdirSync, type Stats, statSync } from "node:fs";
import { errorIn, FileError, problemsOf } from "../config/problems.ts";
import { readTextFile } from "../config/text-file.ts";
import { codeOf, messageOf } from "../lib/errors.ts";

/** Two changes this close together may leave one time stamp, on the coarsest file systems. */
const SETTLING_MS = 2000;

/** A folder's names, a file's text, why neither can be read, or undefined where there is nothing. */
export type Content = Set<string> | string | FileError | undefined;

/** Files and folders as they are now, for one `stat` each while they stay the same. */
export class Disk {
  readonly #known = new Map<string, { stats: Stats; content: Content }>();
  readonly #used = new Set<string>();

  read(path: string): Content {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      this.#used.add(path);
      const known = this.#known.get(path);
      if (known && isSame(known.stats, stats)) return known.content;
      const hasSettled = Date.now() - stats.ctimeMs > SETTLING_MS;
      const content = stats.isFile() ? textOf(path) : new Set(readdirSync(path).sort());
      if (hasSettled) this.#known.set(path, { stats, content });
      return content;
    } catch (error) {
      if (codeOf(error) === "ENOTDIR") return undefined;
      return new FileError([errorIn(path, null, `Cannot read this: ${messageOf(error)}.`)]);
    }
  }

  /** Empty unless it is a folder that can be read. */
  namesIn(folder: string): Set<string> {
    const content = this.read(folder);
    return content instanceof Set ? content : new Set();
  }

  /** Forgets whatever has not been read since the last sweep. */
  sweep(): void {
    for (const path of this.#known.keys()) if (!this.#used.has(path)) this.#known.delete(path);
    this.#used.clear();
  }
}

function textOf(path: string): Content {
  try {
    return readTextFile(path);
  } catch (error) {
    return new FileError(problemsOf(error));
  }
}

function isSame(a: Stats, b: Stats): boolean {
  return a.ino === b.ino && a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size;
}
