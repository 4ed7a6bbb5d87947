import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Home } from "../config/home.ts";
import { errorIn, FileError, type Problem, problemsOf } from "../config/problems.ts";
import { readTextFile } from "../config/text-file.ts";
import { packagePath } from "../lib/package.ts";
import { parseSkill, type Skill } from "./skill.ts";

/** A skill's folder, whether or not what is in it could be read. */
export interface SkillFile {
  id: string;
  file: string;
  /** Where the files are that it may read on demand. */
  folder?: string;
  /** Absent when there is an error among the problems. */
  skill?: Skill;
  problems: Problem[];
}

/** The skills on disk. Each look checks the files afresh, so an edit applies to the very next run. */
export class Shelf {
  readonly #parsed = new Map<string, { version: string; entry: SkillFile }>();

  /** A skill in a later folder replaces one with the same id in an earlier folder, even if it is broken. */
  constructor(private readonly folders: string[]) {}

  list(): SkillFile[] {
    const files = new Map(this.folders.flatMap(skillFilesIn));
    for (const file of this.#parsed.keys()) if (!existsSync(file)) this.#parsed.delete(file);
    return [...files].sort().map(([id, file]) => this.#read(id, file));
  }

  #read(id: string, file: string): SkillFile {
    const stats = statSync(file, { throwIfNoEntry: false });
    const version = `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`;
    const known = this.#parsed.get(file);
    if (known?.version === version) return known.entry;
    const entry = readSkillFile(id, file);
    this.#parsed.set(file, { version, entry });
    return entry;
  }
}

/** The bundled skills, under the home's own. */
export function shelfOf(home: Home): Shelf {
  return new Shelf([packagePath("skills"), home.skills]);
}

function skillFilesIn(folder: string): [id: string, file: string][] {
  let ids: string[];
  try {
    ids = existsSync(folder) ? readdirSync(folder) : [];
  } catch {
    // Listed as a skill that cannot be read, so that the cause is shown where the skills would be.
    return [[basename(folder), folder]];
  }
  return ids
    .filter((id) => !id.startsWith("."))
    .flatMap((id): [string, string][] => {
      const file = ["SKILL.md", "skill.md"].map((name) => join(folder, id, name)).find(existsSync);
      return file ? [[id, file]] : [];
    });
}

function readSkillFile(id: string, file: string): SkillFile {
  if (!/^[\p{L}\p{N}_.-]{1,64}$/u.test(id)) {
    const message =
      "The folder's name is the skill's id. Use up to 64 letters, digits, - _ or . and no spaces.";
    return { id, file, problems: [errorIn(file, null, message)] };
  }
  try {
    if (!/\.md$/.test(file))
      throw new FileError([errorIn(file, null, "This has to be a folder that Intray can read.")]);
    const { skill, warnings } = parseSkill(id, file, readTextFile(file) ?? "");
    return { id, file, folder: dirname(file), skill, problems: warnings };
  } catch (error) {
    return { id, file, problems: problemsOf(error) };
  }
}
