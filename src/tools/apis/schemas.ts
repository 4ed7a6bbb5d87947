// A schema from any version of the specification, as plain JSON Schema that stands alone.
import { z } from "zod";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { compilePattern } from "../schema-patterns.ts";
import { entriesIn, follow, listIn } from "./document.ts";

/** For one operation. Past either, and where a schema holds itself, any value passes. */
const MAX = { parts: 1500, depth: 8 };
const LONGEST_DESCRIPTION = 300;

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
const FORMATS = ["date", "date-time", "email", "uuid", "ipv4", "ipv6", "binary"] as const;

const loosely = <Type extends z.ZodType>(type: Type) => type.optional().catch(undefined);
const amount = loosely(z.number());

/** Real specs have mistakes. A keyword that is malformed is left out, so that the rest can still be checked. */
const keywords = z.object({
  description: loosely(z.string().transform((text) => clip(oneLine(text), LONGEST_DESCRIPTION))),
  enum: loosely(z.array(z.unknown()).min(1)),
  const: z.unknown().optional(),
  default: z.unknown().optional(),
  format: loosely(z.enum(FORMATS)),
  pattern: loosely(z.string().refine(isPattern)),
  minimum: amount,
  maximum: amount,
  exclusiveMinimum: amount,
  exclusiveMaximum: amount,
  minLength: amount,
  maxLength: amount,
  minItems: amount,
  maxItems: amount,
  uniqueItems: loosely(z.boolean()),
});

function isPattern(pattern: string): boolean {
  try {
    return compilePattern(pattern) instanceof RegExp;
  } catch {
    return false;
  }
}

export class SchemaReader {
  #partsLeft = MAX.parts;

  constructor(private readonly document: JsonObject) {}

  /** An object that lists its properties, and does not say that it takes others, takes none. */
  read(written: unknown, above: unknown[] = [], isClosed = true): JsonObject {
    const ref = isObject(written) ? written.$ref : undefined;
    if (above.length >= MAX.depth || (ref && above.includes(ref)) || this.#partsLeft-- <= 0) return {};
    const inside = [...above, ref];
    const schema = this.#merged(written, 0);
    const choices = [...listIn(schema.oneOf), ...listIn(schema.anyOf)];
    const fields = entriesIn(schema.properties).filter(
      ([, field]) => follow(this.document, field).readOnly !== true,
    );
    const isReadOnly = (name: unknown): boolean =>
      follow(this.document, Object(schema.properties)[String(name)]).readOnly === true;
    const required = [...new Set(listIn(schema.required))].filter(
      (name) => typeof name === "string" && !isReadOnly(name),
    );
    const { additionalProperties: others } = schema;
    const branches = choices.map((choice) => this.read(choice, inside, false));
    // Closed once, over its own fields and those of all its choices, since a value may draw on several.
    const listed = [
      ...branches.flatMap(({ properties }) => entriesIn(properties).map(([name]) => [name, {}])),
      ...fields.map(([name, field]) => [name, this.read(field, inside)]),
    ];
    const properties = Object.fromEntries(listed);
    const takesAnyField = (branch: JsonObject): boolean =>
      !!branch.additionalProperties ||
      !!branch.anyOf ||
      (!branch.properties && !branch.required && [undefined, "object"].includes(branch.type as string));
    const isComplete =
      isClosed &&
      listed.length > 0 &&
      !schema.patternProperties &&
      !branches.some(takesAnyField) &&
      [...required, ...branches.flatMap((branch) => listIn(branch.required))].every((name) =>
        Object.hasOwn(properties, String(name)),
      );

    return withoutUndefined({
      ...scalarsOf(schema),
      properties: listed.length > 0 ? properties : undefined,
      required: required.length > 0 ? required : undefined,
      additionalProperties: isObject(others)
        ? this.read(others, inside)
        : others === true || (isComplete ? false : undefined),
      items: schema.type === "array" || isObject(schema.items) ? this.read(schema.items, inside) : undefined,
      // Specs often let the choices of a oneOf overlap, and then no value would fit exactly one.
      anyOf: choices.length > 0 ? [...branches, ...(schema.nullable ? [{ type: "null" }] : [])] : undefined,
    });
  }

  /** With the parts of its `allOf` folded in, so that its properties can be listed. */
  #merged(written: unknown, depth: number): JsonObject {
    const { allOf, ...own } = follow(this.document, written);
    if (!Array.isArray(allOf) || depth > MAX.depth || this.#partsLeft-- <= 0) return own;
    const parts = [...allOf.map((part) => this.#merged(part, depth + 1)), own];
    const fields = new Map<string, unknown>();
    for (const [name, field] of parts.flatMap(({ properties }) => entriesIn(properties)))
      fields.set(name, fields.has(name) ? { allOf: [fields.get(name), field] } : field);
    return {
      ...Object.assign({}, ...parts),
      properties: Object.fromEntries(fields),
      required: parts.flatMap(({ required }) => listIn(required)),
    };
  }
}

function scalarsOf(schema: JsonObject): JsonObject {
  const known = keywords.parse(schema);
  const isNullable = schema.nullable === true || schema["x-nullable"] === true;
  const written = [schema.type === "file" ? "string" : schema.type]
    .flat()
    .filter((type) => TYPES.includes(String(type)));
  const types = written.length > 0 && isNullable ? [...new Set([...written, "null"])] : written;
  // YAML reads `enum: [1, 2]` as numbers, whatever the type says.
  const choices = known.enum?.map((choice) =>
    schema.type === "string" && choice !== null ? String(choice) : choice,
  );
  return {
    type: types.length > 1 ? types : types[0],
    ...known,
    ...(choices && { enum: [...new Set(isNullable ? [...choices, null] : choices)] }),
    ...(schema.type === "file" && { format: "binary" }),
    // Before 3.1 these were switches.
    ...(schema.exclusiveMinimum === true && { minimum: undefined, exclusiveMinimum: known.minimum }),
    ...(schema.exclusiveMaximum === true && { maximum: undefined, exclusiveMaximum: known.maximum }),
  };
}

function withoutUndefined(schema: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined));
}
