// Specs that other people wrote, and what goes on the wire.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { openApi, startApi, tryEveryOperation } from "./server.ts";

const EXAMPLES = dirname(createRequire(import.meta.url).resolve("@readme/oas-examples/package.json"));
const example = (path) => join(EXAMPLES, path);

test("every operation of every example can be called, and no faulty call is sent", async () => {
  const server = await startApi();
  const specs = ["2.0", "3.0", "3.1"].flatMap((version) =>
    readdirSync(example(`${version}/json`)).flatMap((name) =>
      name.endsWith(".json") ? example(`${version}/json/${name}`) : [],
    ),
  );
  const results = [];
  for (const spec of specs) results.push(await tryEveryOperation(spec, server));
  expect(results.flatMap(({ refused }) => refused)).toEqual([]);
  expect([specs.length, results.reduce((sum, { operations }) => sum + operations, 0)]).toEqual([60, 660]);
});

async function withSpec(paths, settings, more = {}) {
  const [home, server] = [makeHome({ "spec.json": { openapi: "3.0.3", paths, ...more } }), await startApi()];
  return { ...(await openApi(join(home.root, "spec.json"), server, settings)), server };
}

const taking = (parameter) => ({
  [parameter.in === "path" ? "/a/{c}/z" : "/a"]: {
    get: { operationId: "op", parameters: [{ name: "c", ...parameter }] },
  },
});

// biome-ignore format: a table
test.each([
  [{ in: "query" }, ["a b", "c&d"], "/a?c=a%20b&c=c%26d"],
  [{ in: "query", explode: false }, ["a,b", "c"], "/a?c=a%2Cb,c"],
  [{ in: "query" }, { R: 1, G: 2 }, "/a?R=1&G=2"],
  [{ in: "query", style: "pipeDelimited" }, [1, 2], "/a?c=1%7C2"],
  [{ in: "query", style: "deepObject" }, { R: 1 }, "/a?c%5BR%5D=1"],
  [{ in: "query", style: "deepObject" }, ["a"], "/a?c%5B0%5D=a"],
  [{ in: "query", content: { "application/json": {} } }, { R: 1 }, "/a?c=%7B%22R%22%3A1%7D"],
  [{ in: "path" }, "x/y?z#", "/a/x%2Fy%3Fz%23/z"],
  [{ in: "path", style: "label", explode: true }, [1, 2], "/a/.1.2/z"],
  [{ in: "path", style: "matrix", explode: true }, [1, 2], "/a/;c=1;c=2/z"],
])("%j sends %j as %s", async (parameter, c, url) => {
  const { call, server } = await withSpec(taking(parameter));
  await call("op", { c });
  expect(server.requests).toMatchObject([{ url: `/v1${url}` }]);
});

test("no value leaves its place in the path, the query or a header, or replaces a credential", async () => {
  const parameters = [
    { name: "p", in: "path" },
    { name: "q", in: "query" },
    { name: "h", in: "header" },
    { name: "key", in: "query" },
    { name: "X-Key", in: "header" },
  ];
  const { call, server, tools } = await withSpec(
    { "/a/{p}/z": { get: { operationId: "op", parameters } } },
    { query: { key: "k" }, headers: { "x-key": "k" } },
  );
  expect(Object.keys(tools[0].schema.properties)).toEqual(["p", "q", "h"]);
  const text = fc.string({
    unit: fc.constantFrom("..", ".", "/", "\\", "%2e", "?", "#", "&key=", "\r\n", "a", "b", "好", "\ud800"),
    maxLength: 3,
  });
  let sent = 0;
  const property = fc.asyncProperty(
    text,
    fc.oneof(text, fc.dictionary(fc.constantFrom("key", "r"), text)),
    fc.oneof(text, fc.constant("a")),
    async (p, q, h) => {
      server.requests.length = 0;
      const { kind } = await call("op", { p, q, h });
      if (kind !== "done") return void expect([kind, server.requests]).toEqual(["failed", []]);
      const url = new URL(server.requests[0].url, server.url);
      expect(url.pathname.split("/").map(decodeURIComponent)).toEqual(["", "v1", "a", p, "z"]);
      expect([url.searchParams.getAll("key"), server.requests[0].headers["x-key"]]).toEqual([["k"], "k"]);
      sent++;
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 200 });
  expect(sent).toBeGreaterThan(20);
});

