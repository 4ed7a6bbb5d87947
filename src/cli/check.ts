// `intray check`: every problem in a home, found without the service.

import { existsSync } from "node:fs";
import { Catalogue, type Listing } from "../catalogue/catalogue.ts";
import { textProblems, toolsByName } from "../catalogue/text-warnings.ts";
import { audienceOf, type Config, clientsOf, PICKER } from "../config/config.ts";
import { nameInFile } from "../config/group-schedules.ts";
import type { Home } from "../config/home.ts";
import { errorIn, formatProblem, isError, type Problem, warningIn } from "../config/problems.ts";
import { wordLikeSecrets } from "../config/secrets.ts";
import { exposureFault } from "../http/listen.ts";
import { didYouMean } from "../lib/nearest.ts";
import { CHAT_PLATFORMS } from "../lib/platforms.ts";
import { skillLoaderFor } from "../skills/loader.ts";
import { noteProblems } from "../tools/memory/folder.ts";
import { whyNotConfined } from "../tools/sandbox/bubblewrap.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { accountProblems } from "./account-problems.ts";
import { clientProblems } from "./client-problems.ts";
import { columns, indent, type OutputOptions, print } from "./output.ts";
import { ruleProblems } from "./rule-problems.ts";
import { printMasked, reportOn, skillProblems, skillSections, withToolbox } from "./skill-report.ts";
import { strayFiles } from "./stray-files.ts";
import { type Survey, serverState, serverToJson, survey } from "./survey.ts";
import { usersProblems } from "./users-problems.ts";

/** Starts the approved servers, and no others, to learn their tools. With `model`, tries a model instead. */
export async function check(
  home: Home,
  { json, model }: OutputOptions & { model?: string | true },
): Promise<void> {
  if (model !== undefined) {
    const { printModelCheck } = await import("./check-model.ts");
    return printModelCheck(home, model === true ? undefined : model, { json });
  }
  const found = await survey(home);
  const { config, secrets, servers } = found;
  const isConfigRead = !config.isBlank || !found.problems.some(({ file }) => file === home.config);
  const loader = skillLoaderFor(home);
  const { skills, problems } = await withToolbox(home, found, (toolbox) => {
    const listings = new Catalogue(loader, toolbox, () => config).list();
    const known = toolsByName(toolbox);
    return {
      skills: listings.map((listing) => reportOn(listing, toolbox, config)),
      problems: [
        ...found.problems,
        ...deadServers(home, toolbox),
        ...toolbox.apis.problems,
        ...listings.flatMap(skillProblems),
        ...listings.flatMap((listing) => textProblems(listing, known)),
        ...delegateProblems(listings),
        ...loader.problems(),
        ...triggerProblems(home, config, listings),
        ...clientProblems(home, config, toolbox, listings),
        ...defaultSkillProblems(home, config, listings),
        // Where intray.yaml could not be read, every name would seem wrong.
        ...(isConfigRead ? usersProblems(home, config, servers, listings) : []),
        ...accountProblems(home, config, toolbox, listings),
        ...ruleProblems(home, config, toolbox, listings),
        ...noteProblems(
          home.memory,
          audienceOf(config).map(({ id }) => id),
        ),
        ...homeProblems(home, found),
        ...wordLikeSecrets(home, found.env, secrets),
        ...strayFiles(home),
      ],
    };
  });

  if (problems.some(isError)) process.exitCode = 1;
  const clients = clientsOf(config).map(({ name, owner, client: { tools } }) => ({ name, owner, tools }));
  const sections = [
    skillSections(skills),
    servers.length > 0 &&
      `Servers\n${indent(columns(servers.map((server) => [server.name, serverState(server)])))}`,
    clients.length > 0 &&
      `Clients\n${indent(columns(clients.map(({ name, owner, tools }) => [name, `owned by ${owner}`, tools.join(", ")])))}`,
    problems.map((problem) => `${problem.level}: ${formatProblem(problem)}`).join("\n") ||
      (skills.every(({ ready }) => ready)
        ? "No problems."
        : "No mistakes in the files. The unavailable skills say what they lack."),
  ];
  if (json) printMasked({ problems, skills, servers: servers.map(serverToJson), clients }, secrets);
  else print(secrets.mask(sections.filter(Boolean).join("\n\n")));
}

function deadServers(home: Home, toolbox: Toolbox): Problem[] {
  return toolbox.entries.flatMap(({ name }) => {
    const offer = toolbox.offer(name);
    return "reason" in offer && offer.transient
      ? [errorIn(home.mcp, null, offer.rawReason ?? offer.reason)]
      : [];
  });
}

function delegateProblems(listings: Listing[]): Problem[] {
  const ids = listings.map(({ id }) => id);
  return listings.flatMap(({ file, skill }) =>
    (skill?.reach.delegates ?? [])
      .filter((id) => !ids.includes(id))
      .map((id) =>
        errorIn(
          file,
          skill?.lineOf(["delegates"]) ?? null,
          `delegates: There is no skill "${id}".${didYouMean(id, ids)}`,
        ),
      ),
  );
}

function triggerProblems(home: Home, config: Config, listings: Listing[]): Problem[] {
  const withSkills = config.triggers.filter(({ client }) => !client);
  const entries = new Map(withSkills.map((trigger) => [nameInFile(trigger.name), trigger]));
  return [...entries].flatMap(([name, { skill, line }]) => {
    const readiness = listings.find(({ id }) => id === skill)?.readiness;
    const guess = didYouMean(
      skill,
      listings.map(({ id }) => id),
    );
    if (!readiness)
      return [errorIn(home.config, line, `triggers.${name}: There is no skill "${skill}".${guess}`)];
    return "reason" in readiness
      ? [warningIn(home.config, line, `triggers.${name} cannot run. ${readiness.reason}`)]
      : [];
  });
}

function defaultSkillProblems(home: Home, { chat }: Config, listings: Listing[]): Problem[] {
  const known = [PICKER, ...listings.map(({ id }) => id)];
  if (chat.default === undefined || known.includes(chat.default)) return [];
  const guess = didYouMean(chat.default, known);
  return [errorIn(home.config, null, `chat.default: There is no skill "${chat.default}".${guess}`)];
}

function* homeProblems(home: Home, { config, env }: Survey): Generator<Problem> {
  const exposure = exposureFault(config.listen, env);
  if (exposure) yield errorIn(home.config, null, `listen: ${exposure}`);
  if (!existsSync(home.root))
    yield warningIn(home.root, null, "This home does not exist yet; intray serve creates it.");
  const unconfined = whyNotConfined();
  if (unconfined)
    yield warningIn(
      home.root,
      null,
      `Servers and programs are not confined, and can read Intray's keys: ${unconfined}. See "The sandbox" in docs/tools.md.`,
    );
  const credentials = { slack: "SLACK_BOT_TOKEN", feishu: "FEISHU_APP_ID" };
  for (const platform of CHAT_PLATFORMS) {
    const members = config.people.filter((person) => person[platform]).map(({ id }) => id);
    const variable = credentials[platform];
    if (members.length > 0 && !env[variable]) {
      yield warningIn(
        home.env,
        null,
        `${variable} is not set, so cards for ${members.join(", ")} go to the local page.`,
      );
    }
    if (members.length === 0 && env[variable]) {
      yield warningIn(
        home.config,
        null,
        `Nobody under people has a ${platform} ID. Run: intray setup ${platform}`,
      );
    }
  }
}
