import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { DEEPEST_JSON, isTooDeep, type JsonObject } from "../lib/json.ts";
import { either } from "../lib/text.ts";

/** By top-level argument; a fault of the whole is under the empty name. Empty when the arguments fit. */
export type Faults = Record<string, string>;

export function argumentFaults(schema: JsonObject, args: JsonObject): Faults {
  if (isTooDeep(args)) return { "": `The arguments nest more than ${DEEPEST_JSON} levels deep.` };
  const validate = validatorFor(schema);
  if (!validate || validate(args)) return {};
  // Reversed, so that an argument's first fault is the one that stays.
  return Object.fromEntries((validate.errors ?? []).map(explain).reverse());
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

function explain({ instancePath, keyword, params, message }: ErrorObject): [name: string, fault: string] {
  const [name, ...inside] = instancePath
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
  if (name === undefined && keyword === "required") return [params.missingProperty, "This is required."];
  if (name === undefined && keyword === "additionalProperties") {
    return [params.additionalProperty, "The tool has no such argument."];
  }
  const rule = keyword === "enum" ? `must be ${either(params.allowedValues.map(String))}` : message;
  const subject =
    inside.length > 0 ? `At ${inside.join(".")}, it` : name === undefined ? "The arguments" : "It";
  return [name ?? "", `${subject} ${rule}.`];
}
