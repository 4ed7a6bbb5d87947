// Checks a call's arguments against its tool's JSON Schema, and words what is wrong.
import { isDeepStrictEqual } from "node:util";
import { Ajv, type ErrorObject, type FuncKeywordDefinition, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { groupBy } from "../lib/collections.ts";
import { DEEPEST_JSON, isObject, isTooDeep, type JsonObject } from "../lib/json.ts";
import { hasLeadingZero, hasTooManyDigits, mayBeRounded } from "../lib/numerals.ts";
import { type Phrase, phrase, withGuess } from "../words/phrase.ts";
import { timeLimitedPatterns } from "./schema-patterns.ts";

/** By top-level argument; a fault of the whole is under the empty name. Empty when the arguments fit. */
export type Faults = Record<string, Phrase>;

/**
 * `format` only describes a value, and tools take far more than its RFC does: a time with no zone, an id with no
 * hyphens, an address with a name. So the tool is left to judge. But a person's edit gets no second try, and is held
 * to the least that could be meant.
 */
const EDITED_FORMATS = { email: /@/, date: /\d/, "date-time": /\d/ };

export function argumentFaults(schema: JsonObject, args: JsonObject, isEdited = false): Faults {
  if (isTooDeep(args)) return { "": `The arguments nest more than ${DEEPEST_JSON} levels deep.` };
  const rounded = Object.keys(args).filter((name) => mayBeRounded(args[name]));
  if (rounded.length > 0) return Object.fromEntries(rounded.map((name) => [name, phrase("tooManyDigits")]));
  // Reversed, so that an argument's first fault is the one that stays.
  return Object.fromEntries(
    errorsIn(schema, args, isEdited)
      .toSorted((a, b) => vagueness(a) - vagueness(b))
      .map(explain)
      .reverse(),
  );
}

/** A copy in which each value that does not fit the schema is replaced by its `other` reading, if that one would. */
export function rereadMisfits(
  schema: JsonObject,
  args: JsonObject,
  other: (value: unknown) => string | number | undefined,
): JsonObject {
  if (isTooDeep(args)) return args;
  const byPlace = groupBy(errorsIn(schema, args), ({ instancePath }) => instancePath);
  const errorsAt = new Map(byPlace.map((same) => [same[0].instancePath, same]));
  const read = (value: unknown, pointer: string): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => read(item, `${pointer}/${index}`));
    if (isObject(value)) return readEach(value, pointer);
    const reading = other(value);
    return reading !== undefined && errorsAt.get(pointer)?.some((error) => accepts(error, reading))
      ? reading
      : value;
  };
  const readEach = (object: JsonObject, pointer: string): JsonObject =>
    Object.fromEntries(
      Object.entries(object).map(([key, item]) => [
        key,
        read(item, `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`),
      ]),
    );
  return readEach(args, "");
}

/** Whether the rule that was broken asks for this value, or for its type. */
function accepts({ keyword, params }: ErrorObject, value: string | number): boolean {
  if (keyword === "enum") return params.allowedValues.includes(value);
  if (keyword === "const") return params.allowedValue === value;
  const types: unknown[] = keyword === "type" ? [params.type].flat() : [];
  return types.includes(typeof value) || (types.includes("integer") && Number.isInteger(value));
}

export function errorsIn(schema: JsonObject, args: JsonObject, isEdited = false): ErrorObject[] {
  const validate = validatorFor(schema, isEdited);
  try {
    return !validate || validate(args) ? [] : (validate.errors ?? []);
  } catch (error) {
    // A schema that refers to itself without end compiles, and is as unreadable as one that does not.
    if (error instanceof RangeError) return [];
    throw error;
  }
}

/** Many tools ignore an argument that they do not know, so a misspelt name would approve the call unchanged. */
export function editFaults(schema: JsonObject, proposed: JsonObject, edited: JsonObject): Faults {
  const known = [
    ...Object.keys(isObject(schema.properties) ? schema.properties : {}),
    ...Object.keys(proposed),
  ];
  const isOpen = schema.additionalProperties || schema.patternProperties || !schema.properties;
  const strangers = isOpen ? [] : Object.keys(edited).filter((name) => !known.includes(name));
  const faults = strangers.map((name) => [name, withGuess(phrase("noSuchArgument"), name, known)]);
  const altered = known.filter(
    (name) => isReadOnly(schema, name) && !isDeepStrictEqual(proposed[name], edited[name]),
  );
  const fixed = altered.map((name) => [name, phrase("cannotBeEdited")]);
  const slips = Object.entries(argumentFaults(schema, edited, true)).filter(
    ([name]) => !isDeepStrictEqual(proposed[name], edited[name]),
  );
  return { ...argumentFaults(schema, edited), ...Object.fromEntries([...slips, ...faults, ...fixed]) };
}

