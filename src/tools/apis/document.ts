// Reads a Swagger 2 or OpenAPI 3 file, with the files that it refers to, as one document.
import { statSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { errorIn, FileError } from "../../config/problems.ts";
import { codeOf, messageOf } from "../../lib/errors.ts";
import { MIB, sizeText } from "../../lib/files.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";

const LARGEST_BYTES = 50 * MIB;
const MAX_HOPS = 20;

/** With the files that it was read from. Throws FileError. */
export async function readDocument(path: string): Promise<{ document: JsonObject; files: string[] }> {
  try {
    const { bundle, parse } = await import("@readme/openapi-parser");
    const files = new Set([path]);
    let document: unknown;
    for (const file of files) {
      if (statSync(file).size > LARGEST_BYTES)
        throw new Error(`${file} is larger than ${sizeText(LARGEST_BYTES)}`);
      const part = await parse(file);
      document ??= part;
      for (const ref of refsIn(part)) files.add(referredTo(ref, file, dirname(path)));
    }
    if (files.size > 1) document = await bundle(path, { resolve: { file: true } });
    if (isObject(document) && /^(2\.0|2$|3\.\d)/.test(String(document.openapi ?? document.swagger)))
      return { document, files: [...files] };
    throw new Error('it does not say swagger: "2.0" or openapi: 3.x');
  } catch (error) {
    const said = messageOf(error).includes("null byte")
      ? "it is not UTF-8. Save it as UTF-8."
      : messageOf(error).split("\n")[0];
    const cause =
      codeOf(error) === "ENOENT" ? `${Object(error).path ?? "it"} does not exist` : clip(said ?? "", 300);
    throw new FileError([errorIn(path, null, `This cannot be read as an API's spec: ${cause}`)]);
  }
}

/** The files that it refers to. */
function refsIn(part: unknown): string[] {
  const found = new Set([part]);
  const refs: string[] = [];
  for (const value of found) {
    const { $ref } = Object(value);
    if (typeof $ref === "string" && !$ref.startsWith("#")) refs.push($ref.replace(/#.*/s, ""));
    for (const item of Object.values(Object(value))) if (typeof item === "object") found.add(item);
  }
  return refs;
}

/** A spec is usually somebody else's, and what it refers to is shown to a model. */
function referredTo(ref: string, from: string, folder: string): string {
  const file = resolve(dirname(from), unescaped(ref));
  const steps = relative(folder, file).split(sep);
  if (
    /:|\\/.test(ref) ||
    !/\.(json|ya?ml)$/i.test(file) ||
    steps.some((step) => step.startsWith(".") || step === "intray.yaml")
  )
    throw new Error(
      `it refers to ${ref}, and may refer only to JSON and YAML files in its own folder or below`,
    );
  return file;
}

/** What a `$ref` leads to, under whatever is written beside it. Anything but an object is an empty one. */
export function follow(document: JsonObject, value: unknown, hops = 0): JsonObject {
  if (!isObject(value) || hops > MAX_HOPS) return {};
  const { $ref, "<<": merged, ...beside } = value;
  // The parser leaves YAML's merge key as it is.
  if (merged)
    return follow(
      document,
      Object.assign({}, ...[merged].flat().toReversed(), beside, $ref ? { $ref } : {}),
      hops + 1,
    );
  if (typeof $ref !== "string") return value;
  const target = $ref
    .split("/")
    .slice(1)
    .map((key) => unescaped(key).replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce(
      (at: unknown, key) =>
        (isObject(at) && at.$ref && !(key in at) ? follow(document, at, hops + 1) : Object(at))[key],
      document,
    );
  return { ...follow(document, target, hops + 1), ...beside };
}

function unescaped(key: string): string {
  try {
    return decodeURIComponent(key);
  } catch {
    return key;
  }
}

export function listIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function entriesIn(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}
