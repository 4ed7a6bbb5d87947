// Chooses the inputs for a whole call: as many as help, and no more than a form can have.

import type { JsonObject } from "../../lib/json.ts";
import { withAgentTitles } from "../layout/agent-tools.ts";
import { isOwnTool } from "../layout/argument-titles.ts";
import { shapeOf } from "../layout/shapes.ts";
import { jsonEditor } from "./argument-fields.ts";
import { type Context, DETAILS, type Group, type Place, single } from "./inputs.ts";
import { fieldsNeeded } from "./long-values.ts";
import { groupFor, MAX_FIELDS, objectGroup } from "./nested-fields.ts";
import { forReader, ownGroup } from "./own-tools.ts";

export interface Setting extends Pick<Context, "words" | "secrets"> {
  maxInputLength: number;
}

export interface CallGroup extends Group {
  /** There was no room for some of what the call leaves out. */
  isPartial?: boolean;
}

export function callGroup(tool: string, args: JsonObject, schema: JsonObject, setting: Setting): CallGroup {
  const { words, secrets, maxInputLength } = setting;
  const root = isOwnTool(tool) ? forReader(tool, schema, words) : withAgentTitles(tool, schema, args, words);
  const context: Context = { root, detail: "all", words, secrets };
  const shape = shapeOf({ ...root, type: "object", description: undefined }, root);
  const call: Place = { name: "", label: "", shape, value: args, isRequired: true, absentDepth: 0 };
  const size = ({ inputs }: Group): number =>
    inputs.reduce((sum, { editor }) => sum + fieldsNeeded(String(editor.control.value), maxInputLength), 0);

  let isPartial = false;
  const fit = (members: Place[]): Group[] => {
    const given = members.filter(({ value }) => value !== undefined).length;
    const entries = members.map((member) => ({ member, level: 0, group: groupFor(member, context) }));
    const coarsen = (entry: (typeof entries)[number]): void => {
      entry.group = groupFor(entry.member, { ...context, detail: DETAILS[++entry.level] ?? "json" });
      isPartial ||= entry.member.value === undefined;
    };
    // An argument that could not fit even alone gives way first, so that it costs the others nothing.
    for (const entry of entries)
      while (
        entry.level < DETAILS.length - 1 &&
        entry.group.inputs.length > Math.max(1, MAX_FIELDS - given + 1)
      )
        coarsen(entry);
    let total = entries.reduce((sum, { group }) => sum + size(group), 0);
    for (let level = 0; level < DETAILS.length - 1; level++) {
      const largestFirst = entries.toReversed().sort((a, b) => size(b.group) - size(a.group));
      for (const entry of largestFirst.filter((one) => one.level === level)) {
        if (total <= MAX_FIELDS) break;
        total -= size(entry.group);
        coarsen(entry);
        total += size(entry.group);
      }
    }
    return entries.map(({ group }) => group);
  };

  const own = ownGroup(tool, call, context);
  const group = own ?? objectGroup(call, context, fit);
  if (group.inputs.length <= MAX_FIELDS) return { ...group, isPartial };
  return single({ ...call, label: words.form.arguments }, jsonEditor(args, words), context);
}
