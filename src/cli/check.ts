import { existsSync } from "node:fs";
import { CHAT_PLATFORMS } from "../attention/platforms.ts";
import type { Config } from "../config/config.ts";
import type { Home } from "../config/home.ts";
import { errorIn, formatProblem, isError, type Problem, warningIn } from "../config/problems.ts";
import { exposureFault } from "../http/listen.ts";
import { skillToJson } from "../http/resources.ts";
import { systemClock } from "../lib/clock.ts";
import { createLog } from "../lib/log.ts";
import { didYouMean } from "../lib/nearest.ts";
import { count } from "../lib/text.ts";
import { Catalogue, type Listing } from "../policy/catalogue.ts";
import { grantedTools } from "../policy/readiness.ts";
import { assess } from "../policy/risk.ts";
import { rulesOn } from "../policy/rules.ts";
import { shelfOf } from "../skills/shelf.ts";
import { Toolbox } from "../tools/toolbox.ts";
import { WORDS } from "../words/phrase.ts";
import { columns, indent, type OutputOptions, print } from "./output.ts";
import { ruleProblems } from "./rule-problems.ts";
import { strayFiles } from "./strays.ts";
import { openExisting, type Survey, serverState, serverToJson, survey } from "./survey.ts";

/** Starts the approved servers, and no others, to learn their tools. */
export async function check(home: Home, { json }: OutputOptions): Promise<void> {
  const found = await survey(home);
  const { config, secrets, servers } = found;
  const store = await openExisting(home);
  const toolbox = new Toolbox({
    store,
    clock: systemClock,
    secrets,
    log: createLog(secrets, { write() {} }),
  });
  toolbox.use(
    [found.bundled, ...servers],
    found.problems.filter(({ file }) => file === home.mcp && servers.length === 0).map(formatProblem)[0],
  );
  await toolbox.settled();
  const listings = new Catalogue(shelfOf(home), toolbox, () => config).list();
  const skills = listings.map((listing) => ({
    ...skillToJson(listing),
    tools: toolsOf(listing, toolbox, config),
  }));
  const problems = [
    ...found.problems,
    ...deadServers(home, toolbox),
    ...listings.flatMap(skillProblems),
    ...triggerProblems(home, config, listings),
    ...ruleProblems(home, config, toolbox, listings),
    ...homeProblems(home, found),
    ...strayFiles(
      home,
      listings.map(({ id }) => id),
    ),
  ];
  await toolbox.stop().finally(() => store?.close());

  if (problems.some(isError)) process.exitCode = 1;
  if (json)
    return void process.stdout.write(
      `${secrets.maskJson(JSON.stringify({ problems, skills, servers: servers.map(serverToJson) }, null, 2))}\n`,
    );
  const skillLines = skills.map(({ id, reason, tools }) => {
    const asking = tools.filter(({ risk }) => risk !== "low").length;
    return [
      id,
      reason ? `unavailable. ${reason}` : `ready, with ${count(tools.length, "tool")}; ${asking} must ask`,
    ];
  });
  const sections = [
    `Skills\n${indent(columns(skillLines))}`,
    servers.length > 0 &&
      `Servers\n${indent(columns(servers.map((server) => [server.name, serverState(server)])))}`,
    problems.map((problem) => `${problem.level}: ${formatProblem(problem)}`).join("\n") || "No problems.",
  ];
  print(secrets.mask(sections.filter(Boolean).join("\n\n")));
}

function toolsOf(
  { skill }: Listing,
  toolbox: Toolbox,
  config: Config,
): { ref: string; risk: string; why: string }[] {
  if (!skill) return [];
  const granted = grantedTools(skill, toolbox, config);
  // A tool that cannot be looked at counts as one that says nothing about itself.
  const tools =
    "tools" in granted
      ? granted.tools
      : skill.tools.map((ref) => ({ ref, description: "", schema: {}, annotations: {} }));
  return tools.map((tool) => {
    const { risk, riskSource, rule } = assess(skill, tool, config.rules);
    const dependsOnArgs = rulesOn(config.rules, skill.id, tool.ref).some(
      ({ args }) => Object.keys(args).length > 0,
    );
    const why = rule?.deny ? `a rule denies it: ${rule.deny}` : WORDS.en.why[riskSource];
    return {
      ref: tool.ref,
      risk,
      why: dependsOnArgs ? `${why}, unless a rule about its arguments matches` : why,
    };
  });
}

function deadServers(home: Home, toolbox: Toolbox): Problem[] {
  return toolbox.entries.flatMap(({ name }) => {
    const offer = toolbox.offer(name);
    return "reason" in offer && offer.transient ? [errorIn(home.mcp, null, offer.reason)] : [];
  });
}

function skillProblems({ file, skill, problems, readiness }: Listing): Problem[] {
  if (!skill || "tools" in readiness || !readiness.mistakeAt) return problems;
  return [...problems, errorIn(file, skill.lineOf(readiness.mistakeAt), readiness.reason)];
}

function triggerProblems(home: Home, config: Config, listings: Listing[]): Problem[] {
  return config.triggers.flatMap(({ name, skill, line }) => {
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

function* homeProblems(home: Home, { config, env }: Survey): Generator<Problem> {
  const exposure = exposureFault(config.listen, env);
  if (exposure) yield errorIn(home.config, null, `listen: ${exposure}`);
  if (!existsSync(home.root))
    yield warningIn(home.root, null, "This home does not exist yet; intray serve creates it.");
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
