// Where skills are kept: in the package, in plugins and in the home.
import { basename, dirname, join, resolve, sep } from "node:path";
import { z } from "zod";
import { oneOrMore } from "../config/fields.ts";
import type { Home } from "../config/home.ts";
import { FileError, type Problem, warningIn } from "../config/problems.ts";
import { tryParseJson } from "../lib/json.ts";
import type { Disk } from "./disk.ts";

/** A skill is `<id>/SKILL.md`. An agent, which may mount skills, and a command are `<id>.md`. */
type Layout = "skills" | "agents" | "commands";

export interface SkillOrigin {
  source: "bundled" | "plugin" | "home";
  plugin?: string;
  layout: Layout;
}

export interface Place extends SkillOrigin {
  folder: string;
  /** The one name in the folder that counts, where a manifest points at a single skill. */
  only?: string;
}

export const MANIFEST = ".claude-plugin/plugin.json";

const paths = oneOrMore(z.string()).catch([]);
const manifest = z.object({ agents: paths, skills: paths, commands: paths });

/** Of two with one id, the one in the earlier place counts. An agent comes first, as it may mount its namesake. */
export function placesIn(home: Home, disk: Disk, report: (problem: Problem) => void = () => {}): Place[] {
  const plugins = [...disk.namesIn(home.plugins)].filter((name) => !name.startsWith("."));
  return [
    { source: "home", layout: "agents", folder: home.agents },
    { source: "home", layout: "skills", folder: home.skills },
    ...plugins.flatMap((name) => [...placesInPlugin(join(home.plugins, name), disk, report)]),
  ];
}

function* placesInPlugin(root: string, disk: Disk, report: (problem: Problem) => void): Generator<Place> {
  const file = join(root, MANIFEST);
  const text = disk.read(file) ?? "{}";
  const { data: extra } = manifest.safeParse(typeof text === "string" && tryParseJson(text));
  if (!extra) {
    const cause = text instanceof FileError ? text.problems[0]?.message : "This is not a valid JSON object.";
    report(warningIn(file, null, `${cause} Only the plugin's usual folders are read.`));
  }
  for (const layout of ["agents", "skills", "commands"] as const) {
    const origin = { source: "plugin", plugin: basename(root), layout } as const;
    const usual = join(root, layout);
    yield { ...origin, folder: usual };
    for (const written of extra?.[layout] ?? []) {
      const path = resolve(root, written.replace("${CLAUDE_PLUGIN_ROOT}", "."));
      if (!(path + sep).startsWith(root + sep) || disk.read(path) === undefined) {
        report(warningIn(file, null, `${layout}: The plugin has no "${written}" inside it.`));
        continue;
      }
      const item = layout === "skills" && /\.md$/.test(path) ? dirname(path) : path;
      const isOne = layout === "skills" ? skillFileIn(disk.namesIn(item)) : item.endsWith(".md");
      yield isOne ? { ...origin, folder: dirname(item), only: basename(item) } : { ...origin, folder: item };
    }
  }
  if (skillFileIn(disk.namesIn(root)))
    yield {
      source: "plugin",
      plugin: basename(root),
      layout: "skills",
      folder: dirname(root),
      only: basename(root),
    };
}

export function skillFileIn(names: Set<string>): string | undefined {
  return names.has("SKILL.md") ? "SKILL.md" : [...names].find((name) => /^skill\.md$/i.test(name));
}

/** The id that a name in this place stands for, if it stands for one. */
export function idOf(name: string, { layout, only }: Pick<Place, "layout" | "only">): string | undefined {
  if (name.startsWith(".") || (only ?? name) !== name) return undefined;
  if (layout === "skills") return name;
  return /^readme/i.test(name) ? undefined : name.match(/^(.+)\.md$/)?.[1];
}

export const ID_RULE = "Use up to 64 letters, digits, - _ or . and no spaces.";

export function isId(text: string): boolean {
  return /^(?!\.)[\p{L}\p{M}\p{N}_.-]{1,64}$/u.test(text);
}
