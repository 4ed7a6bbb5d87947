// The import rules of docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

// biome-ignore format: from the top down
const LAYERS = ["main.ts", "cli", "service", "http", "commands", "operations", "triggers", "clients", "agent", "delivery", "attention",
  "cards", "gate", "lifecycle", "inbox", "runs", "catalogue", "policy", "skills", "tools", "config", "store", "words", "lib"];

const ADAPTER_PACKAGES = {
  slack: /^(@slack\/|zod$|node:)/,
  feishu: /^(@larksuiteoapi\/|zod$|node:)/,
  local: /^(hono\/html$|node:)/,
};

function importsUnder(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ts"));
  return files.flatMap((name) => {
    const file = join(folder, name);
    return [
      ...readFileSync(file, "utf8").matchAll(
        /^(?:import|export)\b( type\b)?[^";=]*"([^"]+)";|\bimport\("([^"]+)"\)/gm,
      ),
    ].map(([, type, fixed, lazy]) => {
      const name = fixed ?? lazy;
      return {
        file,
        isLazy: !fixed,
        isType: !!type,
        target: name.startsWith(".") ? join(dirname(file), name) : name,
      };
    });
  });
}

const part = (path) => path.split("/")[1];
const inSource = importsUnder("src");

test("within src, imports point down", () => {
  const internal = inSource.filter(({ target }) => target.startsWith("src/"));
  expect(internal.length).toBeGreaterThan(100);
  expect(readdirSync("src").sort()).toEqual(LAYERS.toSorted());
  expect(
    internal.filter(({ file, target }) => LAYERS.indexOf(part(target)) < LAYERS.indexOf(part(file))),
  ).toEqual([]);
});

const importsOf = (file) => inSource.filter((entry) => entry.file === file);

test("no import leads back to where it began, not even one of types", () => {
  const cycles = [];
  const finished = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    else if (!finished.has(file)) {
      for (const { target } of importsOf(file)) visit(target, [...path, file]);
      finished.add(file);
    }
  };
  for (const { file } of inSource) visit(file, []);
  expect(cycles).toEqual([]);
});

test("an adapter imports only its own files, the seam and its platform's packages", () => {
  const isAllowed = ({ file, target }) =>
    target.startsWith(`adapters/${part(file)}/`) ||
    target.startsWith("src/cards/seam/") ||
    ADAPTER_PACKAGES[part(file)].test(target);
  expect(importsUnder("adapters").filter((entry) => !isAllowed(entry))).toEqual([]);
});

test("chat adapters and model clients load lazily, and only the page knows the local adapter", () => {
  const heavy = inSource.filter(({ target }) =>
    /^(adapters\/(?!local)|@slack\/|@larksuiteoapi|@langchain\/(?!core|langgraph)|@aws-sdk|@readme\/)/.test(
      target,
    ),
  );
  expect(heavy.length).toBeGreaterThan(3);
  expect(heavy.filter(({ isLazy }) => !isLazy)).toEqual([]);
  expect(
    new Set(
      inSource
        .filter(({ target }) => target.startsWith("adapters/local"))
        .map(({ file }) => (part(file) === "http" ? "http" : file)),
    ),
  ).toEqual(new Set(["src/service/index.ts", "http"]));
});

test("the SDK's MCP server is loaded only by the gateway's first request", () => {
  const protocol = "src/clients/gateway/protocol.ts";
  const importersOf = (name) => inSource.filter(({ target }) => target.startsWith(name));
  expect(new Set(importersOf("@modelcontextprotocol/sdk/server/index").map(({ file }) => file))).toEqual(
    new Set([protocol]),
  );
  expect(importersOf(protocol)).toMatchObject([{ isLazy: true }]);
});

test("policy and the planner are pure: nothing that they load, however indirectly, reaches a database, file or process", () => {
  const pure = [...new Set(inSource.map(({ file }) => file))].filter((file) =>
    /^src\/(policy\/|attention\/planner\.ts|runs\/provenance\.ts)/.test(file),
  );
  expect(pure.length).toBeGreaterThan(10);
  const loaded = new Set(pure);
  for (const file of loaded)
    for (const { target, isType } of importsOf(file)) if (!isType) loaded.add(target);
  // These only compute: hashes, dates, templates, cron expressions in words, spelling distances and shapes.
  expect([...loaded].filter((name) => !name.startsWith("src/")).sort()).toEqual([
    "croner",
    "fastest-levenshtein",
    "liquidjs",
    "luxon",
    "node:crypto",
    "zod",
  ]);
  expect(
    pure.filter((file) => /Date\.now|new Date\(\)|DateTime\.now/.test(readFileSync(file, "utf8"))),
  ).toEqual([]);
});

test.each([
  [
    "the gate knows no lease, queue or skill text",
    "src/gate/",
    /^src\/(runs\/queue|skills\/(?!frontmatter))|^@langchain/,
  ],
  ["operations return data, and know no card", "src/operations/", /^src\/cards\//],
  ["the triggers import no other driver", "src/triggers/", /^src\/(agent|clients)\//],
  ["the clients import no other driver", "src/clients/", /^src\/(agent|triggers)\//],
  ["the agent imports no other driver", "src/agent/", /^src\/(clients|triggers)\//],
])("%s", (_, folder, forbidden) => {
  const imports = inSource.filter(({ file }) => file.startsWith(folder));
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ target }) => forbidden.test(target))).toEqual([]);
});

const filesThat = (pattern) =>
  [...new Set(inSource.map(({ file }) => file))]
    .filter((file) => pattern.test(readFileSync(file, "utf8")))
    .sort();

test("only three files write a run, and only the ledger writes a call", () => {
  const writersOf = (table) => filesThat(new RegExp(`(updateTable|insertInto|deleteFrom)\\("${table}"\\)`));
  expect(writersOf("runs")).toEqual(["src/runs/amend.ts", "src/runs/escalation.ts", "src/runs/state.ts"]);
  expect(writersOf("calls")).toEqual(["src/runs/ledger.ts"]);
});

test("the suite refuses a connection that is not loopback, before any name is looked up", () => {
  const lookup = () => expect.unreachable();
  expect(() => connect({ host: "nowhere.invalid", port: 80, lookup })).toThrow("Tests reach loopback only");
});
