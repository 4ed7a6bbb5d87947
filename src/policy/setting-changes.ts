// Says how a setting differs from what it was, field by field.

import { canonicalJson, isObject, type JsonObject } from "../lib/json.ts";

/** A value that was absent is null. */
export type FieldChange =
  | { from: unknown; to: unknown }
  | { added: unknown[]; removed: unknown[] }
  /** For a value that is withheld. */
  | "added"
  | "removed"
  | "changed";

/** Stands for a value that the log must not hold, so that only the fact of its change is told. */
export interface Withheld {
  withheld: string;
}

/** Only the fields that differ. */
export function changesBetween(before: JsonObject, after: JsonObject): Record<string, FieldChange> {
  const names = [...new Set([...Object.keys(after), ...Object.keys(before)])];
  return Object.fromEntries(
    names.flatMap((name) => {
      const [from = null, to = null] = [before[name], after[name]];
      return canonicalJson(from) === canonicalJson(to) ? [] : [[name, changeOf(from, to)]];
    }),
  );
}

function changeOf(from: unknown, to: unknown): FieldChange {
  if ([from, to].some((value) => isObject(value) && "withheld" in value))
    return from === null ? "added" : to === null ? "removed" : "changed";
  if (!Array.isArray(from) || !Array.isArray(to)) return { from, to };
  const [was, is] = [from.map(canonicalJson), to.map(canonicalJson)];
  const [inBefore, inAfter] = [new Set(was), new Set(is)];
  // The order of rules and of shifts matters, so a list that was rearranged is given whole.
  const isInSameOrder =
    was.filter((item) => inAfter.has(item)).join() === is.filter((item) => inBefore.has(item)).join();
  if (!isInSameOrder) return { from, to };
  return {
    added: to.filter((item) => !inBefore.has(canonicalJson(item))),
    removed: from.filter((item) => !inAfter.has(canonicalJson(item))),
  };
}

/** Such as `admin: false → true`, or `members: + "cat", − "bob"`. `say` words the change of a withheld value. */
export function describeFieldChange(
  name: string,
  change: FieldChange,
  say = (withheld: Extract<FieldChange, string>): string => withheld,
): string {
  if (typeof change === "string") return `${name}: ${say(change)}`;
  const json = (value: unknown): string => JSON.stringify(value);
  if ("added" in change) {
    const items = [
      ...change.added.map((item) => `+ ${json(item)}`),
      ...change.removed.map((item) => `− ${json(item)}`),
    ];
    return `${name}: ${items.join(", ")}`;
  }
  if (change.from === null) return `${name}: + ${json(change.to)}`;
  return change.to === null
    ? `${name}: − ${json(change.from)}`
    : `${name}: ${json(change.from)} → ${json(change.to)}`;
}