test("odd names, choices and patterns are checked as their spec means", async () => {
  const text = { type: "string" };
  const schema = {
    properties: {
      amount: { type: "integer" },
      words: { ...text, pattern: "^([a-z]+\\s?)*$" },
      code: { ...text, pattern: "^\\d\\-\\d$" },
    },
    oneOf: ["card", "iban"].map((name) => ({ required: [name], properties: { [name]: text } })),
  };
  const parameters = [{ name: "filter[v]", in: "query", schema: { ...text, enum: [1, 2] } }];
  const { call, server } = await withSpec({
    "/a": {
      post: { operationId: "op", parameters, requestBody: { content: { "application/json": { schema } } } },
    },
  });
  const faults = { amount: "ten", typo: 1, words: `${"word ".repeat(40)}!`, code: "nonsense" };
  for (const [name, value] of Object.entries(faults))
    expect((await call("op", { body: { iban: "x", [name]: value } })).text).toContain(
      `Nothing was sent. body: At ${name}:`,
    );
  await call("op", { filter_v: "1", body: { iban: "x", code: "1-2" } });
  expect(server.requests).toMatchObject([{ url: "/v1/a?filter%5Bv%5D=1" }]);
});

test("Swagger's forms, files and lists go as it says, from YAML as from JSON", async () => {
  const server = await startApi();
  const { call } = await openApi(example("2.0/yaml/petstore.yaml"), server, {
    basic: { user: "ann", password: "pw" },
  });
  await call("updatePetWithForm", { petId: 7, name: "Rex & co" });
  await call("uploadFile", { petId: 7, file: "woof" });
  await call("findPetsByStatus", { status: ["sold", "pending"] });
  await call("addPet", { name: "Rex", photoUrls: [] });
  expect(server.requests).toMatchObject([
    { url: "/v1/pet/7", body: "name=Rex%20%26%20co", headers: { authorization: `Basic ${btoa("ann:pw")}` } },
    {
      body: expect.stringMatching(/filename="file".*woof/s),
      headers: { "content-type": expect.stringContaining("boundary=") },
    },
    { url: "/v1/pet/findByStatus?status=sold&status=pending" },
    { body: '{"name":"Rex","photoUrls":[]}', headers: { "content-type": "application/json" } },
  ]);
});

test("a spec may be in several files, or saved by Windows; one that cannot be read says why", async () => {
  const server = await startApi();
  const petstore = readFileSync(example("3.0/json/petstore.json"), "utf8").replaceAll("\n", "\r\n");
  const pointing = ($ref) => ({ openapi: "3.1.0", paths: { "/a": { $ref } } });
  const home = makeHome({
    ...{ "bom.json": `\ufeff${petstore}`, "wide.json": Buffer.from(`\ufeff${petstore}`, "utf16le") },
    ...{ "split.yaml": pointing("parts/a.yaml"), "parts/a.yaml": { get: {} } },
    ...{
      "remote.yaml": pointing(`${server.url}/a.yaml`),
      "nosy.yaml": pointing(".mcp.json"),
      "other.yaml": { name: "x" },
      "broken.json": "{",
    },
  });
  const open = async (name) => {
    const { tools, problems } = await openApi(join(home.root, name), server);
    return tools?.[0].ref ?? problems[0].message;
  };
  expect([await open("bom.json"), await open("split.yaml")]).toEqual(["api:x:updatePet", "api:x:get_a"]);
  expect(await open("wide.json")).toContain("Save it as UTF-8");
  for (const name of ["remote.yaml", "nosy.yaml"]) expect(await open(name)).toContain("may refer only to");
  expect(await open("other.yaml")).toContain("does not say");
  expect(await open("broken.json")).toContain("cannot be read");
  expect(await open("gone.json")).toContain("does not exist");
  expect(server.requests).toEqual([]);
});
