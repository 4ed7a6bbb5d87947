// Rules that are valid, and would never match what their author meant.

import type { Listing } from "../catalogue/catalogue.ts";
import { isTypo } from "../catalogue/readiness.ts";
import { type Config, clientsOf } from "../config/config.ts";
import type { Home } from "../config/home.ts";
import { errorIn, type Problem, warningIn } from "../config/problems.ts";
import type { Rule } from "../config/rules.ts";
import { mostAtOnce, teamNameIn } from "../config/teams.ts";
import { matchesGlob } from "../lib/glob.ts";
import { didYouMean } from "../lib/nearest.ts";
import { count } from "../lib/text.ts";
import { declares } from "../policy/conditions.ts";
import { rulesOn } from "../policy/rules.ts";
import { isApi, isClientTool, matchesRef, parseRef } from "../tools/tool.ts";
import type { Toolbox } from "../tools/toolbox.ts";

export function* ruleProblems(
  home: Home,
  config: Config,
  toolbox: Toolbox,
  listings: Listing[],
): Generator<Problem> {
  const { rules } = config;
  const servers = [...toolbox.entries.map(({ name }) => name), ...toolbox.apis.names];
  const skills = [...listings.map(({ id }) => id), ...clientsOf(config).map(({ name }) => name)];
  for (const rule of rules) {
    const warn = (message: string): Problem => warningIn(home.config, rule.line, message);
    for (const pattern of rule.skill ?? []) {
      if (!skills.some((id) => matchesGlob(pattern, id)))
        yield warn(`This rule's skill "${pattern}" matches no skill.${didYouMean(pattern, skills)}`);
    }
    const isUngating = (earlier: Rule): boolean =>
      earlier.risk === "low" &&
      !earlier.skill &&
      Object.keys(earlier.args).length === 0 &&
      matchesRef(earlier.tool, rule.tool);
    const canBeUngated = rule.risk && rule.risk !== "low" && !rule.approvals;
    if (canBeUngated && rules.slice(0, rules.indexOf(rule)).some(isUngating)) {
      yield warn("An earlier rule makes all of these calls low risk, so this one never counts. Move it up.");
    }
    yield* triggersThatNobodyCanApprove(home, config, rule, listings);
    const { server } = parseRef(rule.tool);
    if (!server) continue;
    const offer = toolbox.offer(server);
    if (!servers.includes(server))
      yield warn(
        `This rule names the server "${server}", which is not in ${isApi(server) ? "intray.yaml" : ".mcp.json"}.${didYouMean(server, servers)}`,
      );
    // Nothing is known of the tools of a `perPerson` server until someone has used it.
    if (!("tools" in offer) || (offer.isProvisional && offer.tools.length === 0)) continue;
    if (isTypo(rule, server, offer)) {
      yield errorIn(
        home.config,
        rule.line,
        `${rule.tool} matches no tool, so the server "${server}" is not used.${didYouMean(
          rule.tool,
          offer.tools.map(({ ref }) => ref),
        )}`,
      );
      continue;
    }
    const tools = offer.tools.filter(({ ref }) => matchesRef(rule.tool, ref));
    for (const name of Object.keys(rule.args)) {
      if (
        !tools.some(({ schema }) =>
          declares(schema, name.split(".").findLast((part) => !/^\d+$/.test(part)) ?? ""),
        )
      )
        yield warn(`No tool that this rule names has an argument "${name}".`);
    }
  }
}

/** With `selfApproval: false`, a trigger whose owner is one of the approvers has one approver fewer. */
function* triggersThatNobodyCanApprove(
  home: Home,
  config: Config,
  rule: Config["rules"][number],
  listings: Listing[],
): Generator<Problem> {
  const { approvers = [], approvals = 1, selfApproval } = rule;
  // A rule that has too few approvers even with the owner has lost them to leavers, which is reported by itself.
  if (selfApproval !== false || mostAtOnce(config, approvers) < approvals) return;
  const leavesTooFew = (owner: string): boolean => {
    const others = approvers.filter((approver) => approver !== owner);
    const people = config.rotas.get(teamNameIn(owner) ?? "")?.people ?? [owner];
    return people.every((person) => mostAtOnce(config, others, person) < approvals);
  };
  for (const { name, skill, owner, client } of config.triggers.filter((trigger) =>
    leavesTooFew(trigger.owner),
  )) {
    const { readiness } = listings.find(({ id }) => id === skill) ?? {};
    const tools = readiness && "tools" in readiness ? readiness.tools : [];
    const refs = client ? toolsOfClient(client.tools, rule.tool) : tools.map(({ ref }) => ref);
    if (refs.some((ref) => rulesOn([rule], skill, ref).length > 0))
      yield errorIn(
        home.config,
        rule.line,
        `This rule asks for ${count(approvals, "approval")}, and leaves out ${owner}, who owns the ${client ? "client" : "trigger"} ${name}. Too few approvers are left. Name another.`,
      );
  }
}

/** Those that a rule for `named` could be about. A client may have any tool of its own. */
function toolsOfClient(granted: string[], named: string): string[] {
  return isClientTool(named) || granted.some((pattern) => matchesRef(pattern, named)) ? [named] : granted;
}
