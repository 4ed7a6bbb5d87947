// What an operation takes, in one shape for Swagger 2 and OpenAPI 3.
import { z } from "zod";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { entriesIn, follow, listIn } from "./document.ts";
import type { SchemaReader } from "./schemas.ts";

export interface Parameter {
  name: string;
  place: "path" | "query" | "header" | "cookie";
  required: boolean;
  /** One of OpenAPI 3's, or `json`. */
  style: string;
  explode: boolean;
  schema: JsonObject;
}

export interface Body {
  type: string;
  required: boolean;
  /** Of a form's fields, where they are not the usual. */
  styles: Record<string, Pick<Parameter, "style" | "explode">>;
  schema: JsonObject;
}

const written = z.looseObject({
  name: z.string(),
  in: z.enum(["path", "query", "header", "cookie", "body", "formData"]),
  required: z.boolean().catch(false),
  style: z.string().optional().catch(undefined),
  explode: z.boolean().optional().catch(undefined),
});

type Written = z.infer<typeof written>;

const STYLES_OF_SWAGGER: Record<string, string> = {
  ssv: "spaceDelimited",
  tsv: "tabDelimited",
  pipes: "pipeDelimited",
};
export const FORM = "application/x-www-form-urlencoded";
export const JSON_TYPE = /[/+]json\b/;
const PREFERRED_TYPES = [/^application\/json/, JSON_TYPE, /urlencoded/, /^multipart\/form-data/, /./];

export function inputsOf(
  document: JsonObject,
  pathItem: JsonObject,
  operation: JsonObject,
  schemas: SchemaReader,
): { parameters: Parameter[]; body: Body | undefined } {
  const listed = [...listIn(pathItem.parameters), ...listIn(operation.parameters)].flatMap(
    (item) => written.safeParse(follow(document, item)).data ?? [],
  );
  // The operation's own replace those of its path.
  const all = [...new Map(listed.map((item) => [`${item.in} ${item.name}`, item])).values()];
  const isSwagger = "swagger" in document;
  return {
    parameters: all.flatMap((item) => toParameter(item, isSwagger, schemas) ?? []),
    body: isSwagger
      ? bodyInSwagger(all, listIn(operation.consumes ?? document.consumes).map(String), schemas)
      : bodyIn(follow(document, operation.requestBody), schemas),
  };
}

function toParameter(item: Written, isSwagger: boolean, schemas: SchemaReader): Parameter | undefined {
  const { name, in: place, description, collectionFormat } = item;
  if (place === "body" || place === "formData") return undefined;
  const [content] = entriesIn(item.content);
  const usual = place === "query" || place === "cookie" ? "form" : "simple";
  const style =
    content && JSON_TYPE.test(content[0])
      ? "json"
      : (item.style ?? STYLES_OF_SWAGGER[String(collectionFormat)] ?? usual);
  const schema = isSwagger ? item : (item.schema ?? Object(content?.[1]).schema);
  return {
    name,
    place,
    style,
    required: item.required || place === "path",
    explode: isSwagger ? collectionFormat === "multi" : (item.explode ?? style === "form"),
    schema: schemas.read({ ...Object(schema), ...(description !== undefined && { description }) }),
  };
}

function preferred(types: string[]): string | undefined {
  return PREFERRED_TYPES.flatMap((pattern) => types.filter((type) => pattern.test(type)))[0];
}

function bodyIn({ content, required }: JsonObject, schemas: SchemaReader): Body | undefined {
  const type = isObject(content) ? preferred(Object.keys(content)) : undefined;
  if (!type) return undefined;
  const media = Object(Object(content)[type]);
  const sentAs = type.includes("*") ? "application/json" : type;
  const styles = entriesIn(media.encoding).map(([name, encoding]) => {
    const { style = "form", explode = style === "form" } = Object(encoding);
    return [name, { style, explode }];
  });
  const isWrittenOut = !JSON_TYPE.test(sentAs) && !/urlencoded|^multipart\//.test(sentAs);
  const schema = isWrittenOut
    ? { type: "string", description: `The whole body, as ${sentAs}` }
    : schemas.read(media.schema);
  return { type: sentAs, required: required === true, schema, styles: Object.fromEntries(styles) };
}

function bodyInSwagger(all: Written[], consumes: string[], schemas: SchemaReader): Body | undefined {
  const whole = all.find((item) => item.in === "body");
  if (whole) {
    const content = { [preferred(consumes) ?? "application/json"]: { schema: whole.schema } };
    return bodyIn({ content, required: whole.required }, schemas);
  }
  const fields = all.filter((item) => item.in === "formData");
  if (fields.length === 0) return undefined;
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  const properties = Object.fromEntries(fields.map((field) => [field.name, field]));
  return {
    type: consumes.includes("multipart/form-data") && !consumes.includes(FORM) ? "multipart/form-data" : FORM,
    required: required.length > 0,
    styles: Object.fromEntries(
      fields.map(({ name, collectionFormat: format }) => [
        name,
        { style: STYLES_OF_SWAGGER[String(format)] ?? "form", explode: format === "multi" },
      ]),
    ),
    schema: schemas.read({ type: "object", properties, required }),
  };
}
