// Reads what is to be installed into memory, so that what a person is shown is what is written.
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { messageOf } from "../lib/errors.ts";
import { isObject, tryParseJson } from "../lib/json.ts";
import { figure } from "../lib/text.ts";
import { Refusal } from "../words/refusal.ts";
import { Disk } from "./disk.ts";
import { ID_RULE, idOf, isId, MANIFEST, skillFileIn } from "./places.ts";

export interface PackedFile {
  /** Within its item. Empty where the item is one file. */
  path: string;
  bytes: Buffer;
  isProgram: boolean;
}

/** One folder or file, bound for `<home>/<part>/<name>`. */
export interface Item {
  part: "skills" | "agents" | "plugins";
  name: string;
  files: PackedFile[];
}

const MAX_FILES = 5000;
const MAX_MEBIBYTES = 50;
const DEEPEST = 16;
const LITTER = [".git", ".DS_Store", "__MACOSX"];

/** Takes a skill's folder, a folder of skills, an agent's file or a plugin. Throws Refusal. */
export function pack(written: string): Item[] {
  const root = resolve(written);
  const items = itemsAt(root, new Disk());
  if (items.length === 0)
    throw new Refusal("invalid", `There is no skill in ${root}. A skill is a folder with a SKILL.md in it.`);
  const misnamed = items.find(({ part, name }) => !isId(part === "agents" ? name.slice(0, -3) : name));
  if (misnamed)
    throw new Refusal("invalid", `Rename ${misnamed.from}, since its name becomes an id. ${ID_RULE}`);
  const read = readerWithin(root);
  return items.map(({ part, name, from }) => ({ part, name, files: read(from) }));
}

export function filesUnder(folder: string): PackedFile[] {
  return readerWithin(folder)(folder);
}

type Source = Omit<Item, "files"> & { from: string };

function itemsAt(root: string, disk: Disk): Source[] {
  const name = basename(root);
  const content = disk.read(root);
  if (content === undefined) throw new Refusal("not_found", `There is no ${root}.`);
  if (!(content instanceof Set)) {
    if (/^skill\.md$/i.test(name) || !name.endsWith(".md"))
      throw new Refusal(
        "invalid",
        "Name a folder, such as the one that holds a SKILL.md, or an agent's .md file.",
      );
    return [{ part: "agents", name, from: root }];
  }
  const manifest = disk.read(join(root, MANIFEST));
  if (manifest !== undefined) return [{ part: "plugins", name: pluginName(manifest) ?? name, from: root }];
  if (skillFileIn(content)) return [{ part: "skills", name, from: root }];

  const within = (folder: string, part: "skills" | "agents"): Source[] =>
    [...disk.namesIn(folder)]
      .map((item) => ({ part, name: item, from: join(folder, item) }))
      .filter((item) => idOf(item.name, { layout: part }))
      .filter(({ from }) => part === "agents" || skillFileIn(disk.namesIn(from)));
  const nested = [...within(join(root, "skills"), "skills"), ...within(join(root, "agents"), "agents")];
  return nested.length > 0 ? nested : within(root, name === "agents" ? "agents" : "skills");
}

/** A downloaded plugin's folder is often named for its version. */
function pluginName(text: unknown): string | undefined {
  const manifest = typeof text === "string" && tryParseJson(text);
  const name = isObject(manifest) && manifest.name;
  return typeof name === "string" && isId(name) ? name : undefined;
}

/** A link within the root is read as what it leads to. The limits hold for all that one reader reads. */
function readerWithin(root: string): (from: string) => PackedFile[] {
  let entries = 0;
  let bytes = 0;
  const refuse = (why: string): never => {
    throw new Refusal("invalid", `${why} Nothing was installed.`);
  };
  const read = (from: string, path: string[]): PackedFile[] => {
    const real = realpathSync(from);
    if (!(real + sep).startsWith(realpathSync(root) + sep))
      refuse(`${from} is a link that leads out of ${root}.`);
    const stats = statSync(real);
    if (++entries > MAX_FILES) refuse(`${root} has more than ${figure(MAX_FILES)} files and folders.`);
    if (path.length > DEEPEST)
      refuse(`${from} is more than ${DEEPEST} folders deep, or a link leads in a circle.`);
    if (stats.isDirectory()) {
      const names = readdirSync(real).filter((name) => !LITTER.includes(name));
      return names.flatMap((name) => read(join(from, name), [...path, name]));
    }
    if (!stats.isFile()) refuse(`${from} is not an ordinary file.`);
    bytes += stats.size;
    if (bytes > MAX_MEBIBYTES * 2 ** 20) refuse(`${root} is larger than ${MAX_MEBIBYTES} MiB.`);
    return [{ path: path.join(sep), bytes: readFileSync(real), isProgram: (stats.mode & 0o100) !== 0 }];
  };
  return (from) => {
    try {
      return read(from, []);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      return refuse(`Cannot read ${from}: ${messageOf(error)}.`);
    }
  };
}
