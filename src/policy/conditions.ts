// Whether a call's arguments meet a rule's conditions. A value can be read in several ways, and a tool may take
// it in any of them, so where the readings disagree the answer is "maybe": enough to forbid, never enough to allow.
import { type Condition, isInRange } from "../config/rules.ts";
import { matchesGlob } from "../lib/glob.ts";
import { isObject, isTooDeep, type JsonObject, tryParseExactly } from "../lib/json.ts";
import { hasTooManyDigits, isNumeral } from "../lib/numerals.ts";

export type Match = "yes" | "maybe" | "no";

export function matchArguments(
  conditions: Record<string, Condition>,
  args: JsonObject,
  schema: JsonObject,
): Match {
  const entries = Object.entries(conditions);
  const each = entries.map(([name, condition]) => {
    const leaves = leavesOf(args, [], /\.\d+(\.|$)/.test(name));
    const match = matchArgument(name.split("."), condition, leaves, schema);
    return hasGap(args, name.split(".").at(-1) ?? "") ? "maybe" : match;
  });
  return each.includes("no") ? "no" : each.includes("maybe") ? "maybe" : "yes";
}

/** Whether the schema has an argument of that name, at any depth. */
export function declares(schema: unknown, name: string): boolean {
  if (typeof schema !== "object" || schema === null) return false;
  const own = "properties" in schema && isObject(schema.properties) ? Object.keys(schema.properties) : [];
  return (
    own.some((key) => foldName(key) === foldName(name)) ||
    Object.values(schema).some((part) => declares(part, name))
  );
}

interface Leaf {
  path: string[];
  text: string;
  isNumber: boolean;
}

function matchArgument(path: string[], condition: Condition, leaves: Leaf[], schema: JsonObject): Match {
  const named = `.${path.map(foldName).join(".")}.`;
  const found = leaves.filter((leaf) => `.${leaf.path.map(foldName).join(".")}.`.includes(named));
  const verdictsOn = (some: Leaf[], against: Condition): boolean[] =>
    [...new Set(some.map(({ text }) => text))].flatMap((text) =>
      readingsOf(text).flatMap((reading) => test(against, reading)),
    );
  const texts = found.filter(({ isNumber }) => !isNumber);
  const numbers = found.filter(({ isNumber }) => isNumber);
  const verdicts = [...verdictsOn(texts, condition), ...verdictsOn(numbers, forNumbers(condition))];
  const isInPlace = found.some((leaf) => leaf.path.join(".") === path.join("."));
  // If the argument is omitted, the tool will use a default, which could be anything.
  const isOmitted =
    found.length === 0 ? declares(schema, path.at(-1) ?? "") : !isInPlace && declaresAt(schema, path);
  if (isOmitted || (verdicts.includes(true) && (verdicts.includes(false) || !isInPlace))) return "maybe";
  return verdicts.includes(true) ? "yes" : "no";
}

/** Against text, the pattern 12.50 is those five characters. Against a number it is the number, however spelt. */
function forNumbers({ is, not, ...range }: Condition): Condition {
  const respell = (pattern: string): string =>
    isNumeral(pattern) && !hasTooManyDigits(pattern) ? String(Number(pattern)) : pattern;
  return { ...range, is: is?.map(respell), not: not?.map(respell) };
}

/** Whether some items of a list have the argument and others leave it out. */
function hasGap(value: unknown, name: string): boolean {
  if (typeof value !== "object" || value === null) return false;
  const has = (item: unknown): boolean =>
    leavesOf(item, []).some(({ path }) => path.some((key) => foldName(key) === foldName(name)));
  if (Array.isArray(value) && value.some(has) && !value.every(has)) return true;
  return Object.values(value).some((item) => hasGap(item, name));
}

function declaresAt(schema: unknown, [name, ...rest]: string[]): boolean {
  if (name === undefined) return schema !== undefined;
  return isObject(schema) && isObject(schema.properties) && declaresAt(schema.properties[name], rest);
}

/**
 * Flattens a value into its texts, each with its path. List indexes are part of a path only with
 * `hasIndexes`. JSON inside a string is flattened too.
 */
function leavesOf(value: unknown, path: string[], hasIndexes = false): Leaf[] {
  if (Array.isArray(value) && !hasIndexes) return value.flatMap((item) => leavesOf(item, path));
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key], hasIndexes));
  const text = String(value ?? "");
  const inside = /^\s*["[{]/.test(text) ? tryParseExactly(text) : undefined;
  return [
    ...(text.trim() ? [{ path, text, isNumber: typeof value === "number" }] : []),
    ...(inside && !isTooDeep(inside) ? leavesOf(inside, path, hasIndexes) : []),
  ];
}

const fold = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .toLowerCase();
// This runs for every key of every item, so skip the work for names that are already plain.
const foldName = (name: string): string => (/^[a-z\d]*$/.test(name) ? name : fold(name).replace(/[_-]/g, ""));

/** The text itself, each item if it is a list, and where each of those leads as a path. */
function readingsOf(text: string): string[] {
  // Split at a space only after an email address, so that a sentence stays whole.
  const items = new Set([
    text,
    ...text.split(/[,;\n]|\s(?<=@[^\s@]{1,253}\s)/).map((item) => item.trim().replace(/^["'`]|["'`]$/g, "")),
  ]);
  return [...new Set([...items].filter(Boolean).flatMap((item) => [item, resolved(item)]))];
}

function resolved(text: string): string {
  const decoded = text.replace(/%(2e|2f|5c)/gi, decodeURIComponent).replaceAll("\\", "/");
  if (/^https?:\/\//i.test(decoded) && URL.canParse(decoded)) return new URL(decoded).href;
  const isAbsolute = decoded.startsWith("/");
  const parts: string[] = [];
  for (const part of decoded.split("/").filter((name) => name !== "" && name !== ".")) {
    if (part === ".." && (isAbsolute || (parts.length > 0 && parts.at(-1) !== ".."))) parts.pop();
    else parts.push(part);
  }
  return (isAbsolute ? "/" : "") + parts.join("/");
}

const EITHER = [true, false];

/** Tests the text twice: as written, and ignoring case. */
function test(condition: Condition, text: string): boolean[] {
  const { is, not, gt, lt, abs } = condition;
  // A path that climbs out of its folder could lead anywhere.
  if (/^\.\.(\/|$)/.test(text)) return EITHER;
  const folded = fold(text);
  // A folder is neither inside itself nor outside.
  if (is?.some((pattern) => fold(pattern) === `${folded}/*`)) return EITHER;
  const number = Number(text);
  if ((gt !== undefined || lt !== undefined || abs) && Number.isNaN(number)) return EITHER;
  // Rounding may have brought it onto the bound from either side.
  const isOnBound = [gt, lt].includes(number) || [abs?.gt, abs?.lt].includes(Math.abs(number));
  if (isOnBound && hasTooManyDigits(text)) return EITHER;
  return [(same: string) => same, fold].map((read) => {
    const isAmong = (patterns: string[]): boolean =>
      patterns.some((pattern) => matchesGlob(read(pattern), read === fold ? folded : text));
    return isInRange(condition, number) && (!is || isAmong(is)) && !(not && isAmong(not));
  });
}
