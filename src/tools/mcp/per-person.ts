// A server that each person reaches with their own account: what they have to give, and where it goes. Pure.
import { sha256 } from "../../lib/hash.ts";
import { canonicalJson } from "../../lib/json.ts";
import type { Launch, PerPerson, Program, Remote } from "./launch.ts";

/** Its `env` or `headers` still hold `${person.NAME}`, so only `withValues` makes it fit to start. */
export type PersonalLaunch = Launch & { perPerson: PerPerson };

export type Values = Readonly<Record<string, string>>;

export const LONGEST_VALUE = 8000;
const PLACEHOLDER = /\$\{person\.(\w+)\}/g;
/** Also what was meant as one, and is not. */
const ATTEMPT = /\$\{person\.[^}"]*\}?/g;

export function isPerPerson(launch: Launch | undefined): launch is PersonalLaunch {
  return launch?.perPerson !== undefined;
}

export function hasPersonValue(template: string): boolean {
  return namesIn([template]).length > 0;
}

/** Why a setting may not name a person's value as it does, if it may not. `key` is the entry's key that holds it. */
export function misplacedValue(key: string, text: string, isAllowed: boolean): string | undefined {
  const attempts = text.match(ATTEMPT) ?? [];
  const [first] = attempts;
  if (!first) return undefined;
  if (key !== "env" && key !== "headers")
    return `${key}: ${first} works only in env and headers. Anywhere else, other people could see the value.`;
  if (!isAllowed) return `${key}: ${first} needs "perPerson": true on this server.`;
  const malformed = attempts.find((attempt) => !hasPersonValue(attempt));
  return (
    malformed &&
    `${key}: Write ${malformed} as \${person.NAME}, with letters, digits and _ only. It can have no default, since nobody falls back on a shared value.`
  );
}

/** `destination` is the hash of the server's destination, and `home` the home's folder, which a restore may change. */
export function perPersonOf(way: Program | Remote, destination: string, home: string): PerPerson {
  const settings = settingsOf(way);
  const places = Object.keys(settings).filter((name) => hasPersonValue(settings[name] ?? ""));
  return {
    values: namesIn(Object.values(settings)),
    receiver: sha256(
      canonicalJson([
        destination,
        "url" in way ? "" : way.command.replaceAll(home, "~"),
        Object.fromEntries(places.map((name) => [name, namesIn([settings[name] ?? ""])])),
      ]),
    ),
  };
}

/** Why everyone would reach the server as the same account, if they would. */
export function whyNotPersonal(way: Program | Remote): string | undefined {
  if (Object.values(settingsOf(way)).some(hasPersonValue)) return undefined;
  if (!("url" in way))
    return `perPerson: Say in env what each person has to give, as in "TOKEN": "\${person.TOKEN}".`;
  return way.headers.authorization
    ? `perPerson: Everyone would share its Authorization header. Write "Bearer \${person.TOKEN}" there, or remove it so that people sign in by OAuth.`
    : undefined;
}

/** What is wrong with a value that a person gives, if anything is. */
export function faultInValue(launch: Launch, value: string): "empty" | "tooLong" | "character" | undefined {
  if (value.trim() === "") return "empty";
  if (value.length > LONGEST_VALUE) return "tooLong";
  return ("url" in launch ? /[^\t -~]/.test(value) : value.includes("\0")) ? "character" : undefined;
}

/** The launch for one person. Their values stay text, even one that looks like a variable. */
export function withValues(launch: PersonalLaunch, values: Values): Launch {
  const filled = Object.fromEntries(
    Object.entries(settingsOf(launch)).map(([name, template]) => [
      name,
      template.replace(PLACEHOLDER, (_, key: string) => values[key] ?? ""),
    ]),
  );
  return "url" in launch ? { ...launch, headers: filled } : { ...launch, env: filled };
}

function settingsOf(way: Program | Remote): Record<string, string> {
  return "url" in way ? way.headers : way.env;
}

function namesIn(templates: string[]): string[] {
  return [
    ...new Set(templates.flatMap((text) => [...text.matchAll(PLACEHOLDER)].map(([, name = ""]) => name))),
  ];
}
