// Files that look meant for Intray, and that it would pass over for their name or their place.
import { basename, join } from "node:path";
import type { Home } from "../config/home.ts";
import { type Problem, warningIn } from "../config/problems.ts";
import { Disk } from "../skills/disk.ts";
import { idOf, placesIn, skillFileIn } from "../skills/places.ts";

export function strayFiles(home: Home): Problem[] {
  const disk = new Disk();
  const lookalikes: [RegExp, string][] = [
    [/^(intray|config)\.(ya?ml|json)(\.txt)?$/i, home.config],
    [/^\.?mcp\.jsonc?(\.txt)?$/i, home.mcp],
    [/^\.?env(\.txt)?$/i, home.env],
  ];
  const misnamed = [...disk.namesIn(home.root)].flatMap((name) => {
    const meant = lookalikes.find(([pattern]) => pattern.test(name))?.[1];
    return meant && basename(meant) !== name
      ? [warningIn(join(home.root, name), null, `This file is not read. Intray reads ${basename(meant)}.`)]
      : [];
  });
  return [...misnamed, ...misplacedSkills(home, disk)];
}

function* misplacedSkills(home: Home, disk: Disk): Generator<Problem> {
  const places = placesIn(home, disk);
  const folders = new Map(places.filter(({ only }) => !only).map((place) => [place.folder, place]));
  for (const place of folders.values()) {
    for (const name of disk.namesIn(place.folder)) {
      const path = join(place.folder, name);
      if (/^(\.|readme|licen[cs]e)/i.test(name) || places.some(({ folder }) => folder === path)) continue;
      if (place.layout === "skills" && !skillFileIn(disk.namesIn(path)))
        yield warningIn(path, null, "This is not read. A skill is a folder with a SKILL.md in it.");
      if (place.layout !== "skills" && !idOf(name, place))
        yield warningIn(
          path,
          null,
          `This is not read. In ${place.layout}/, a skill is a file named <id>.md.`,
        );
    }
  }
}
