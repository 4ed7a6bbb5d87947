// Whether a skill can run now, and with which tools and model.
import type { Config } from "../config/config.ts";
import type { Path } from "../config/fields.ts";
import { formatProblem, isError } from "../config/problems.ts";
import { type ModelRef, nameOfModel, noSuchProvider, type ProviderAccess } from "../config/providers.ts";
import { termsOf } from "../config/repos.ts";
import type { Rule } from "../config/rules.ts";
import { didYouMean } from "../lib/nearest.ts";
import { capsFor } from "../policy/caps.ts";
import { assess } from "../policy/risk.ts";
import type { SkillFile } from "../skills/loader.ts";
import type { Skill } from "../skills/skill.ts";
import { ASK } from "../tools/builtins/ask.ts";
import { DELEGATE } from "../tools/builtins/delegate.ts";
import { BUILTINS, findBuiltin } from "../tools/builtins/index.ts";
import { scriptFault, withScripts } from "../tools/scripts.ts";
import {
  matchesRef,
  type Offer,
  type Offered,
  parseRef,
  type Tool,
  type Unavailable,
} from "../tools/tool.ts";
import { WORKTREE_TOOLS } from "../tools/worktree/index.ts";

export interface Servers {
  offer(server: string): Offer;
}

export interface NotReady extends Unavailable {
  /** Where the frontmatter names a tool wrongly, if that is the cause. */
  mistakeAt?: Path;
}

export type Readiness = { tools: Tool[] } | NotReady;

/** A skill is ready only when its file, every declared tool and its model are. */
export function readiness(
  { skill, problems, folder }: SkillFile,
  servers: Servers,
  config: Config,
): Readiness {
  if (!skill) return notReady(problems.filter(isError).slice(0, 3).map(formatProblem).join(" "));
  const missing = scriptFault(skill.reach.programs, folder);
  if (missing) return notReady(`programs: ${missing}`, ["programs"]);
  const granted = grantedTools(skill, servers, config, folder);
  if ("reason" in granted || skill.steps) return granted;
  const terms = skill.worktree && termsOf(skill.worktree, config.repos);
  if (terms && "fault" in terms) return notReady(`worktree: ${terms.fault}`, ["worktree"]);
  if (terms?.coder)
    return skill.localOnly
      ? notReady("It is localOnly, and nothing says where its coder's model runs.")
      : granted;
  const model = chooseModel(skill, config);
  return "reason" in model ? model : granted;
}

/** The tools that a server offers this skill. */
export function offerTo(skill: Skill, server: string, servers: Servers, config: Config): Offer {
  if (!server) {
    const builtins = BUILTINS.map((each) => ({
      ...each.toolFor(skill.reach),
      destination: each.destination?.(config),
    }));
    return { tools: [ASK, ...builtins, ...worktreeTools(skill)] };
  }
  return usableOffer({ kind: "skill", identity: skill.identity }, server, servers.offer(server), config);
}

/**
 * The offer, unless the server is reserved for another identity. A rule for the server that matches none of its tools
 * is probably a typo, so the whole server is also unavailable until the rule is fixed.
 */
export function usableOffer(
  { kind, identity }: { kind: "skill" | "client"; identity: string },
  server: string,
  offer: Offer,
  config: Config,
): Offer {
  if ("reason" in offer) return offer;
  if (offer.reservedFor !== undefined && offer.reservedFor !== identity) {
    return notReady(
      `The server "${server}" is reserved for ${offer.reservedFor}, and this ${kind} acts as ${identity}.`,
    );
  }
  const typo = config.rules.find((rule) => isTypo(rule, server, offer));
  if (!typo || offer.isProvisional) return offer;
  return notReady(
    `intray.yaml:${typo.line}: the rule for ${typo.tool} matches no tool, so the server "${server}" is not used.${suggest(typo.tool, offer.tools)}`,
  );
}

export function worktreeTools({ worktree, reach }: Skill): Tool[] {
  return worktree ? WORKTREE_TOOLS.map((builtin) => builtin.toolFor(reach)) : [];
}

export function isTypo(rule: Rule, server: string, { tools, offeredToOthers = [] }: Offered): boolean {
  return (
    server !== "" &&
    parseRef(rule.tool).server === server &&
    ![...tools.map(({ ref }) => ref), ...offeredToOthers].some((ref) => matchesRef(rule.tool, ref))
  );
}

