// Changes the operator's own files, leaving the rest of each as they wrote it.

import { parse } from "dotenv";
import { CHAT_PLATFORMS, type ChatPlatform } from "../lib/platforms.ts";
import type { Locale } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { Person } from "./config.ts";
import { withMember } from "./edit-groups.ts";
import { endLine, mapAt, withSection } from "./edit-yaml.ts";
import type { Home } from "./home.ts";
import { loadConfig } from "./load.ts";
import { replaceFiles } from "./replace-files.ts";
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
  replaceFiles([{ path: home.env, text, mode: 0o600 }]);
}

export function withVariable(text: string, name: string, value: string): string {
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
  const withPerson = withSection(text, "people", (document, root) => {
    const listed = mapAt(document, root, "people");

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
  });
  const edited = groups.reduce((all, group) => withMember(all, group, id), withPerson);
  const othersIn = (list: Person[]): string => list.flatMap((one) => (one.id === id ? [] : one.id)).join();
  if (othersIn(loadConfig(home, env, edited).disabled) !== othersIn(disabled))
    throw new Refusal(
      "invalid",
      `Others in intray.yaml take their settings from ${id} by a YAML alias, and would change too. Edit it by hand.`,
    );
  replaceFiles([{ path: home.config, text: edited }]);
}
