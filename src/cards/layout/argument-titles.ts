// What a call's arguments are called, so that its card and its form agree.

import { isObject, type JsonObject } from "../../lib/json.ts";
import type { Words } from "../../words/phrase.ts";
import { CLIENT_COMMAND_REF } from "./command-line.ts";
import { itemSchema, shapeOf, variantOf } from "./shapes.ts";

export function isOwnTool(tool: string): boolean {
  return tool.startsWith("builtin:") || tool === CLIENT_COMMAND_REF;
}

/** Intray's own tools have their titles in the reader's language. */
export function ownTitles(words: Words): Record<string, string> {
  return { ...words.form.ownTitles, ...words.card.builtinArguments };
}

/** The titles of what `value` holds, as a schema in which none is hidden behind a `$ref` or a union. */
export function titlesIn(value: unknown, schema: unknown, root: JsonObject): JsonObject {
  const title = isObject(schema) ? schema.title : undefined;
  if (typeof value !== "object" || value === null) return { title };
  const shape = shapeOf(schema, root);
  if (!isObject(value)) {
    const each = Object.values(value)
      .slice(0, 12)
      .map((item, index) => titlesIn(item, itemSchema(shape, index), root).properties);
    return { title, items: { properties: Object.assign({}, ...each) } };
  }
  const properties = Object.entries(variantOf(shape, value, root)?.properties ?? {});
  const titled = properties.map(([name, property]) => [name, titlesIn(value[name], property, root)]);
  return { title, properties: Object.fromEntries(titled) };
}
