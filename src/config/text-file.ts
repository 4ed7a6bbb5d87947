import { readFileSync, statSync } from "node:fs";
import { codeOf, messageOf } from "../lib/errors.ts";
import { MIB } from "../lib/files.ts";
import { errorIn, FileError } from "./problems.ts";

/** A file as any editor saves it, with plain line ends and no byte-order mark. Undefined if it is absent. */
export function readTextFile(path: string, mostMib = 1): string | undefined {
  let bytes: Buffer;
  try {
    if (statSync(path).size > mostMib * MIB) throw new Error(`it is larger than ${mostMib} MiB`);
    bytes = readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new FileError([errorIn(path, null, `Cannot read this file: ${messageOf(error)}.`)]);
  }
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    // The decoder takes off one mark, and a file that was converted may have two.
    return text.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");
  } catch {
    throw new FileError([errorIn(path, null, "This file is not UTF-8 or UTF-16 text. Save it as UTF-8.")]);
  }
}

function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  return "utf-8";
}
