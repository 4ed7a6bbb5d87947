// Where a coding agent's read would lead. A rule sees only arguments, and those of a read may be relative, absent or a
// link. So the hook, which runs beside the agent, works the places out and sends them as one more argument.
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import type { JsonObject } from "../../lib/json.ts";

/** The name of that argument. */
export const REACHES = "reaches";

const SEARCHES = ["Glob", "Grep"];
const WILDCARD = /[*?[{\\]/;
/** After a wildcard, `..` leads nobody knows where. So does a choice in braces that starts at the top. */
const LEAVES_ITS_FOLDER = /(^|[/{,])\.\.($|[/},])|[{,][/~]/;

/** A read tool's arguments, with the places that it reaches. The model has no say in those. */
export function withReaches(tool: string, input: JsonObject, cwd = process.cwd()): JsonObject {
  const args = withoutReaches(input);
  const places = placesReached(tool, args, cwd);
  return places.length > 0 ? { ...args, [REACHES]: places } : args;
}

/** The arguments as the tool takes them, after a person's edit. */
export function withoutReaches({ [REACHES]: _, ...args }: JsonObject): JsonObject {
  return args;
}

/** The file that a read opens, or the folders that a search goes through: each as named, and with its links followed. */
function placesReached(tool: string, input: JsonObject, cwd: string): string[] {
  const named = [input.file_path, input.path].filter(isText);
  // A search with no path starts in the working folder. A search in "undefined" or "null" may be taken for one.
  const startsHere = SEARCHES.includes(tool) && named.every((path) => /^(undefined|null)$/.test(path.trim()));
  const starts = [...named.flatMap((path) => spellings(cwd, path)), ...(startsHere ? [cwd] : [])];
  // Grep's pattern is the text to find, and its `glob` only narrows the search.
  const pattern = tool === "Glob" && isText(input.pattern) ? input.pattern.trim() : undefined;
  const places = pattern ? starts.flatMap((start) => foldersOfGlob(start, pattern)) : starts;
  return [...new Set(places.flatMap((place) => [resolve(place), realPath(place)]))];
}

const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";

/** A program may take `link/..` as the folder that holds the link. To the system it is the one above the link's target. */
function spellings(folder: string, written: string): string[] {
  return [written, written.trim()].flatMap((each) => {
    const path = each.replace(/^~(?=$|\/)/, () => homedir());
    const whole = isAbsolute(path) ? path : `${folder}/${path}`;
    return [resolve(whole), whole];
  });
}

function foldersOfGlob(start: string, pattern: string): string[] {
  const wildAt = pattern.search(WILDCARD);
  const fixed = wildAt < 0 ? pattern : pattern.slice(0, pattern.lastIndexOf("/", wildAt) + 1);
  if (LEAVES_ITS_FOLDER.test(pattern.slice(fixed.length))) return ["/"];
  // A pattern with no folder in it matches at any depth, and an absolute one is searched from the folder above its end.
  const searched = isAbsolute(pattern) ? (wildAt < 0 ? dirname(fixed) : fixed) : start;
  return [searched, ...spellings(start, fixed)];
}

/** Of a path that does not exist, the part that does is followed. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}
