// The programs that come with a skill: an entry of `programs` such as `scripts/compare.mjs` is a file in its folder.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { extname, isAbsolute, join, sep } from "node:path";
import { sha256 } from "../lib/hash.ts";
import { didYouMean } from "../lib/nearest.ts";
import { BUILTIN_REF } from "./builtin-refs.ts";
import { skillFilesIn } from "./builtins/read-skill-file.ts";
import type { Tool } from "./tool.ts";

/** For a script with no `#!` line. Intray's own Node.js is used, since a service's PATH may have none. */
const INTERPRETERS: Record<string, string> = {
  ".js": process.execPath,
  ".mjs": process.execPath,
  ".cjs": process.execPath,
  ".py": "python3",
  ".sh": "sh",
};

export function isScript(program: string): boolean {
  return program.includes("/") && !isAbsolute(program);
}

/** The words that start a script, which need no executable bit, since npm and zip drop it. Or why it cannot be started. */
export function commandFor(script: string, folder: string | undefined): string[] | { fault: string } {
  const file = folder && fileWithin(folder, script);
  if (!file)
    return { fault: `The skill's folder has no file ${script}.${didYouMean(script, skillFilesIn(folder))}` };
  const start = contentOf(file).subarray(0, 256).toString();
  // As the kernel reads it: a program, and at most one argument.
  const [, named, argument] = start.match(/^\ufeff?#![ \t]*(\S+)[ \t]*([^\r\n]*)/) ?? [];
  if (named) return [named, argument?.trim() || [], file].flat();
  const interpreter = INTERPRETERS[extname(script).toLowerCase()];
  if (interpreter) return [interpreter, file];
  if (statSync(file).mode & 0o111) return [file];
  return { fault: `Nothing says how to run ${script}. Start it with a line such as #!/usr/bin/env ruby.` };
}

/** Why one of the listed scripts cannot be started, if one cannot. */
export function scriptFault(programs: string[], folder: string | undefined): string | undefined {
  const commands = programs.filter(isScript).map((script) => commandFor(script, folder));
  return commands.find((command) => "fault" in command)?.fault;
}

/** Gives `builtin:exec` the hash of the skill's scripts, and of the files beside them, which they may import. */
export function withScripts(tool: Tool, programs: string[], folder: string | undefined): Tool {
  const scripts = tool.ref === BUILTIN_REF.exec ? programs.filter(isScript) : [];
  if (scripts.length === 0 || !folder) return tool;
  // Python writes that folder by itself, where there is no sandbox to stop it.
  const beside = skillFilesIn(folder).filter((path) => !path.includes("__pycache__/"));
  const hashes = [...scripts, ...beside.sort()].map((path) => [path, hashOf(join(folder, path))]);
  return { ...tool, scriptsHash: sha256(JSON.stringify(hashes)) };
}

/** The real path. Undefined unless it is a file, and no link has led out of the folder. */
function fileWithin(folder: string, path: string): string | undefined {
  try {
    const file = realpathSync(join(folder, path));
    return file.startsWith(realpathSync(folder) + sep) && statSync(file).isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}

function contentOf(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch {
    // The interpreter cannot read it either, and will say so.
    return Buffer.alloc(0);
  }
}

const known = new Map<string, { version: string; hash: string }>();

/** Asked for at each step of a run, so a file is read again only once it has been written to. */
function hashOf(file: string): string {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  if (!stats?.isFile()) return "";
  const version = `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
  const earlier = known.get(file);
  const hash = earlier?.version === version ? earlier.hash : sha256(contentOf(file).toString("base64"));
  known.set(file, { version, hash });
  return hash;
}
