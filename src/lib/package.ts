import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = packageAbove(fileURLToPath(import.meta.url));

export const VERSION: string = JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;

/** A path inside the installed package, whether this code runs from `src` or from `dist`. */
export function packagePath(...parts: string[]): string {
  return join(ROOT, ...parts);
}

function packageAbove(path: string): string {
  const folder = dirname(path);
  if (folder === path) throw new Error("Intray's package.json is missing. Install Intray again.");
  return existsSync(join(folder, "package.json")) ? folder : packageAbove(folder);
}
