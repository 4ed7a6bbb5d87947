import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { TYPE_WORDS } from "../config/fields.ts";
import { DEEPEST_JSON, isObject, isTooDeep, type JsonObject } from "../lib/json.ts";
import { didYouMean } from "../lib/nearest.ts";
import { either } from "../lib/text.ts";

/** By top-level argument; a fault of the whole is under the empty name. Empty when the arguments fit. */
export type Faults = Record<string, string>;

const NO_SUCH_ARGUMENT = "The tool has no such argument.";

export function argumentFaults(schema: JsonObject, args: JsonObject): Faults {
  if (isTooDeep(args)) return { "": `The arguments nest more than ${DEEPEST_JSON} levels deep.` };
  const validate = validatorFor(schema);
  if (!validate || validate(args)) return {};
  // Reversed, so that an argument's first fault is the one that stays.
  return Object.fromEntries((validate.errors ?? []).map(explain).reverse());
}

/** Many tools ignore an argument that they do not know, so a misspelt name would approve the call unchanged. */
export function editFaults(schema: JsonObject, proposed: JsonObject, edited: JsonObject): Faults {
  const known = [
    ...Object.keys(isObject(schema.properties) ? schema.properties : {}),
    ...Object.keys(proposed),
  ];
  const isOpen = schema.additionalProperties || schema.patternProperties || !schema.properties;
  const strangers = isOpen ? [] : Object.keys(edited).filter((name) => !known.includes(name));
  const faults = strangers.map((name) => [name, `${NO_SUCH_ARGUMENT}${didYouMean(name, known)}`]);
  return { ...argumentFaults(schema, edited), ...Object.fromEntries(faults) };
}

export function formatFaults(faults: Faults): string {
  return Object.entries(faults)
    .map(([name, fault]) => (name ? `${name}: ${fault}` : fault))
    .join(" ");
}

const validators = new Map<string, ValidateFunction | undefined>();

function validatorFor(schema: JsonObject): ValidateFunction | undefined {
  const key = JSON.stringify(schema);
  if (!validators.has(key)) validators.set(key, compile(schema));
  return validators.get(key);
}

/** Undefined for a schema that Ajv cannot read. The server still checks what it is sent. */
function compile({ $schema, $async, ...schema }: JsonObject): ValidateFunction | undefined {
  const dialects = /draft-0\d/.test(String($schema)) ? [Ajv] : [Ajv2020, Ajv];
  for (const Dialect of dialects) {
    const ajv = new Dialect({
      strict: false,
      allErrors: true,
      logger: false,
      validateSchema: false,
      meta: false,
    });
    try {
      return formats.default(ajv).compile(schema);
    } catch {
      // Many servers write draft-07 without saying so.
    }
  }
  return undefined;
}

function explain(error: ErrorObject): [name: string, fault: string] {
  const { instancePath, keyword, params } = error;
  const [name, ...inside] = instancePath
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
  if (name === undefined && keyword === "required") return [params.missingProperty, "This is required."];
  if (name === undefined && keyword === "additionalProperties") {
    return [params.additionalProperty, NO_SUCH_ARGUMENT];
  }
  const subject =
    inside.length > 0 ? `At ${inside.join(".")}, it` : name === undefined ? "The arguments" : "It";
  return [name ?? "", `${subject} ${ruleOf(error)}.`];
}

const BOUNDS: Record<string, string> = {
  "<=": "at most",
  ">=": "at least",
  "<": "less than",
  ">": "more than",
};

function ruleOf({ keyword, params, message }: ErrorObject): string | undefined {
  if (keyword === "enum") return `must be ${either(params.allowedValues.map(String))}`;
  if (keyword === "type")
    return `must be ${either([params.type].flat().map((type) => TYPE_WORDS[type] ?? type))}`;
  return params.comparison ? `must be ${BOUNDS[params.comparison]} ${params.limit}` : message;
}
