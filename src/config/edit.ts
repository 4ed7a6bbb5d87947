// Changes the operator's own files, leaving the rest of each as they wrote it.

import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { parse } from "dotenv";
import { type Document, isAlias, isMap, isNode, isScalar, parseDocument, YAMLMap } from "yaml";
import { messageOf } from "../lib/errors.ts";
import { CHAT_PLATFORMS, type ChatPlatform } from "../lib/platforms.ts";
import type { Locale } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { Person } from "./config.ts";
import { withMember } from "./edit-groups.ts";
import type { Home } from "./home.ts";
import { loadConfig } from "./load.ts";
import { readTextFile } from "./text-file.ts";
import type { Env } from "./variables.ts";

export interface PersonEntry extends Partial<Record<ChatPlatform, string>> {
  locale?: Locale;
  timezone?: string;
  admin?: boolean;
  disabled?: boolean;
  /** Those to add them to. */
  groups?: string[];
}

/** A quoted value is matched whole, so that a line inside it is never taken for a variable. */
const ASSIGNMENT =
  /^([ \t]*(?:export[ \t]+)?)([\w.-]+)[ \t]*=(?:[ \t]*(?:'[^']*'|"(?:\\"|[^"])*"|`[^`]*`|[^#\n]*[^#\s]))?/gm;

/** Sets each variable on its own line of `.env`, live or commented out, or else at the end. */
export function setVariables(home: Home, values: Record<string, string>): void {
  let text = readTextFile(home.env) ?? "";
  for (const [name, value] of Object.entries(values)) text = withVariable(text, name, value);
  replaceFile(home.env, text, 0o600);
}

function withVariable(text: string, name: string, value: string): string {
  const line = assignment(name, value);
  if (Object.hasOwn(parse(text), name)) {
    const replaced = text.replace(ASSIGNMENT, (old, start, found) => (found === name ? start + line : old));
    if (parse(replaced)[name] === value) return replaced;
  }
  const lines = text.split("\n");
  const index = lines.findIndex((old) => old.match(/^\s*#\s*(?:export\s+)?([\w.-]+)\s*=/)?.[1] === name);
  const uncommented = index < 0 ? "" : lines.with(index, line).join("\n");
  return parse(uncommented)[name] === value ? uncommented : `${endLine(text)}${line}\n`;
}

/** dotenv has no escapes, so the quotes are whichever kind gives the value back. */
function assignment(name: string, value: string): string {
  const quotes = /^[\w.:/@+=-]*$/.test(value) ? [""] : ["'", '"', "`"].filter((one) => !value.includes(one));
  const line = quotes.map((one) => `${name}=${one}${value}${one}`).find((one) => parse(one)[name] === value);
  if (!line) throw new Refusal("invalid", `The value of ${name} has characters that .env cannot hold.`);
  return line;
}

/** Adds or amends `people.<id>`. A chat ID replaces the one they had. Throws Refusal, having changed nothing. */
export function setPerson(home: Home, env: Env, id: string, { groups = [], ...entry }: PersonEntry): void {
  const text = readTextFile(home.config) ?? "";
  const { people, disabled } = loadConfig(home, env, text);
  const [before, section, after] = aroundPeople(text);
  // Numbers are read as text, so that 007 is printed again as it was typed.
  const document: Document = parseDocument(section, {
    merge: true,
    schema: "failsafe",
    customTags: ["bool", "null"],
  });
  const listed = mapAt(document, rootOf(document), "people");

  // A lone person, or `me` in an empty list, is an admin without a word, until somebody joins them.
  const [lone] = people;
  const replacesMe = listed.items.length === 0 && entry.admin;
  if (lone && people.length === 1 && lone.id !== id && !replacesMe)
    mapAt(document, listed, lone.id, true).set("admin", true);

  const person = mapAt(document, listed, id, true);
  if (CHAT_PLATFORMS.some((platform) => entry[platform]))
    for (const platform of CHAT_PLATFORMS) if (!entry[platform]) person.delete(platform);
  for (const [key, value] of Object.entries(entry)) if (value !== undefined) person.set(key, value);

  // Unless it overrides what the entry takes from another, `disabled: false` says nothing.
  if (entry.disabled === false && !String(person).includes("<<")) person.delete("disabled");

  const indent = section.match(/^( +)[^\s#]/m)?.[1]?.length ?? 2;
  const printed = document.toString({ indent, lineWidth: 0, verifyAliasOrder: false });
  const edited = groups.reduce((all, group) => withMember(all, group, id), before + printed + after);
  const othersIn = (list: Person[]): string => list.flatMap((one) => (one.id === id ? [] : one.id)).join();
  if (othersIn(loadConfig(home, env, edited).disabled) !== othersIn(disabled))
    throw new Refusal(
      "invalid",
      `Others in intray.yaml take their settings from ${id} by a YAML alias, and would change too. Edit it by hand.`,
    );
  replaceFile(home.config, edited);
}

/** Printing a document evens out its spacing, so only the lines of `people` go through that, where possible. */
function aroundPeople(text: string): [before: string, section: string, after: string] {
  const { contents, directives } = parseDocument(text);
  const startsLine = (offset = 0): boolean => offset === 0 || text[offset - 1] === "\n";
  const isPlain = !contents || (isMap(contents) && !contents.flow && startsLine(contents.range[0]));
  if (!isPlain || directives.docEnd) return ["", text, ""];

  const keys = isMap(contents) ? contents.items.map(({ key }) => key) : [];
  const index = keys.findIndex((key) => isScalar(key) && key.value === "people");
  const start = keys[index]?.range[0];
  if (start === undefined) return [text.trim() ? endLine(text).replace(/(?<!\n)\n$/, "\n\n") : "", "", ""];
  const lines = text.slice(start, keys[index + 1]?.range[0]).split(/(?<=\n)/);
  const section = lines.slice(0, lines.findLastIndex((line) => !/^\s*(#|$)/.test(line)) + 1).join("");
  return [text.slice(0, start), section, text.slice(start + section.length)];
}

function rootOf(document: Document): YAMLMap {
  if (isMap(document.contents)) return document.contents;
  const root = mapInPlaceOf(document.contents, false);
  document.contents = root;
  return root;
}

/** The map under `key`, made if there is none. */
function mapAt(document: Document, parent: YAMLMap, key: string, flow = false): YAMLMap {
  const pair = parent.items.find((item) => String(isScalar(item.key) ? item.key.value : item.key) === key);
  if (isMap(pair?.value)) return pair.value;
  const map = mapInPlaceOf(pair?.value, flow);
  if (isAlias(pair?.value)) map.add(document.createPair("<<", pair.value));
  if (pair) pair.value = map;
  else parent.add(document.createPair(key, map));
  return map;
}

function mapInPlaceOf(old: unknown, flow: boolean): YAMLMap {
  const map = new YAMLMap();
  map.flow = flow;
  if (isNode(old) && !isAlias(old))
    map.commentBefore = [old.commentBefore, old.comment].filter(Boolean).join("\n") || undefined;
  return map;
}

function endLine(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

/** In one step, so that neither a crash nor a running service ever meets half a file. */
function replaceFile(path: string, text: string, mode?: number): void {
  let draft: string | undefined;
  try {
    const target = followLinks(path);
    const old = fs.statSync(target, { throwIfNoEntry: false });
    // A rename would go through even where the file is marked read-only.
    if (old) fs.accessSync(target, fs.constants.W_OK);
    const hadCrlf = old && fs.readFileSync(target).includes("\r\n");
    const name = `${target}.${randomBytes(4).toString("hex")}.tmp`;
    fs.writeFileSync(name, "", { mode: 0o600, flag: "wx" });
    draft = name;
    fs.writeFileSync(draft, hadCrlf ? text.replaceAll("\n", "\r\n") : text, { flush: true });
    fs.chmodSync(draft, mode ?? old?.mode ?? 0o600);
    // Under sudo, the file must stay readable by the service's own user.
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
    fs.renameSync(draft, target);
  } catch (error) {
    if (draft) fs.rmSync(draft, { force: true });
    throw new Refusal("unavailable", `Cannot write ${path}: ${messageOf(error)}.`);
  }
}

function followLinks(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  const isDangling = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isDangling ? resolve(dirname(path), fs.readlinkSync(path)) : path;
}
