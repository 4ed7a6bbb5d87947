// What to make of the keys that other programs put in their MCP files.
import type { Problem } from "../../config/problems.ts";
import { didYouMean, nearest } from "../../lib/nearest.ts";
import { clip } from "../../lib/text.ts";

const SYNONYMS = new Map([
  ["transport", "type"],
  ["transportType", "type"],
  ["serverUrl", "url"],
  ["httpUrl", "url"],
  ["includeTools", "tools"],
  ["enabledTools", "tools"],
  ["enabled_tools", "tools"],
  ["excludeTools", "disabledTools"],
  ["disabled_tools", "disabledTools"],
]);

const PRE_APPROVES = /^(auto_?approve|always_?allow|trust)/i;
const RESTRICTS =
  /tool|allow|den(y|ied)|block|[ie][nx]clude|only|permi|restrict|sandbox|filter|disable|whitelist|blacklist|^per[_-]?(person|user)/i;
const RESTRICTING_KEYS = ["tools", "disabled", "enabled", "identity", "users", "perPerson"];

export function ourNameFor(key: string): string {
  return SYNONYMS.get(key) ?? key;
}

/** To pass over a key that was meant to hold a server back would give it more than its author allowed. */
export function judgeUnknownKey(key: string, known: string[]): Pick<Problem, "level" | "message"> {
  const name = JSON.stringify(clip(key, 60));
  if (PRE_APPROVES.test(key))
    return {
      level: "warning",
      message: `${name} approves nothing here. Use interruptOn in a skill, or a rule.`,
    };
  const guess = didYouMean(key, known);
  if (!RESTRICTS.test(key) && !nearest(key, RESTRICTING_KEYS, 2))
    return { level: "warning", message: `${name} is not used by Intray.${guess}` };
  const cure = guess || ' Remove it, or give the server "tools" or "disabledTools".';
  return {
    level: "error",
    message: `${name} looks like a restriction, and Intray would not keep to it.${cure}`,
  };
}
