// The files beside a SKILL.md, which its instructions refer to and its model reads when it needs them.
import { type Dirent, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { z } from "zod";
import { readTextFile } from "../../config/text-file.ts";
import { messageOf } from "../../lib/errors.ts";
import { didYouMean } from "../../lib/nearest.ts";
import type { Answer } from "../tool.ts";
import { builtin } from "./builtin.ts";

const MAX_FILES = 200;
const DEEPEST = 5;

/** Nearest first. Links and hidden files are left out, so nothing outside the folder, and no `.env`, can be named. */
export function skillFilesIn(folder: string | undefined): string[] {
  const files: string[] = [];
  const places = folder ? [""] : [];
  for (const place of places) {
    for (const entry of entriesOf(join(folder ?? "", place))) {
      const path = posix.join(place, entry.name);
      if (entry.isDirectory() && path.split("/").length < DEEPEST) places.push(path);
      if (entry.isFile() && path.toLowerCase() !== "skill.md") files.push(path);
    }
    if (files.length >= MAX_FILES) break;
  }
  return files.slice(0, MAX_FILES);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(
      ({ name }) => !/^(\.|node_modules$)/.test(name),
    );
  } catch {
    return [];
  }
}

export const READ_SKILL_FILE = builtin({
  name: "read_skill_file",
  describe: () => "Reads one of the files that come with your instructions.",
  input: z.object({ path: z.string().describe("As it is listed") }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  vet(args, { skillFolder }) {
    const path = posix.normalize(args.path);
    const files = skillFilesIn(skillFolder);
    if (files.includes(path)) return { args: { path } };
    return { fault: `The skill has no file "${path}".${didYouMean(path, files)}` };
  },
  call: async ({ path }, { skillFolder }) => readSkillFile(path, skillFolder),
});

/** `path` has to have been vetted. */
export function readSkillFile(path: string, skillFolder = ""): Answer {
  try {
    return { kind: "done", text: readTextFile(join(skillFolder, path)) ?? "" };
  } catch (error) {
    return { kind: "failed", text: messageOf(error).replaceAll(`${skillFolder}/`, "") };
  }
}
