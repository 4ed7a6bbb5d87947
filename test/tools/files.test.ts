import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatProblem } from "../../src/config/problems.ts";
import { Secrets } from "../../src/lib/secrets.ts";
import { readMcpFile } from "../../src/tools/mcp/config-file.ts";
import { makeHome } from "../support/home.ts";

const url = "https://shop.example/mcp";
const entriesIn = (home, env = {}, secrets = new Secrets()) => readMcpFile(home.paths, env, secrets);
const read = (content, ...rest) => entriesIn(makeHome({ ".mcp.json": content }), ...rest);
const readOne = (entry, ...rest) => read({ mcpServers: { a: entry } }, ...rest)[0];
const said = ({ problems }) =>
  problems.map((problem) => `${problem.level} ${formatProblem(problem)}`).join("\n");

const CLEAN = '{\n  "mcpServers": {\n    "订单 desk": { "command": "x", "args": ["é"] }\n  }\n}\n';
const ENTRY = '"订单 desk": { "command": "x", "args": ["é"] }';

test.each([
  ["a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
  ["tabs", CLEAN.replaceAll("  ", "\t")],
  ["comments and trailing commas", `// “Ours”\n{ "mcpServers": { ${ENTRY}, /* more */ }, }`],
  ["no wrapper", `{ "$schema": "x", ${ENTRY} }`],
  ["an editor's wrapper", `{ "inputs": [], "servers": { ${ENTRY} } }`],
  ["an editor's settings", `{ "editor.tabSize": 2, "mcp": { "servers": { ${ENTRY} } } }`],
])("a file with %s reads as a clean one", (_, content) => {
  expect(read(content)).toMatchObject([
    { name: "订单 desk", fingerprint: read(CLEAN)[0].fingerprint, problems: [] },
  ]);
});

test.each([
  [{ type: "local", command: "x" }, "stdio"],
  [{ url }, "http"],
  [{ serverUrl: url }, "http"],
  [{ type: "streamable-http", url }, "http"],
  [{ transport: "sse", url }, "sse"],
  [{ url: "https://${TENANT:-eu}.shop.example" }, "http"],
])("%j is %s", (entry, transport) => {
  expect(readOne(entry)).toMatchObject({ transport, launch: {}, problems: [] });
});

test.each([
  ['{ "mcpServers": { "a": { "command": "x" },\n "a": { "command": "y" } } }', /:2: "a" appears twice/],
  ['{ "mcpServers": {},\n "a": { "url": "y" } }', /:2: "a" .* outside mcpServers/],
  ['{ "mcpServers": {},\n "servers": { "a": { "command": "y" } } }', /:2: "servers" .* outside mcpServers/],
  ['{ "mcpServers": {}, "mcp": { "excluded": ["a"] } }', /"mcp.excluded" looks like a restriction/],
  ['{ "mcpServers": {}, "disabledServers": ["a"] }', /looks like a restriction/],
  ["{ “mcpServers”: {} }", /curly quotes/],
  ["```json\n{}\n```", /backticks/],
  ['{ "mcpServers"：{} }', /full-width/],
  ['{\n\u00a0"mcpServers": {} }', /:2: .*no-break/],
  ['{ "a": { "command": "C:\\Users\\x" } }', /backslash/],
  ["[]", /Expected \{ "mcpServers"/],
])("%j cannot be read", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test.each([
  [{ command: "x", timeout: 60 }, /in milliseconds/],
  [{ command: "x", args: ["${input:org}"] }, /cannot prompt for/],
  [{ command: "${CLAUDE_PLUGIN_ROOT}/x" }, /only in a plugin/],
  [{ comand: "x" }, /Did you mean "command"/],
  [{ url: "" }, /It is empty/],
  [{ url: "shop.example" }, /starts with http/],
  [{ url: "https://${TENANT}.shop.example" }, /^[^\n]*TENANT is not set[^\n]*$/],
  [{ url: "https://me:pw@shop.example" }, /Authorization header/],
  [{ type: "ws", url }, /stdio, http and sse/],
  [{ url, headers: { Authorization: "Bearer “abc”" } }, /curly quote/],
  [{ url, headers: { "X Key": "abc" } }, /header's name/],
  [{ url, allowedTools: ["a"] }, /looks like a restriction/],
  [{ url, readOnly: true }, /looks like a restriction/],
  [{ url, identiy: "bot" }, /Did you mean "identity"/],
  [{ url, disabled: "yes" }, /true or false/],
  [{ url, disabledTools: "a, b" }, /one tool's name/],
  [{ url, disabledTools: ["a"], excludeTools: [] }, /given twice/],
])("%j is listed, and cannot be used", (entry, message) => {
  expect(readOne(entry).launch).toBeUndefined();
  expect(said(readOne(entry))).toMatch(message);
});

test.each([
  [{ url, gallery: true }, /"gallery" is not used/],
  [{ url, autoApprove: ["a"] }, /approves nothing here/],
  [{ url, alwaysAllow: ["a"] }, /approves nothing here/],
  [{ url, oauth: { clientID: "a" } }, /Did you mean "clientId"/],
  [{ url: "http://shop.example", headers: { a: "b" } }, /unencrypted/],
  [{ command: "x", args: ["$HOME/x"] }, /write \$\{HOME\}/],
])("%j works, with a warning", (entry, message) => {
  expect(readOne(entry)).toMatchObject({
    launch: {},
    problems: [{ level: "warning", message: expect.stringMatching(message) }],
  });
});

test("a header with no key in it is left out, and keys are secrets where folders are not", () => {
  const secrets = new Secrets();
  const headers = {
    Authorization: "Bearer ${NONE:-}",
    "X-Team": "${TEAM}",
    "X-Api-Key": "written-out",
    "X-Dir": "${workspaceFolder}",
  };
  const { launch } = readOne({ url, headers }, { TEAM: "night-shift" }, secrets);
  expect(secrets.mask(Object.values(launch.headers).join(" "))).toMatch(
    /^\[secret\] \[secret\] \S+\/workspace$/,
  );
});

test("an approval outlives a rotated key, and no other change", () => {
  const entry = { url: "https://${HOST}/mcp", headers: { a: "${KEY}" }, disabledTools: ["x"] };
  const env = { HOST: "a.example", KEY: "1", OTHER: "1" };
  const isSame = (changes, variables) =>
    readOne({ ...entry, ...changes }, { ...env, ...variables }).fingerprint ===
    readOne(entry, env).fingerprint;
  expect(isSame({ description: "Orders" }, { KEY: "2" })).toBe(true);
  expect([
    isSame({}, { HOST: "b.example" }),
    isSame({ headers: { a: "${OTHER}" } }),
    isSame({ oauth: { scopes: "admin" } }),
    isSame({ disabledTools: [] }),
  ]).not.toContain(true);
});

test("plugins bring servers in each of their ways; the home's wins, and a broken plugin costs only itself", () => {
  const manifest = (name) => `plugins/${name}/.claude-plugin/plugin.json`;
  const home = makeHome({
    ".mcp.json": { mcpServers: { mine: { command: "home" } } },
    "plugins/README.md": "Not a plugin",
    [manifest("a")]: { name: "a", mcpServers: "./.mcp.json" },
    "plugins/a/.mcp.json": { rooted: { command: "${CLAUDE_PLUGIN_ROOT}/run" }, mine: { command: "plugin" } },
    [manifest("b")]: { mcpServers: { inline: { url }, rooted: { url }, files: { url } } },
    [manifest("c")]: { mcpServers: ["${CLAUDE_PLUGIN_ROOT}/conf/servers.json"] },
    "plugins/c/conf/servers.json": { mcpServers: { filed: { url } } },
    [manifest("d")]: "{ “name”: 1 }",
    [manifest("e")]: { mcpServers: "../a/.mcp.json" },
    [manifest("f")]: { name: "only-skills" },
  });
  const root = join(home.root, "plugins/a");
  const entries = entriesIn(home);
  expect(
    entries.map((entry) => [entry.name, entry.launch?.command ?? entry.launch?.url, said(entry)]),
  ).toEqual([
    ["mine", "home", ""],
    ["rooted", `${root}/run`, expect.stringMatching(/^warning .*plugins\/b: .*passed over/)],
    ["inline", url, ""],
    ["b-files", url, ""],
    ["filed", url, ""],
    ["plugins/d", undefined, expect.stringMatching(/^error .*plugin.json:1: .*curly/)],
    ["plugins/e", undefined, expect.stringContaining("inside the plugin's folder")],
  ]);
  expect(entries[1].launch.env).toEqual({ CLAUDE_PLUGIN_ROOT: root });
});

test("whatever an entry holds, it is listed, and either can be used or says why not", () => {
  const home = makeHome();
  const keys = fc.constantFrom(
    ..."command args env url type headers oauth tools disabled __proto__ x".split(" "),
  );
  const values = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(url, "sse", "${A}", "http://["));
  const property = fc.property(fc.oneof(fc.dictionary(keys, values, { maxKeys: 3 }), values), (entry) => {
    home.write(".mcp.json", { mcpServers: { a: entry } });
    const [{ launch, problems }] = entriesIn(home);
    expect(launch ?? problems[0]).toBeDefined();
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test.each([2_000, 100_000])("a file nested %i deep gets a message", (depth) => {
  const text = `{ "a": { "command": "x", "args": ${"[".repeat(depth)}${"]".repeat(depth)} } }`;
  expect(() => read(text)).toThrow("nested too deeply");
});
