import { basename, sep } from "node:path";
import type { Home } from "../config/home.ts";
import { errorIn, FileError, type Problem, warningIn } from "../config/problems.ts";
import { packagePath } from "../lib/package.ts";
import { atOnce, inSlices, type Pausable } from "../lib/slices.ts";
import { Disk } from "./disk.ts";
import { idOf, type Place, placesIn, skillFileIn } from "./places.ts";
import { type Found, mount, readSkillFile, type SkillFile } from "./skill-file.ts";

export type { SkillFile };

/** Every loader has the same bundled skills, so a process parses them once. */
const PARSED_BUNDLED: Memory = new Map();

/** How many new texts `list` parses itself, where something else reads ahead. */
const MOST_PARSED_FOR_A_LIST = 25;

/** The skills on disk. Each look checks the files afresh, so an edit applies to the very next run. */
export class SkillLoader {
  readonly #disk = new Disk();
  readonly #bundled: Place = { source: "bundled", layout: "skills", folder: packagePath("skills") };
  /** For each file, what was last made of it, and from what. */
  readonly #parsed: Memory = new Map();
  readonly #mounted: Memory = new Map();
  #isReadAhead = false;

  /** Called when a look finds a file that is new or has been edited. */
  onNewText = (): void => {};

  /** A skill in an earlier home replaces one with the same id in a later home, even if it is broken. */
  constructor(private readonly homes: Home[]) {}

  /**
   * Parsing thousands of files would hold up the service. So after a large change, and until `readAll` has caught up,
   * most are listed as they were. `find`, which is what a run uses, is never behind.
   */
  list(): SkillFile[] {
    return atOnce(this.#listing(this.#isReadAhead ? MOST_PARSED_FOR_A_LIST : Infinity));
  }

  /** Every skill as it is now, without holding up other work. Whoever calls this has to do so again after `onNewText`. */
  async readAll(): Promise<SkillFile[]> {
    const all = await inSlices(this.#listing(Infinity));
    this.#isReadAhead = true;
    return all;
  }

  *#listing(mostParsed: number): Pausable<SkillFile[]> {
    const places = this.#places();
    const found = yield* this.#allIn(places);
    const files = new Set(found.map(({ file }) => file));
    for (const memory of [this.#parsed, this.#mounted])
      for (const file of memory.keys()) if (!files.has(file)) memory.delete(file);
    this.#disk.sweep();
    const listed: SkillFile[] = [];
    let newTexts = 0;
    for (const one of [...firstOfEachId(found).values()].sort((a, b) => (a.id < b.id ? -1 : 1))) {
      const last = this.#parsed.get(one.file);
      const isNew = one.source !== "bundled" && typeof one.text === "string" && last?.inputs[0] !== one.text;
      if (!isNew || ++newTexts <= mostParsed) listed.push(this.#read(one, places));
      else if (last) listed.push((this.#mounted.get(one.file) ?? last).entry);
      yield;
    }
    return listed;
  }

  find(id: string): SkillFile | undefined {
    const places = this.#places();
    const found = this.#first(id, places);
    return found && this.#read(found, places);
  }

  /** What belongs to no listed skill: folders and manifests that cannot be read, and skills that others hide. */
  problems(): Problem[] {
    const problems: Problem[] = [];
    const places = this.#places((problem) => problems.push(problem));
    for (const folder of this.homes.flatMap(({ skills, agents, plugins }) => [skills, agents, plugins])) {
      const content = this.#disk.read(folder);
      if (content instanceof FileError) problems.push(...content.problems);
      if (typeof content === "string") problems.push(errorIn(folder, null, "This has to be a folder."));
    }
    const found = atOnce(this.#allIn(places));
    const winners = firstOfEachId(found);
    for (const [file, { id, source }] of new Map(found.map((one) => [one.file, one]))) {
      const winner = winners.get(id);
      if (!winner || winner.file === file || source === "bundled") continue;
      if (!this.#read(winner, places).skill?.mounts.includes(id))
        problems.push(warningIn(file, null, `This is not used, because ${winner.file} has the same id.`));
    }
    return problems;
  }

  #places(report?: (problem: Problem) => void): Place[] {
    return [...this.homes.flatMap((home) => placesIn(home, this.#disk, report)), this.#bundled];
  }

  *#allIn(places: Place[]): Pausable<Found[]> {
    const all: Found[] = [];
    for (const place of places) {
      for (const name of this.#disk.namesIn(place.folder)) {
        const found = this.#at(place, name);
        if (found) all.push(found);
        yield;
      }
    }
    return all;
  }

  /** By the folder's own list, so that an id is never a path, and its case counts on every file system. */
  #first(id: string, places: Place[]): Found | undefined {
    for (const place of places) {
      const name = place.layout === "skills" ? id : `${id}.md`;
      const found = this.#disk.namesIn(place.folder).has(name) && this.#at(place, name);
      if (found) return found;
    }
    return undefined;
  }

  #at({ folder, only, ...origin }: Place, name: string): Found | undefined {
    const id = idOf(name, { layout: origin.layout, only });
    if (id === undefined) return undefined;
    const path = folder + sep + name;
    let file = origin.layout === "skills" ? `${path}${sep}SKILL.md` : path;
    let text = this.#disk.read(file);
    if (text === undefined && origin.layout === "skills") {
      file = path + sep + (skillFileIn(this.#disk.namesIn(path)) ?? basename(file));
      text = this.#disk.read(file);
    }
    return text === undefined || text instanceof Set ? undefined : { ...origin, id, file, text };
  }

  #read(found: Found, places: Place[]): SkillFile {
    const memory = found.source === "bundled" ? PARSED_BUNDLED : this.#parsed;
    const entry = remembered(memory, found.file, [found.text], () => {
      if (typeof found.text === "string") this.onNewText();
      return readSkillFile(found);
    });
    const { skill } = entry;
    if (found.layout !== "agents" || !skill?.mounts.length || skill.steps) return entry;
    // A plugin's agent means the plugin's own skill, whatever else has that id.
    const folders = places.filter(({ layout }) => layout === "skills");
    const nearFirst = [...folders.filter(({ plugin }) => plugin === found.plugin), ...folders];
    const mounted = skill.mounts.map((id) => {
      const part = this.#first(id.replace(/^.*:/, ""), nearFirst);
      return part && this.#read(part, places);
    });
    return remembered(this.#mounted, found.file, [entry, ...mounted], () => mount(entry, skill, mounted));
  }
}

/** The home's skills, over its plugins', over the bundled ones. */
export function skillLoaderFor(home: Home): SkillLoader {
  return new SkillLoader([home]);
}

function firstOfEachId(found: Found[]): Map<string, Found> {
  return new Map(found.toReversed().map((one) => [one.id, one]));
}

type Memory = Map<string, { inputs: unknown[]; entry: SkillFile }>;

function remembered(memory: Memory, file: string, inputs: unknown[], make: () => SkillFile): SkillFile {
  const known = memory.get(file);
  if (known && inputs.every((input, index) => input === known.inputs[index])) return known.entry;
  const entry = make();
  memory.set(file, { inputs, entry });
  return entry;
}
