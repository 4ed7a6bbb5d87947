import { resolve, sep } from "node:path";
import type { Home } from "../config/home.ts";
import { formatProblem, isError } from "../config/problems.ts";
import { count } from "../lib/text.ts";
import { install, isInstalled, targetOf } from "../skills/install.ts";
import { skillLoaderFor } from "../skills/loader.ts";
import { type Item, pack } from "../skills/pack.ts";
import { revokeServer } from "../tools/mcp/approvals.ts";
import { Refusal } from "../words/refusal.ts";
import { hasDatabase } from "./database.ts";
import { change } from "./mcp.ts";
import { confirm, type OutputOptions, print } from "./output.ts";
import { printMasked } from "./skill-report.ts";
import { describeReview, type Review, review } from "./skills-review.ts";
import { type Survey, survey } from "./survey.ts";

interface AddOptions extends OutputOptions {
  yes?: boolean;
  force?: boolean;
  dryRun?: boolean;
}

export async function add(home: Home, path: string, { yes, force, dryRun, json }: AddOptions): Promise<void> {
  const items = pack(path);
  const found = await survey(home);
  const asked = await review(home, found, items);
  const clashes = clashesWith(home, found, items, asked);
  const summary = found.secrets.mask(
    [describeReview(asked), clashes.join("\n")].filter(Boolean).join("\n\n"),
  );
  if (!json) print(`${summary}\n`);

  refuseIfUnfit(asked, resolve(path));
  if (clashes.length > 0 && !force && !dryRun)
    throw new Refusal("invalid", `Nothing was installed. ${clashes[0]} Pass --force to go ahead.`);
  const question = `${json ? `${summary}\n\n` : ""}Install ${count(asked.skills.length, "skill")}?`;
  const goesAhead = !dryRun && (yes || !process.stdin.isTTY || (await confirm(question)));
  if (goesAhead) {
    await forgetApprovals(home, found, asked);
    install(home, items, { replace: force });
  }

  const installed = goesAhead ? items.map((item) => targetOf(home, item)) : [];
  if (json) printMasked({ ...asked, clashes, installed }, found.secrets);
  else print(installed.map((target) => `Installed ${target}.`).join("\n") || "Nothing was installed.");
  if (!json && goesAhead && asked.servers.length > 0)
    print("Its servers start once you approve them: intray mcp approve <name>");
}

function refuseIfUnfit({ skills, servers, problems }: Review, path: string): void {
  const errors = problems.filter(isError).map(formatProblem);
  if (errors.length > 0)
    throw new Refusal(
      "invalid",
      `Nothing was installed. Correct this in ${path} first:\n${errors.join("\n")}`,
    );
  if (skills.length + servers.length === 0)
    throw new Refusal("invalid", `${path} has no skill and no server.`);
}

/** Files that would be replaced, and names that another skill or server has, which a trigger or a rule may name. */
function clashesWith(home: Home, found: Survey, items: Item[], { skills, servers }: Review): string[] {
  const replaced = items.filter((item) => isInstalled(home, item)).map((item) => targetOf(home, item));
  const loader = skillLoaderFor(home);
  const namesakes = skills
    .flatMap(({ id }) => loader.find(id) ?? [])
    .filter(({ file }) => !replaced.some((target) => (file + sep).startsWith(target + sep)));
  const rivals = found.servers.filter(
    ({ name, plugin }) =>
      plugin && !replaced.includes(plugin) && servers.some((server) => server.name === name),
  );
  return [
    ...replaced.map((target) => `${target} is there already, and would be replaced.`),
    ...namesakes.map(({ id, file }) => `${file} has the id "${id}" too, and only one of them can be used.`),
    ...rivals.map(
      ({ name, plugin }) => `${plugin} has a server "${name}" too, and only one of them can be used.`,
    ),
  ];
}

/** An approval is for a command line, and a new copy of a plugin puts other code behind the same one. */
async function forgetApprovals(home: Home, found: Survey, { servers }: Review): Promise<void> {
  const brought = servers.filter(
    ({ name }) => !found.servers.some((own) => own.name === name && !own.plugin),
  );
  if (brought.length === 0 || !hasDatabase(home)) return;
  await change(home, async (tx) => {
    for (const { name } of brought) await revokeServer(tx, name);
  });
}
