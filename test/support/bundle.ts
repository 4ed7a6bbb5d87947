// The program and its libraries as one bundle. Starting is mostly loading modules, and tests start it hundreds of times.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { inject } from "vitest";

const inRepo = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** These find files of their own beside their code. */
const EXTERNAL = /^(better-sqlite3|pg|@langchain\/langgraph-checkpoint-postgres)(\/|$)/;

const bundles = {};

/** Returns the arguments with which Node runs the bundled program. */
export function bundleIntray(ledger = "on") {
  bundles[ledger] ??= bundle(ledger);
  return bundles[ledger];
}

async function bundle(ledger) {
  const dir = mkdtempSync(join(inject("scratch"), "bundle-"));
  await build({
    input: inRepo("src/main.ts"),
    platform: "node",
    external: EXTERNAL,
    // Its usual entry hides its imports from a bundler.
    resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
    logLevel: "silent",
    plugins: [noTopLevelAwait, ledger === "off" && replayEverything()],
    output: {
      dir,
      // Node 20 can keep compiled code only for scripts.
      format: "cjs",
      strict: true,
      dynamicImportInCjs: false,
      entryFileNames: "[name].chunk",
      chunkFileNames: "[name]-[hash].chunk",
      minify: { compress: false, mangle: false },
    },
  });
  return [inRepo("test/support/launch.cjs"), join(dir, "main.chunk")];
}

const noTopLevelAwait = {
  name: "no-top-level-await",
  transform: { filter: { id: /src.main\.ts$/ }, handler: (code) => code.replace(/^await /m, "") },
};

/** A call that was cut off is simply made again, as it would be with no ledger. */
function replayEverything() {
  const opening = /export function isReplayable\(.*\): boolean \{/;
  let isBroken = false;
  return {
    name: "ledger-off",
    transform: {
      filter: { id: /policy[\\/]turn-order\.ts$/ },
      handler(code) {
        isBroken = opening.test(code);
        return code.replace(opening, "$& return true;");
      },
    },
    buildEnd(error) {
      if (!error && !isBroken)
        throw new Error(`Cannot turn the ledger off: policy/turn-order lacks ${opening}`);
    },
  };
}
