// Files that look meant for Intray, and that it would pass over for their name or their place.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Home } from "../config/home.ts";
import { type Problem, warningIn } from "../config/problems.ts";

export function strayFiles(home: Home, skillIds: string[]): Problem[] {
  const lookalikes: [RegExp, string][] = [
    [/^(intray|config)\.(ya?ml|json)(\.txt)?$/i, home.config],
    [/^\.?mcp\.jsonc?(\.txt)?$/i, home.mcp],
    [/^\.?env(\.txt)?$/i, home.env],
  ];
  const misnamed = namesIn(home.root).flatMap((name) => {
    const meant = lookalikes.find(([pattern]) => pattern.test(name))?.[1];
    return meant && basename(meant) !== name
      ? [warningIn(join(home.root, name), null, `This file is not read. Intray reads ${basename(meant)}.`)]
      : [];
  });
  const misplaced = namesIn(home.skills)
    .filter((name) => !name.startsWith(".") && !/^readme/i.test(name) && !skillIds.includes(name))
    .map((name) =>
      warningIn(
        join(home.skills, name),
        null,
        "This is not read. A skill is a folder with a SKILL.md in it.",
      ),
    );
  return [...misnamed, ...misplaced];
}

function namesIn(folder: string): string[] {
  return existsSync(join(folder, "/")) ? readdirSync(folder) : [];
}
