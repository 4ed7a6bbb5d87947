// Describes a tool to a model. One schema that a provider rejects fails the whole request, so each schema is
// loosened to what every provider accepts. Calls are still checked against the tool's original schema.
import type { AIMessage } from "@langchain/core/messages";
import { oncePer } from "../../lib/collections.ts";
import { sha256 } from "../../lib/hash.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { nameForModel } from "../../tools/model-names.ts";
import type { Tool } from "../../tools/tool.ts";

export interface ModelTool {
  type: "function";
  function: { name: string; description: string; parameters: JsonObject };
}

/** All requests share the result. */
export const asFunction = oncePer(({ ref, description, schema }: Tool): ModelTool => {
  const name = nameForModel(ref);
  const { $schema, properties, required, ...rest } = flattened(schema);
  const parameters = {
    ...rest,
    properties: Object.fromEntries(entriesOf(properties).map(([key, value]) => [argumentName(key), value])),
    ...(required.length > 0 && { required: required.map(argumentName) }),
  };
  return {
    type: "function",
    // Bedrock refuses an empty description.
    function: { name, description: description || name, parameters: withPlainLists(parameters) },
  };
});

/**
 * Undoes `argumentName` in the answer's calls, so that each tool gets the argument names that it declared.
 */
export function restoreArgumentNames({ tool_calls: calls = [] }: AIMessage, tools: Tool[]): void {
  for (const call of calls) {
    const tool = tools.find((each) => asFunction(each).function.name === call.name);
    if (!tool || !isObject(call.args)) continue;
    const own = new Map(
      Object.keys(flattened(tool.schema).properties).map((key) => [argumentName(key), key]),
    );
    call.args = Object.fromEntries(entriesOf(call.args).map(([key, value]) => [own.get(key) ?? key, value]));
  }
}

/** A safe name for an argument. Anthropic rejects names such as `$filter` or `ids[]`. */
function argumentName(key: string): string {
  if (/^[\w.-]{1,64}$/.test(key)) return key;
  return `${key.replace(/[^\w.-]/g, "_").slice(0, 57)}_${sha256(key).slice(0, 6)}`;
}

type Flat = JsonObject & { properties: JsonObject; required: string[] };

/**
 * Merges a top-level `allOf`, `anyOf` or `oneOf` into one object. OpenAI refuses such a schema, and LangChain
 * silently hides the tool from Claude.
 */
function flattened({ allOf, anyOf, oneOf, not, enum: _, ...schema }: JsonObject): Flat {
  const parts = listOf(allOf);
  const choices = [...listOf(anyOf), ...listOf(oneOf)];
  const branches = (list: unknown[]): Flat[] => list.filter(isObject).map(flattened);
  const fields = new Map<string, unknown[]>();
  for (const { properties } of branches([...parts, ...choices]))
    for (const [key, field] of entriesOf(properties)) fields.set(key, [...(fields.get(key) ?? []), field]);
  const merged = [...fields].map(([key, all]) => [key, all.length > 1 ? { anyOf: all } : all[0]]);
  const required = [schema, ...branches(parts)].flatMap((each) => listOf(each.required).map(String));
  return {
    ...schema,
    properties: Object.fromEntries([...merged, ...entriesOf(schema.properties)]),
    required: [...new Set(required)],
  };
}

const HOLDS_SCHEMAS = ["items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf"];
const NAMES_SCHEMAS = ["properties", "patternProperties", "$defs", "definitions"];

/** OpenAI refuses a list with no `items`, and neither it nor Anthropic reads draft-07's tuple. */
function withPlainLists(schema: JsonObject): JsonObject {
  const within = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(within) : isObject(value) ? withPlainLists(value) : value;
  const plain = Object.fromEntries(
    entriesOf(schema).map(([key, value]) => {
      if (NAMES_SCHEMAS.includes(key))
        return [key, Object.fromEntries(entriesOf(value).map(([name, each]) => [name, within(each)]))];
      return [key, HOLDS_SCHEMAS.includes(key) ? within(value) : value];
    }),
  );
  if (Array.isArray(plain.items)) return { ...plain, prefixItems: plain.items, items: {} };
  return [plain.type].flat().includes("array") && !isObject(plain.items) ? { ...plain, items: {} } : plain;
}

function entriesOf(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
