// What the built program loads, read from its files.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { MAIN } from "./process.ts";

const IMPORT = /^(?:import|export)\b(?:[^";=]*\bfrom)? "([^"]+)";$/gm;
const LIBRARY = /node_modules\/((?:@[^/]+\/)?[^/]+)/;

/**
 * All that is loaded with main.js and these files of dist/bundle: their number, Intray's own modules, the libraries that
 * they import from node_modules, and those that the build has joined into them.
 */
export function loadedWith(...names) {
  const files = new Set([MAIN, ...names.map((name) => join(MAIN, `../../bundle/${name}.js`))]);
  const libraries = new Set();
  for (const file of files)
    for (const [, name] of readFileSync(file, "utf8").matchAll(IMPORT))
      if (name.startsWith(".")) files.add(join(dirname(file), name));
      else if (!name.startsWith("node:")) libraries.add(name);
  // A file that only passes on another's exports has no map.
  const sources = [...files]
    .filter((file) => existsSync(`${file}.map`))
    .flatMap((file) => JSON.parse(readFileSync(`${file}.map`, "utf8")).sources)
    .map((path) => path.replace(/^(\.\.\/)+/, ""));
  const joined = new Set(sources.flatMap((path) => path.match(LIBRARY)?.[1] ?? []));
  return {
    files: files.size,
    modules: sources.filter((path) => !LIBRARY.test(path)),
    libraries: [...libraries].sort(),
    joined: [...joined].sort(),
  };
}
