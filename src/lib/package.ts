import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);

export const VERSION: string = require("intray/package.json").version;

/** A path inside the installed package, whether this code runs from `src` or from `dist`. */
export function packagePath(...parts: string[]): string {
  return join(dirname(require.resolve("intray/package.json")), ...parts);
}
