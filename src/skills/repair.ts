// Makes YAML of frontmatter that was written as prose. A setting is never rewritten, and every line keeps its number.
import { FileError } from "../config/problems.ts";
import { YamlFile } from "../config/yaml-file.ts";
import { isObject, type JsonObject } from "../lib/json.ts";
import { INERT_KEYS, SETTINGS } from "./frontmatter.ts";
import { type Entry, entriesOf, LABEL, split } from "./header.ts";
import { mayBeSetting } from "./mistakes.ts";

const MAX_ENTRIES = 500;

/** Lines that may be a setting gone astray. They are left for YAML to refuse. */
const DOUBTFUL = [
  new RegExp(`^\\W*(${SETTINGS.join("|")})\\W*(\\W[^\\n]*(mcp|builtin):|[:=：]|true|$)`),
  /^\W*(mcp|builtin):/,
  /^\W*(risk|floor|allowedDecisions)\W*:\W*(low|medium|high|approve|edit|reject|respond|$)/,
  /inter+upt.?on\W*([:=：]|$)|pizza.?bot.(tool|int)|:\s+&\w/i,
];

export function repair(header: string): { text: string; passedOver: number[] } {
  const entries = entriesOf(header);
  if (entries.length > MAX_ENTRIES || /^\s*\{/.test(header)) return { text: header, passedOver: [] };
  const isSound = read(header) !== undefined;
  const passedOver: number[] = [];
  const lines = entries.flatMap((entry) => {
    const isRepeated = entries.some(({ key, line }) => key && key === entry.key && line > entry.line);
    const asLabel = isLabel(entry) && !isRepeated;
    const line = asLabel ? mendLabel(entry) : isSound ? undefined : setAside(entry, isRepeated);
    if (line === undefined || looksLikeSetting(entry)) return entry.lines;
    // An unknown key has a warning of its own.
    if (!asLabel && (!line || INERT_KEYS.includes(entry.key ?? ""))) passedOver.push(entry.line);
    return [line, ...entry.lines.slice(1).fill("")];
  });
  return { text: lines.join("\n"), passedOver };
}

function isLabel({ lines }: Entry): boolean {
  return LABEL.test(lines[0] ?? "");
}

function looksLikeSetting(entry: Entry): boolean {
  const { key, lines } = entry;
  if (key && mayBeSetting(key)) return true;
  if (key === "allowed-tools" && lines.some((line) => line.includes("mcp__"))) return true;
  const namesTools = (line: string): boolean => !isLabel(entry) && /\b(mcp|builtin):\S/.test(line);
  return lines.some(
    (line) =>
      !/^\s*#/.test(line) &&
      (namesTools(line) || DOUBTFUL.some((pattern) => pattern.test(line.slice(0, 2000)))),
  );
}

/** Another program's key keeps its name, which is still judged, and its value becomes text. */
function setAside({ key, lines }: Entry, isRepeated: boolean): string | undefined {
  if (isRepeated) return "";
  if (!key) return lines.every((line) => /^\s*(#|$)/.test(line)) ? undefined : "";
  const text = lines.join("\n");
  return read(text) ? undefined : `${key}: ${JSON.stringify(text.replace(/^.*?:(\s|$)/, "").trim())}`;
}

/** Undefined where YAML already reads it as its author meant. */
function mendLabel({ key = "", lines }: Entry): string | undefined {
  const written = lines
    .filter((line) => !line.startsWith("#"))
    .map((line, index) => (index === 0 ? line.replace(LABEL, "") : line).trim())
    .filter((line) => line && !/^#(\s|$)/.test(line));
  const value = read(lines.join("\n"))?.[key];
  const isPlain = !/^["'|>]/.test(written[0] ?? "");
  // In a description " #" starts an issue's number or a channel far more often than a comment.
  const isCut =
    isPlain && key.toLowerCase() === "description" && written.some((line) => /(^|\s)#/.test(line));
  if (!isCut && (value === null || typeof value === "string")) return undefined;
  const prose = written.join(written[0]?.startsWith("|") ? "\n" : " ").replace(/^[|>][+-]?\s/, "");
  return `${key}: ${JSON.stringify(unquoted(prose))}`;
}

const QUOTES = ['""', "''", "``", "“”", "‘’", "””", "„“"];

function unquoted(prose: string): string {
  const [open = "", close = ""] = QUOTES.find((pair) => pair === `${prose[0]}${prose.at(-1)}`) ?? "";
  if (!open) return prose;
  const inner = prose.slice(1, -1);
  const [first = "", ...rest] = inner.split(close);
  // As in: "this" or "that"
  const closesEarly =
    open === close
      ? rest.length % 2 === 0 && /\S$/.test(first) && /^[\s,]/.test(rest[0] ?? "")
      : inner.includes(open) && !first.includes(open);
  return closesEarly ? prose : inner;
}

/** Undefined unless it is valid YAML with keys. */
function read(text: string): JsonObject | undefined {
  try {
    const value = new YamlFile("", text).value();
    return isObject(value) ? value : undefined;
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}

export interface Labels {
  name: string;
  description: string;
}

export function labelsIn(fields: JsonObject): Labels {
  const label = (key: string): string => {
    const value = fields[key] ?? Object.entries(fields).find(([other]) => other.toLowerCase() === key)?.[1];
    return typeof value === "object" ? "" : String(value ?? "").trim();
  };
  return { name: label("name"), description: label("description") };
}

/** What a file that cannot be used still says about itself. */
export function salvageLabels(text: string): Labels {
  const { header } = split("", text);
  const labels = entriesOf(header).filter(isLabel).slice(0, MAX_ENTRIES);
  const values = labels.map((entry) => {
    const end = entry.lines.findIndex(
      (line, index) => index > 0 && looksLikeSetting({ ...entry, lines: [line] }),
    );
    const lines = end < 0 ? entry.lines : entry.lines.slice(0, end);
    return read(mendLabel({ ...entry, lines }) ?? lines.join("\n"));
  });
  return labelsIn(Object.assign({}, read(header), ...values));
}

/** Whom a file that cannot be used is meant for, if that much can be read. */
export function salvageUsers(text: string): string[] | undefined {
  const entry = entriesOf(split("", text).header).findLast(({ key }) => key === "users");
  const users = entry && read(entry.lines.join("\n"))?.users;
  return users ? [users].flat().map(String) : undefined;
}
