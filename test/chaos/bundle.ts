// Starting is mostly loading modules, and the program is started a thousand times.
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { onTestFinished } from "vitest";

const inRepo = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** These find files of their own beside their code. */
const EXTERNAL = /^(better-sqlite3|pg|graphile-worker|@langchain\/langgraph-checkpoint-postgres)(\/|$)/;

/** Returns the arguments with which Node runs the bundled program. */
export async function bundleIntray(ledger) {
  const dir = mkdtempSync(inRepo("test-output/chaos-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  await build({
    input: inRepo("dist/src/main.js"),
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
  return [inRepo("test/chaos/launch.cjs"), join(dir, "main.chunk")];
}

const noTopLevelAwait = {
  name: "no-top-level-await",
  transform: { filter: { id: /dist.src.main\.js$/ }, handler: (code) => code.replace(/^await /m, "") },
};

/** A call that was cut off is simply made again, as it would be with no ledger. */
function replayEverything() {
  const opening = /export function isReplayable\(\w+\) \{/;
  let isBroken = false;
  return {
    name: "ledger-off",
    transform: {
      filter: { id: /policy[\\/]turn-order\.js$/ },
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