export function isAllReadOnly(schema: JsonObject): boolean {
  const names = Object.keys(Object(schema.properties));
  return names.length > 0 && names.every((name) => isReadOnly(schema, name));
}

export function isReadOnly({ properties }: JsonObject, name: string): boolean {
  return Object(Object(properties)[name]).readOnly === true;
}

/** One sentence after another, each led by its argument's name. Empty if there are none. */
export function allFaults(faults: Faults): Phrase {
  const [first = "", ...rest] = Object.entries(faults)
    .slice(0, 20)
    .map(([name, fault]) => (name ? phrase("named", name, fault) : fault));
  return rest.reduce((all, fault) => phrase("both", all, fault), first);
}

/** In binary, 19.99 / 0.01 is not whole. A quotient may be off by as much as rounding can explain. */
const MULTIPLE_OF: FuncKeywordDefinition = {
  keyword: "multipleOf",
  type: "number",
  schemaType: "number",
  errors: false,
  error: { message: ({ schema }) => `must be multiple of ${schema}` },
  validate(step: number, value: number) {
    const quotient = value / step;
    return !(Math.abs(quotient - Math.round(quotient)) > 4 * Number.EPSILON * Math.abs(quotient));
  },
};

/** A client can bring a new schema with each ask. */
const MOST_VALIDATORS = 500;
const validators = new Map<string, ValidateFunction | undefined>();

function validatorFor(schema: JsonObject, isEdited: boolean): ValidateFunction | undefined {
  const key = JSON.stringify([schema, isEdited]);
  if (!validators.has(key)) {
    if (validators.size >= MOST_VALIDATORS) validators.clear();
    validators.set(key, compile(schema, isEdited));
  }
  return validators.get(key);
}

/** Undefined for a schema that Ajv cannot read. The server still checks what it is sent. */
function compile(
  { $schema, $async, ...schema }: JsonObject,
  isEdited: boolean,
): ValidateFunction | undefined {
  const dialects = /draft-0\d/.test(String($schema)) ? [Ajv] : [Ajv2020, Ajv];
  for (const Dialect of dialects) {
    const ajv = new Dialect({
      strict: false,
      allErrors: true,
      logger: false,
      validateSchema: false,
      meta: false,
      verbose: true,
      formats: isEdited ? EDITED_FORMATS : {},
      code: { regExp: timeLimitedPatterns },
    });
    try {
      return ajv.removeKeyword("multipleOf").addKeyword(MULTIPLE_OF).compile(schema);
    } catch {
      // Many servers write draft-07 without saying so.
    }
  }
  return undefined;
}

/** That a value lacks what one of its choices requires says little: another may have been meant. */
function vagueness({ keyword, schemaPath }: ErrorObject): number {
  if (keyword === "anyOf" || keyword === "oneOf") return 2;
  return keyword === "required" && /\/(any|one)Of\//.test(schemaPath) ? 1 : 0;
}

function explain(error: ErrorObject): [name: string, fault: Phrase] {
  const { instancePath, keyword, params } = error;
  const [name, ...inside] = instancePath
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
  if (name === undefined && keyword === "required") return [params.missingProperty, phrase("required")];
  if (keyword === "additionalProperties") {
    const { additionalProperty: stray } = params;
    const fault = withGuess(
      phrase("noSuchArgument"),
      stray,
      Object.keys(error.parentSchema?.properties ?? {}),
    );
    return name === undefined
      ? [stray, fault]
      : [name, phrase("faultAt", [...inside, stray].join("."), fault)];
  }
  return [name ?? "", inside.length > 0 ? phrase("faultAt", inside.join("."), ruleOf(error)) : ruleOf(error)];
}

function ruleOf(error: ErrorObject): Phrase {
  const { keyword, params, message, data } = error;
  if (typeof data === "string" && keyword === "type" && accepts(error, 0)) {
    if (hasTooManyDigits(data)) return phrase("tooManyDigitsForNumber");
    if (hasLeadingZero(data)) return phrase("leadingZero");
  }
  if (keyword === "enum") return phrase("mustBeOneOf", params.allowedValues.map(String).join(", "));
  if (keyword === "type") return phrase("mustBeType", [params.type].flat()[0]);
  return params.comparison
    ? phrase("mustBeWithin", params.comparison, params.limit)
    : phrase("breaksRule", message ?? keyword);
}
