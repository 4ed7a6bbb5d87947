// `intray skills list` and `new`.

import { join } from "node:path";
import { stringify } from "yaml";
import { Catalogue } from "../catalogue/catalogue.ts";
import { textProblems, toolsByName } from "../catalogue/text-warnings.ts";
import type { Home } from "../config/home.ts";
import { FileError, formatProblem, isError } from "../config/problems.ts";
import { didYouMean } from "../lib/nearest.ts";
import { clip, oneLine } from "../lib/text.ts";
import { withEntry } from "../skills/header.ts";
import { install } from "../skills/install.ts";
import { type SkillLoader, skillLoaderFor } from "../skills/loader.ts";
import { filesUnder, type PackedFile } from "../skills/pack.ts";
import { ID_RULE, isId } from "../skills/places.ts";
import { Refusal } from "../words/refusal.ts";
import { type OutputOptions, print, printData } from "./output.ts";
import { printMasked, reportOn, skillSections, withToolbox } from "./skill-report.ts";
import { survey } from "./survey.ts";

const TEMPLATE = `---
description: Say in one sentence what this skill does.
# All that it may call. A tool that changes something asks first.
tools: [mcp:files:list_directory, mcp:files:read_text_file, mcp:files:write_file]
interruptOn:
  mcp:files:write_file: { allowedDecisions: [approve, edit, reject] }
---

Write the instructions for the model here: what to look at, what to do about it, and what to report.

If there is nothing to report, answer [SILENT].
`;

export async function list(home: Home, { json }: OutputOptions): Promise<void> {
  const found = await survey(home);
  const { config, secrets } = found;
  // With the defaults in place of these files, every reason would be a guess.
  const faults = found.problems.filter((one) => isError(one) && [home.config, home.env].includes(one.file));
  if (faults.length > 0) throw new FileError(faults);
  const { skills, warnings } = await withToolbox(home, found, (toolbox) => {
    const listings = new Catalogue(skillLoaderFor(home), toolbox, () => config).list();
    const known = toolsByName(toolbox);
    return {
      skills: listings.map((one) => reportOn(one, toolbox, config)),
      warnings: listings.flatMap((one) => textProblems(one, known)),
    };
  });
  if (json) return printMasked({ skills, warnings }, secrets);
  const sections = [
    skillSections(skills, ({ description }) => clip(oneLine(description), 100)),
    warnings.map((warning) => `warning: ${formatProblem(warning)}`).join("\n"),
  ];
  print(secrets.mask(sections.filter(Boolean).join("\n\n")));
}

export function create(home: Home, id: string, { from, json }: OutputOptions & { from?: string }): void {
  if (!isId(id)) throw new Refusal("invalid", `"${clip(id, 80)}" cannot be a skill's id. ${ID_RULE}`);
  const loader = skillLoaderFor(home);
  const taken = loader.find(id);
  if (taken && (taken.source === "home" || from !== id)) {
    const hint =
      taken.source === "home" ? "" : `, or pass --from ${id} to replace it with a copy of your own`;
    throw new Refusal(
      "invalid",
      `There is already a skill "${id}", in ${taken.file}. Choose another id${hint}.`,
    );
  }
  const files = from === undefined ? [skillFile(TEMPLATE)] : copyOf(loader, from, id);
  install(home, [{ part: "skills", name: id, files }]);
  const file = join(home.skills, id, "SKILL.md");
  printData({ id, file }, { json }, () => `Made ${file}. Edit it, then run: intray check`);
}

function copyOf(loader: SkillLoader, from: string, id: string): PackedFile[] {
  const original = loader.find(from);
  if (!original) {
    const ids = loader.list().map((known) => known.id);
    throw new Refusal("not_found", `There is no skill "${from}".${didYouMean(from, ids)}`);
  }
  const { skill, folder, problems } = original;
  if (!skill) throw new FileError(problems.filter(isError));
  // What an agent mounts is in its text already.
  const text = withEntry(withEntry(skill.text, "skills"), "name", stringify(id).trim());
  const siblings = folder ? filesUnder(folder).filter(({ path }) => !/^skill\.md$/i.test(path)) : [];
  return [skillFile(text), ...siblings];
}

function skillFile(text: string): PackedFile {
  return { path: "SKILL.md", bytes: Buffer.from(text), isProgram: false };
}
