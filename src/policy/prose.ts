// Tells the prose in a call's arguments from what says who, what and how much. No model repeats a draft word for
// word, so a replay matches calls without their prose.

import { canonicalJson, isObject, type JsonObject } from "../lib/json.ts";

/** By the last word of an argument's name. These are prose however short they are. */
const PROSE_NAMES =
  /^(body|text|message|content|comment|subject|title|summary|description|reason|note|reply|answer|markdown|html|problem|tried|option|question)s?$/;
/** These are never prose, however much they read like it. */
const EXACT_NAMES =
  /^(id|to|cc|bcc|from|recipient|address|street|name|path|file|url|command|cmd|program|arg|script|code|sql|statement|query|q|filter|search|find|cron|at|when|time|date)s?$/;

const FEWEST_WORDS = 5;
const CHINESE_SENTENCE = /[\p{Script=Han}，。！？]{10}/u;
const CODE =
  /[{}<>=$|`\\]|(?:^| )--?[a-z]|^(?:select|insert|update|delete|drop|alter) .*\b(?:from|into|set|table)\b/i;
/** Enough to tell by. */
const SAMPLE_LENGTH = 500;

/** Equal for arguments that differ only in their prose, or in the order of their keys. */
export function substanceOf(args: JsonObject): string {
  return canonicalJson(withoutProse(args, ""));
}

function withoutProse(value: unknown, name: string): unknown {
  if (typeof value === "string") return isProse(value, name) ? undefined : value;
  if (Array.isArray(value))
    return value.map((item) => withoutProse(item, name)).filter((item) => item !== undefined);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, withoutProse(inner, key)]);
  return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
}

function isProse(text: string, name: string): boolean {
  const lastWord =
    name
      .split(/[_\-. ]|(?<=[a-z])(?=[A-Z])/)
      .at(-1)
      ?.toLowerCase() ?? "";
  if (PROSE_NAMES.test(lastWord)) return true;
  const sample = text.slice(0, SAMPLE_LENGTH);
  return !EXACT_NAMES.test(lastWord) && hasSentence(sample) && !CODE.test(sample);
}

function hasSentence(text: string): boolean {
  const words = text.split(/\s+/).filter((word) => /^[\p{L}'’]+[,.:;!?]?$/u.test(word));
  return words.length >= FEWEST_WORDS || CHINESE_SENTENCE.test(text);
}
