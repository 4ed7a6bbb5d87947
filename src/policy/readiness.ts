import type { Config } from "../config/config.ts";
import type { Path } from "../config/fields.ts";
import { formatProblem, isError } from "../config/problems.ts";
import type { ModelRef } from "../config/schema.ts";
import { didYouMean } from "../lib/nearest.ts";
import type { SkillFile } from "../skills/shelf.ts";
import type { Skill } from "../skills/skill.ts";
import { matchesRef, type Offer, parseRef, type Tool, type Unavailable } from "../tools/tool.ts";
import { assess } from "./risk.ts";

export interface Servers {
  offer(server: string): Offer;
}

export interface NotReady extends Unavailable {
  /** Where the frontmatter names a tool wrongly, if that is the cause. */
  mistakeAt?: Path;
}

export type Readiness = { tools: Tool[] } | NotReady;

/** A skill is ready only when its file, every declared tool and its model are. */
export function readiness({ skill, problems }: SkillFile, servers: Servers, config: Config): Readiness {
  if (!skill) return notReady(problems.filter(isError).slice(0, 3).map(formatProblem).join(" "));
  const granted = grantedTools(skill, servers);
  if ("reason" in granted || skill.steps) return granted;
  const model = chooseModel(skill, config);
  return "reason" in model ? model : granted;
}

export function grantedTools(skill: Skill, servers: Servers): Readiness {
  const granted = new Map<string, Tool>();
  for (const pattern of skill.tools) {
    const offer = servers.offer(parseRef(pattern).server);
    if ("reason" in offer) return offer;
    const matching = offer.tools.filter(({ ref }) => matchesRef(pattern, ref));
    if (matching.length === 0)
      return notReady(`tools: ${pattern} matches no tool.${suggest(pattern, offer.tools)}`, ["tools"]);
    for (const tool of matching) granted.set(tool.ref, tool);
  }
  const tools = [...granted.values()];

  for (const pattern of Object.keys(skill.interruptOn)) {
    if (tools.some(({ ref }) => matchesRef(pattern, ref))) continue;
    return notReady(`interruptOn: ${pattern} matches no granted tool.${suggest(pattern, tools)}`, [
      "interruptOn",
      pattern,
    ]);
  }
  for (const [key, calls] of Object.entries({ watch: skill.watch, steps: skill.steps ?? [] })) {
    for (const [index, call] of calls.entries()) {
      const fault = callFault(skill, call, tools, key === "watch");
      if (fault) return notReady(`${key}: ${fault}`, [key, index]);
    }
  }
  return { tools };
}

function callFault(
  skill: Skill,
  call: Skill["watch"][number],
  tools: Tool[],
  mustOnlyRead: boolean,
): string | undefined {
  const tool = tools.find(({ ref }) => ref === call.tool);
  if (!tool) return `${call.tool} is not a tool of that server.${suggest(call.tool, tools)}`;
  if (mustOnlyRead && assess(skill, tool).effect)
    return `${tool.ref} may have an effect. Watch with a tool that only reads.`;
  const missing = [tool.schema.required ?? []].flat().find((name) => !Object.hasOwn(call.args, String(name)));
  return missing === undefined ? undefined : `${tool.ref} needs the argument "${missing}".`;
}

export function chooseModel(skill: Skill, config: Config): ModelRef | NotReady {
  const model = skill.model ?? config.model;
  if (!model)
    return notReady("It needs a model. Put ANTHROPIC_API_KEY or OPENAI_API_KEY in .env, and restart.");
  const { apiKey, baseUrl, keyVariable } = config.providers[model.provider];
  if (apiKey || baseUrl) return model;
  return notReady(`${model.provider}:${model.name} needs a key. Put ${keyVariable} in .env, and restart.`);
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
