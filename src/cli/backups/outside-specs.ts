// Finds the API specs that intray.yaml names outside the home. Those inside it are copied with the rest.
import { dirname, join, relative } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { readEnvironment } from "../../config/env-file.ts";
import { type Home, resolvePath } from "../../config/home.ts";
import { readTextFile } from "../../config/text-file.ts";
import { expand } from "../../config/variables.ts";
import { readDocument } from "../../tools/apis/document.ts";
import { holds } from "./disk.ts";
import type { Remark } from "./info.ts";

/** Only this much is read, so that a mistake elsewhere in the file does not cost the backup its specs. */
const withApis = z.object({ apis: z.record(z.string(), z.object({ spec: z.string() })) });

/** Each spec and the files that it refers to, written as intray.yaml writes the spec: from the home, or in full. */
export async function outsideSpecs(home: Home): Promise<{ paths: string[]; skipped: Remark[] }> {
  const paths = new Set<string>();
  const skipped: Remark[] = [];
  for (const written of writtenSpecs(home)) {
    const spec = resolvePath(home.root, written);
    if (holds(home.root, spec)) continue;
    const read = await readDocument(spec).catch(() => undefined);
    if (!read) skipped.push([written, "It cannot be read as an API's spec."]);
    for (const file of read?.files ?? []) paths.add(join(dirname(written), relative(dirname(spec), file)));
  }
  return { paths: [...paths], skipped };
}

function writtenSpecs(home: Home): string[] {
  try {
    const env = readEnvironment(home, process.env);
    const { apis } = withApis.parse(
      parse(readTextFile(home.config) ?? "", { merge: true, logLevel: "error" }),
    );
    return Object.values(apis).map(({ spec }) => expand(spec, env).text);
  } catch {
    // It names no API, or is so broken that Intray could not start with it.
    return [];
  }
}
