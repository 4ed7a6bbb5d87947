// Reads a Swagger 2 or OpenAPI 3 file, with the files that it refers to, as one document.
import { statSync } from "node:fs";
import { errorIn, FileError } from "../../config/problems.ts";
import { codeOf, messageOf } from "../../lib/errors.ts";
import { MIB, sizeText } from "../../lib/files.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";

const LARGEST_BYTES = 50 * MIB;
const MOST_HOPS = 20;

/** Throws FileError. */
export async function readDocument(path: string): Promise<JsonObject> {
  try {
    if (statSync(path).size > LARGEST_BYTES) throw new Error(`it is larger than ${sizeText(LARGEST_BYTES)}`);
    const { bundle } = await import("@readme/openapi-parser");
    // A reference to a URL is not followed: nobody has chosen that host.
    const http = { timeout: 0, canRead: false };
    const document: unknown = await bundle(path, { resolve: { file: true, http } });
    if (isObject(document) && /^(2\.0|2$|3\.\d)/.test(String(document.openapi ?? document.swagger)))
      return document;
    throw new Error('it does not say swagger: "2.0" or openapi: 3.x');
  } catch (error) {
    const said = messageOf(error).includes("null byte")
      ? "it is not UTF-8. Save it as UTF-8."
      : messageOf(error).split("\n")[0];
    const cause = codeOf(error) === "ENOENT" ? "it does not exist" : clip(said ?? "", 300);
    throw new FileError([errorIn(path, null, `This cannot be read as an API's spec: ${cause}`)]);
  }
}

/** What a `$ref` leads to, under whatever is written beside it. Anything but an object is an empty one. */
export function follow(document: JsonObject, value: unknown, hops = 0): JsonObject {
  if (!isObject(value) || hops > MOST_HOPS) return {};
  const { $ref, ...beside } = value;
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
