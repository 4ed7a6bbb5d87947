// Takes off what a phone, an editor or a paste has put around a command. Whatever follows the command is left alone.
import { WORDS } from "../words/phrase.ts";

/** Zero-width spaces and joiners, soft hyphens and marks of direction. */
export const INVISIBLE = /\p{Cf}/gu;

const BULLET = /^(?:[•◦▪‣·・>＞:：,，]|(?:[-–—+*]|\d{1,2}[.)])(?=\s))/;
const SLASH = /^[/／](?:intray(?=[\s\p{Cf}`*_]|$))?/iu;
// biome-ignore format: a plain list of pairs
const WRAPPERS = [["```", "```"], ["`", "`"], ["｀", "｀"], ["**", "**"], ["*", "*"], ["_", "_"], ['"', '"'], ["'", "'"],
  ["“", "”"], ["‘", "’"], ["„", "“"], ["«", "»"], ["「", "」"], ["『", "』"]] as const;
const MOST_LAYERS = 8;

export interface Undressed {
  text: string;
  /** A slash says that it is meant as a command. */
  hasSlash: boolean;
}

export function undress(typed: string): Undressed {
  let text = trimStart(withoutMeaning(typed.trimEnd()));
  let hasSlash = false;
  for (let layer = 0; layer < MOST_LAYERS; layer++) {
    hasSlash ||= SLASH.test(text);
    const inner = SLASH.test(text) ? text.replace(SLASH, "") : (unwrap(text) ?? text.replace(BULLET, ""));
    text = trimStart(inner);
  }
  return { text: withoutPlaceholders(text.trimEnd()), hasSlash };
}

function trimStart(text: string): string {
  return text.replace(/^[\s\p{Cf}]+/u, "");
}

/** The marks may be around the whole message, or only around its first words. */
function unwrap(text: string): string | undefined {
  const [open, close] = WRAPPERS.find(([open]) => text.startsWith(open)) ?? [];
  if (!open || !close || text.startsWith("* ")) return undefined;
  for (let at = text.indexOf(close, open.length); at > 0; at = text.indexOf(close, at + 1)) {
    const after = text.slice(at + close.length);
    const [before = "", next = ""] = [text[at - 1], after[0]];
    const isEnd = /^[.。!！\p{Cf}]{0,3}$/u.test(after);
    if (isEnd) return text.slice(open.length, at);
    const inner = text.lastIndexOf(open, at - 1);
    const closesInnerPair = /\s/.test(text[inner - 1] ?? "") && text.indexOf(close, inner + 1) === at;
    if (!closesInnerPair && /\S/.test(before) && next !== close[0] && !/[a-z\d]/i.test(next))
      return text.slice(open.length, at) + after;
  }
  return undefined;
}

const HELP = Object.values(WORDS).flatMap(({ commands }) => commands.list);

/** A whole line of `help` ends with what the command does. */
function withoutMeaning(text: string): string {
  for (const [usage = "", meaning = ""] of HELP) {
    const before = text.slice(0, -meaning.length);
    if (text.endsWith(meaning) && before.includes(usage.split(" ", 1)[0] ?? "")) return before.trimEnd();
  }
  return text;
}

const PLACEHOLDER = /<[^<>]+>|\[[^[\]]+\]/g;
const PLACEHOLDERS = new Set(HELP.flat().flatMap((line) => line.match(PLACEHOLDER) ?? []));

/** Whether this is one of the words that `help` has in place of a value, such as `<id>`. */
export function isPlaceholder(word: string): boolean {
  return PLACEHOLDERS.has(word);
}

/** An optional part, or a whole message, that was copied from `help`, and not filled in, was not given. */
function withoutPlaceholders(text: string): string {
  if (isPlaceholder(text)) return "";
  const parts = text.split(/\s+/, 5);
  const isUnfilled = (part: string): boolean => part.startsWith("[") && isPlaceholder(part);
  const isUsage = parts.length <= 3 && isUnfilled(parts.at(-1) ?? "");
  return isUsage ? parts.filter((part) => !isUnfilled(part)).join(" ") : text;
}
