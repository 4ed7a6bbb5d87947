// Finds the frontmatter in a file, and its entries, by their lines alone: it may not be valid YAML.
import { errorIn, type Problem } from "../config/problems.ts";
import { withoutCode } from "../lib/markdown.ts";
import { figure } from "../lib/text.ts";
import { mayBeSetting } from "./mistakes.ts";

export interface Parts {
  /** It keeps its line numbers: what precedes it becomes empty lines. */
  header: string;
  body: string;
  bodyLine: number;
  fault?: Problem;
}

const MAX_LINES = 2000;
const MAX_CHARACTERS = 64_000;

const isFence = (line = ""): boolean => /^-{3,}\s*$/.test(line);

export function split(file: string, text: string): Parts {
  const lines = text.split("\n");
  const start = startOfHeader(lines);
  if (start === undefined) {
    const parts = { header: "", body: text.trim(), bodyLine: 1 };
    const stray = withoutCode(text)
      .split("\n")
      .findIndex((line) => /^(tools|interruptOn|steps|watch):/.test(line));
    if (stray < 0) return parts;
    return {
      ...parts,
      fault: errorIn(file, stray + 1, "Settings go between two lines of --- at the very top."),
    };
  }
  const close = lines.findIndex((line, index) => index >= start && isFence(line));
  const end = Math.min(close < 0 ? lines.length : close, MAX_LINES);
  const whole = lines.slice(0, end).fill("", 0, start).join("\n");
  const header = whole.slice(0, MAX_CHARACTERS);
  const refused = (message: string): Parts => ({
    header,
    body: "",
    bodyLine: end,
    fault: errorIn(file, start || 1, message),
  });
  if (close < 0) return refused("The frontmatter never ends. Close it with ---.");
  if (close > end || whole !== header)
    return refused(
      `The frontmatter is over ${figure(MAX_LINES)} lines or ${figure(MAX_CHARACTERS)} characters.`,
    );
  const body = lines.slice(close + 1).join("\n");
  return { header, body: body.trim(), bodyLine: close + 2 };
}

/** Generators put a comment, a title or a code fence above the first ---, and people forget it. */
function startOfHeader(lines: string[]): number | undefined {
  const fence = lines.findIndex((line) => isFence(line));
  if (fence < 0) return undefined;
  const above = lines.slice(0, fence).join("\n").trim();
  if (!above) return fence + 1;
  if (/^(name|description):/.test(above)) return 0;
  const isPreamble = !above
    .replace(/<!--.*?(-->|$)/gs, "")
    .replace(/^(#|```).*/gm, "")
    .trim();
  const below = lines.slice(fence + 1);
  const key = below[0]?.match(/^([\w-]+):/)?.[1];
  const isHeader =
    key && (/^(name|description)$/.test(key) || mayBeSetting(key)) && below.some((line) => isFence(line));
  return isPreamble && isHeader ? fence + 1 : undefined;
}

/** A top-level key with the lines under it, or a run of lines that belong to no key. */
export interface Entry {
  key: string | undefined;
  line: number;
  lines: string[];
}

/** The labels are known even with a full-width colon, or with no space after it. */
export const LABEL = /^(name|description)[ \t]*[:：]/i;
const KEY = /^["']?([\p{L}\p{N}_$<][\p{L}\p{N}_.:*<-]*)["']?[ \t]*:(?:\s|$)/u;

export function entriesOf(header: string): Entry[] {
  const entries: Entry[] = [];
  for (const [index, line] of header.split("\n").entries()) {
    const key = (line.match(LABEL) ?? line.match(KEY))?.[1];
    const last = entries.at(-1);
    if (last && !key && continues(last, line)) last.lines.push(line);
    else entries.push({ key, line: index + 1, lines: [line] });
  }
  return entries;
}

function continues({ key, lines }: Entry, line: string): boolean {
  // Whatever follows a setting may have been meant as part of it.
  if (!key || mayBeSetting(key) || /^(\s|#|$)/.test(line)) return true;
  if (/^-\s/.test(line) && /:\s*$/.test(lines[0] ?? "")) return true;
  // Text that was wrapped with no indent.
  return key.toLowerCase() !== "name" && !/^(#|\s*$)/.test(lines.at(-1) ?? "");
}

/** The file with one top-level key given a new value, or with none, taken out. */
export function withEntry(text: string, key: string, value?: string): string {
  const entry = entriesOf(split("", text).header).find((candidate) => candidate.key === key);
  if (!entry) return text;
  const length = entry.lines.findLastIndex((line) => !/^(#|\s*$)/.test(line)) + 1;
  const replacement = value === undefined ? [] : [`${key}: ${value}`];
  return text
    .split("\n")
    .toSpliced(entry.line - 1, length, ...replacement)
    .join("\n");
}
