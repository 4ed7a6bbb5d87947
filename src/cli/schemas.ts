// JSON Schemas for editors. They say less than `intray check`, and accept whatever it accepts in Intray's own spelling.
import { z } from "zod";
import { orInShort, type ShortForm } from "../config/fields.ts";
import { configFile } from "../config/schema.ts";
import { openApiDocument } from "../http/openapi.ts";
import { isObject, type JsonObject } from "../lib/json.ts";
import { frontmatter } from "../skills/frontmatter.ts";
import { printData } from "./output.ts";

/** What is read before the frontmatter proper is parsed. */
const skillFile = frontmatter.extend({
  name: z.string().optional(),
  description: z.string().optional().describe("What it does, for the people who pick it."),
  tools: orInShort(["string"], (tools) => tools, frontmatter.shape.tools).optional(),
});

export const SCHEMAS = {
  config: (): JsonObject => ({
    title: "intray.yaml",
    ...withEmptySections(rewrite(toJsonSchema(configFile), orVariable)),
    definitions: { variable: { type: "string", pattern: "\\$\\{" } },
  }),
  skill: (): JsonObject => ({ title: "The frontmatter of a SKILL.md", ...toJsonSchema(skillFile) }),
  openapi: openApiDocument,
};

export function printSchema(name: keyof typeof SCHEMAS): void {
  printData(SCHEMAS[name](), { json: true }, String);
}

/** Draft 7 is the one that editors know best. */
function toJsonSchema(shape: z.ZodType): JsonObject {
  return rewrite(z.toJSONSchema(shape, { io: "input", target: "draft-7" }), withShortForm);
}

/** Applies `change` to each schema of a value, the innermost first. */
function rewrite(schema: JsonObject, change: (schema: JsonObject) => JsonObject): JsonObject {
  const inner = (value: unknown): unknown => (isObject(value) ? rewrite(value, change) : value);
  const { properties, anyOf, items, additionalProperties } = schema;
  return change({
    ...schema,
    ...(isObject(properties) && { properties: mapValues(properties, inner) }),
    ...(Array.isArray(anyOf) && { anyOf: anyOf.map(inner) }),
    ...(isObject(items) && { items: inner(items) }),
    ...(isObject(additionalProperties) && { additionalProperties: inner(additionalProperties) }),
  });
}

function withShortForm({ short, ...full }: JsonObject): JsonObject {
  if (!short) return full;
  return { anyOf: [full, ...(short as ShortForm).map((type) => (type === "item" ? full.items : { type }))] };
}

/** `${VAR}` may stand for any single value. */
function orVariable(schema: JsonObject): JsonObject {
  const isNarrow =
    schema.pattern || schema.format || schema.enum || /^(integer|number|boolean)$/.test(String(schema.type));
  return isNarrow ? { anyOf: [schema, { $ref: "#/definitions/variable" }] } : schema;
}

/** A heading whose entries are all commented out. */
function withEmptySections(schema: JsonObject): JsonObject {
  const orEmpty = (section: unknown): unknown =>
    isObject(section) && /^(object|array)$/.test(String(section.type))
      ? { ...section, type: [section.type, "null"] }
      : section;
  return { ...schema, properties: mapValues(schema.properties as JsonObject, orEmpty) };
}

function mapValues(object: JsonObject, change: (value: unknown) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}
