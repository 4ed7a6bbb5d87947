// Adds a member to a group in the text of intray.yaml. Only their name is inserted, so the rest stays as it was typed.

import { isMap, isScalar, isSeq, parseDocument, stringify } from "yaml";
import { Refusal } from "../words/refusal.ts";

/** Throws Refusal if the group's list is not its own, since whatever shares the list would get the member too. */
export function withMember(text: string, group: string, id: string): string {
  const document = parseDocument(text, { schema: "failsafe" });
  const groups = document.get("groups", true);
  const list = isMap(groups) && !groups.anchor ? groups.get(group, true) : undefined;
  const last: unknown = isSeq(list) ? list.items.at(-1) : list;
  const range = isScalar(last) && !list?.anchor ? last.range : undefined;
  if (!range)
    throw new Refusal(
      "invalid",
      `groups.${group} in intray.yaml uses a YAML anchor or alias, so Intray will not change it. Add ${id} to it by hand.`,
    );

  const [start, end] = range;
  const name = stringify(id).trim();
  const insert = (at: number, added: string): string => text.slice(0, at) + added + text.slice(at);
  if (!isSeq(list)) return `${text.slice(0, start)}[${text.slice(start, end)}, ${name}]${text.slice(end)}`;
  if (list.flow) return insert(end, `, ${name}`);
  const [indent] = text.slice(text.lastIndexOf("\n", list.range?.[0]) + 1).match(/^ */) ?? [];
  return insert(`${text}\n`.indexOf("\n", end), `\n${indent}- ${name}`);
}
