// One line that says what a call will do. It comes from a template or from the call itself, never from a model's account of it.

import { asText, isObject, type JsonObject } from "../../lib/json.ts";
import { asWords } from "../../lib/text.ts";
import type { Naming } from "../../store/tables/index.ts";
import { BUILTIN_REF } from "../../tools/builtin-refs.ts";
import { parseRef } from "../../tools/tool.ts";
import type { Words } from "../../words/phrase.ts";
import { fileChangeHeading } from "./agent-tools.ts";
import { commandIn } from "./command-line.ts";
import { proposalOf } from "./proposals.ts";
import { isEmpty, visible } from "./values.ts";
import { brief } from "./wording.ts";

/** With its marks it fits Slack's heading, and the four lines of Feishu's on a phone. */
export const LONGEST_HEADING = 110;
const LONGEST_VALUE = 50;
const NAMES_THE_THING = /^(title|subject|summary)$/i;

export interface HeadedCall {
  tool: string;
  args: JsonObject;
  naming?: Naming | undefined;
}

/** `neighbours` are the arguments of calls to the same tool that stand beside it. What tells it from them is kept first. */
export function callHeading(call: HeadedCall, words: Words, neighbours: JsonObject[] = []): string {
  const { tool, args, naming } = call;
  const text =
    naming?.titles[words.locale] ??
    proposalOf(tool, args, words)?.heading ??
    commandIn(tool, args)?.line ??
    fileChangeHeading(tool, args, words) ??
    mailHeading(call, words) ??
    words.card.heading(toolTitle(call, words), valuesThatMatter(args, words, neighbours));
  return brief(visible(text), LONGEST_HEADING);
}

export function toolTitle({ tool, naming }: Pick<HeadedCall, "tool" | "naming">, words: Words): string {
  const known: Record<string, string> = {
    ...words.card.builtins,
    ...words.card.bundledTools,
    ...words.card.agentToolNames,
  };
  const title = known[tool] ?? naming?.toolTitle ?? asWords(parseRef(tool).name);
  return brief(title.charAt(0).toUpperCase() + title.slice(1), 40);
}

function mailHeading(
  { tool, args: { to, cc = [], subject, reply } }: HeadedCall,
  words: Words,
): string | undefined {
  if (tool !== BUILTIN_REF.sendMail || !Array.isArray(to) || !Array.isArray(cc)) return undefined;
  const topic = reply ? String(subject).replace(/^re:\s*/i, "") : String(subject);
  return words.card[reply ? "replyTo" : "mailTo"](String(to[0]), to.length + cc.length - 1, topic);
}

/** The short values, in the call's order. Where they are too many, the least telling are left out. */
function valuesThatMatter(args: JsonObject, words: Words, neighbours: JsonObject[]): string[] {
  const candidates = Object.entries(args).flatMap(([name, value]) => {
    const text = shortText(name, value, words);
    if (text === undefined) return [];
    const differs = neighbours.some((other) => asText(other[name] ?? null) !== asText(value));
    const isKey = typeof value === "number" || NAMES_THE_THING.test(name) || /[\d@/]/.test(asText(value));
    return { text, weight: (differs ? 2 : 0) + (isKey ? 1 : 0) };
  });
  const kept = new Set<(typeof candidates)[number]>();
  let left = LONGEST_HEADING - 30;
  for (const candidate of candidates.toSorted((a, b) => b.weight - a.weight)) {
    if (candidate.text.length > left) continue;
    kept.add(candidate);
    left -= candidate.text.length + 2;
  }
  return candidates.filter((candidate) => kept.has(candidate)).map(({ text }) => text);
}

function shortText(name: string, value: unknown, words: Words): string | undefined {
  if (isEmpty(value)) return undefined;
  if (typeof value === "string" && NAMES_THE_THING.test(name)) return `“${brief(value, LONGEST_VALUE)}”`;
  const items = [value].flat();
  if (items.some((item) => isObject(item) || Array.isArray(item))) return undefined;
  const text = items
    .map((item) => (typeof item === "boolean" ? words.card.yesOrNo(item) : asText(item)))
    .join(" + ");
  const isProse = text.includes("\n") || text.split(" ").length > 4 + items.length;
  return text.length > LONGEST_VALUE || isProse ? undefined : `${asWords(name)} ${text}`;
}
