// Joins Intray's own modules into fewer files, since finding and loading hundreds of them would be much of a start.
// It runs after tsc, and replaces tsc's dist/src/main.js. The other modules that tsc writes are for tests, and are not shipped.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";

/**
 * The libraries that are joined too, for the same reason. One may be listed only if all that it depends on is listed, and if no
 * other library shares its classes, since the bundle holds a second copy. The rest stay in node_modules.
 */
const JOINED = [
  "commander",
  "croner",
  "diff",
  "dotenv",
  "hono",
  "jsonc-parser",
  "kysely",
  "liquidjs",
  "luxon",
  "marked",
  "yaml",
];

// rolldown's own helpers, for syntax that Node 20 lacks, are not installed with Intray.
const isJoined = (name) =>
  /^(\.|\/|\0|@oxc-project\/runtime)/.test(name) || JOINED.includes(name.split("/")[0]);

rmSync("dist/bundle", { recursive: true, force: true });
await build({
  input: "./src/main.ts",
  platform: "node",
  external: (name) => !isJoined(name),
  // The `main` of jsonc-parser hides its imports from a bundler.
  resolve: { mainFields: ["module", "main"] },
  output: {
    dir: "dist",
    entryFileNames: "src/main.js",
    chunkFileNames: "bundle/[name].js",
    // Names are kept, so that a stack trace shows the functions of the source.
    minify: false,
    minifyInternalExports: false,
    comments: false,
    sourcemap: true,
    sourcemapExcludeSources: true,
    codeSplitting: {
      // A group is one file: its modules, and all that they import. The rest is split by the commands that use it.
      // test/cli/light-commands.test.ts says what each may load.
      groups: [
        {
          name: "common",
          test: /src\/(lib\/(duration|json|platforms|proxy|text)|runs\/audit-types|cli\/(preflight|connect\/kinds|outside\/(commands|hook-settings)))\.ts$/,
          priority: 3,
        },
        { name: "every-command", test: /src\/(config\/home|cli\/output)\.ts$/, priority: 2 },
        { name: "api-commands", test: /src\/cli\/(inbox|status)\.ts$/, priority: 1 },
      ],
    },
  },
});

function licenceOf(library) {
  const folder = `node_modules/${library}`;
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `# ${library}\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
}

writeFileSync("dist/bundle/LICENSES.txt", JOINED.map(licenceOf).join("\n"));
