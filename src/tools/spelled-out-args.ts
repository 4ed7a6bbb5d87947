// The arguments that a skill spells out for a step, a watch or a preview. Neither YAML nor a template says whether
// 12.50 or 1001 is a number or text, so the tool's schema does. A value that would lose a digit is left not to fit.
import type { JsonObject } from "../lib/json.ts";
import { exactNumber } from "../lib/numerals.ts";
import { renderArgs, type Scope } from "../lib/templates.ts";
import { rereadMisfits } from "./arguments.ts";
import type { Tool } from "./tool.ts";

export function spellOutArgs({ schema }: Tool, written: JsonObject, scope: Scope): JsonObject {
  // Before rendering, since only the skill's own numbers are known to print as they were typed. An event's 2.0 is 2.
  const templates = rereadMisfits(schema, written, (value) =>
    typeof value === "number" ? String(value) : undefined,
  );
  return rereadMisfits(schema, renderArgs(templates, scope), (value) =>
    typeof value === "string" ? exactNumber(value) : undefined,
  );
}
