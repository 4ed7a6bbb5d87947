// Joins Intray's own modules into fewer files, since finding and loading hundreds of them would be much of a start.
// It runs after tsc, and replaces tsc's dist/src/main.js. The other modules that tsc writes are for tests, and are not shipped.
import { build } from "rolldown";

await build({
  input: "./src/main.ts",
  platform: "node",
  // Libraries stay in node_modules. The exception is rolldown's own helpers, for syntax that Node 20 lacks.
  external: /^(?!\.|\/|\0|@oxc-project\/runtime)/,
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
          test: /src\/(lib\/(duration|json|proxy|text)|cli\/(preflight|outside\/(commands|hook-settings)))\.ts$/,
          priority: 3,
        },
        { name: "command-list", test: /src\/cli\/program\.ts$/, priority: 2 },
        { name: "api-commands", test: /src\/cli\/(inbox|status)\.ts$/, priority: 1 },
      ],
    },
  },
});