/** `folder` is where the skill's scripts are. */
export function grantedTools(skill: Skill, servers: Servers, config: Config, folder?: string): Readiness {
  const granted = new Map(worktreeTools(skill).map((tool) => [tool.ref, tool]));
  // Patterns whose tools depend on the account, and so are checked only by each run.
  const unsettled: string[] = [];
  const grantedToOthers: string[] = [];
  for (const pattern of skill.tools) {
    const offer = offerTo(skill, parseRef(pattern).server, servers, config);
    if ("reason" in offer) return offer;
    const matching = offer.tools.filter(({ ref, isGrantedByName }) =>
      isGrantedByName ? pattern === ref : matchesRef(pattern, ref),
    );
    if (offer.isProvisional) unsettled.push(pattern);
    grantedToOthers.push(...(offer.offeredToOthers ?? []).filter((ref) => matchesRef(pattern, ref)));
    if (matching.length === 0 && !offer.isProvisional)
      return notReady(`tools: ${pattern} matches no tool.${suggest(pattern, offer.tools)}`, ["tools"]);
    for (const tool of matching) granted.set(tool.ref, tool);
  }
  const tools = [...granted.values()].map((tool) => withScripts(tool, skill.reach.programs, folder));
  for (const { ref } of tools) {
    const lack = findBuiltin(ref)?.lack(skill.reach, config);
    if (lack) return notReady(`${ref}: ${lack}`);
  }

  const isUnsettled = (named: string): boolean =>
    unsettled.some((pattern) => matchesRef(pattern, named) || matchesRef(named, pattern));
  const refs = [...granted.keys(), ...grantedToOthers];
  for (const pattern of Object.keys(skill.interruptOn)) {
    if (isUnsettled(pattern) || refs.some((ref) => matchesRef(pattern, ref))) continue;
    return notReady(`interruptOn: ${pattern} matches no granted tool.${suggest(pattern, tools)}`, [
      "interruptOn",
      pattern,
    ]);
  }
  const declaredCalls: [Path, Call][] = [
    ...skill.watch.map((call, index): [Path, Call] => [["watch", index], call]),
    ...(skill.steps ?? []).map((call, index): [Path, Call] => [["steps", index], call]),
    ...Object.entries(skill.interruptOn).flatMap(([pattern, { preview }]): [Path, Call][] =>
      preview ? [[["interruptOn", pattern, "preview"], preview]] : [],
    ),
  ];
  for (const [path, call] of declaredCalls) {
    // A preview belongs to a call that this account may not even be offered.
    const isForOthers = path[0] === "interruptOn" && !granted.has(call.tool) && refs.includes(call.tool);
    if (isUnsettled(call.tool) || isForOthers) continue;
    const tool = tools.find(({ ref }) => ref === call.tool);
    const fault = tool
      ? callFault(
          call,
          tool,
          path[0] !== "steps" && (tool.ref === DELEGATE.ref || assess(skill, tool, config.rules).effect),
        )
      : `${call.tool} is not among the skill's tools.${suggest(call.tool, tools)}`;
    if (fault) return notReady(`${String(path[0])}: ${fault}`, path);
  }
  return { tools };
}

type Call = Skill["watch"][number];

function callFault(call: Call, tool: Tool, hasUnwantedEffect: boolean): string | undefined {
  if (tool.unusable) return `${tool.ref}: ${tool.unusable}`;
  if (hasUnwantedEffect) return `${tool.ref} may have an effect. Use a tool that only reads.`;
  const missing = [tool.schema.required ?? []].flat().find((name) => !Object.hasOwn(call.args, String(name)));
  return missing === undefined ? undefined : `${tool.ref} needs the argument "${missing}".`;
}

export type Model = ModelRef & { access: ProviderAccess };

export function chooseModel(skill: Skill, config: Config): Model | NotReady {
  const model = skill.model ?? config.model;
  if (!model) return notReady("It needs a model. Put ANTHROPIC_API_KEY or OPENAI_API_KEY in .env.");
  const name = nameOfModel(model);
  const access = config.providers.get(model.provider);
  if (!access) return notReady(`model: ${noSuchProvider(model.provider, config.providers)}`, ["model"]);
  // Ollama passes a model that is tagged as cloud on to its own servers.
  if (skill.localOnly && (!access.isLocal || /[:-]cloud$/.test(model.name))) {
    return notReady(
      `It is localOnly, and ${name} is hosted. Name a model of Ollama's on this machine, or of a provider that has local: true.`,
    );
  }
  const { costPerRun, costPerDay } = capsFor(skill, config.limits);
  if (Math.min(costPerRun, costPerDay) < Infinity && !config.prices[name])
    return notReady(`A cap on cost needs a price for ${name}. Add it under prices in intray.yaml.`);
  return access.lacks ? notReady(`${name} needs ${access.lacks}.`) : { ...model, access };
}

function notReady(reason: string, mistakeAt?: Path): NotReady {
  return { reason, transient: false, mistakeAt };
}

function suggest(ref: string, tools: Tool[]): string {
  return didYouMean(
    ref,
    tools.map((tool) => tool.ref),
  );
}
