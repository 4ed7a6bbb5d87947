// An API on loopback that writes down each request.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, onTestFinished } from "vitest";
import { apis } from "../../src/config/apis.ts";
import { systemClock } from "../../src/lib/clock.ts";
import { Secrets } from "../../src/lib/secrets.ts";
import { Apis } from "../../src/tools/apis/apis.ts";
import { argumentFaults } from "../../src/tools/arguments.ts";

/** `answers` are `[status, body, headers]` or "drop", one for each request. After them it says `{}`. */
export async function startApi() {
  const api = { requests: [], answers: [] };
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    api.requests.push({ method, url, headers, body: await text(request) });
    const answer = api.answers.shift() ?? [200, "{}"];
    if (answer === "drop") request.socket.destroy();
    else response.writeHead(answer[0], answer[2]).end(answer[1]);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return Object.assign(api, {
    url: `http://127.0.0.1:${port}`,
    stop: () => void server.close(),
    listen: () => once(server.listen(port, "127.0.0.1"), "listening"),
  });
}

export async function openApi(spec, server, settings = {}) {
  const all = new Apis({ clock: systemClock, secrets: new Secrets() });
  const problems = await all.use(apis.parse({ x: { spec, baseUrl: `${server.url}/v1/`, ...settings } }));
  const call = (name, args) => all.call(`api:x:${name}`, args, new AbortController().signal);
  return { problems, tools: all.offer("api:x").tools, call };
}

const BY_FORMAT = {
  ...{
    date: "2026-06-01",
    "date-time": "2026-06-01T10:00:00Z",
    email: "a@example.com",
    ipv4: "10.0.0.1",
    ipv6: "::1",
  },
  uuid: "123e4567-e89b-42d3-a456-426614174000",
};

/** A value with only what the schema requires. */
function least(schema = {}) {
  if ("const" in schema || schema.enum) return schema.const ?? schema.enum[0];
  if (schema.anyOf) {
    const {
      anyOf: [first],
      ...own
    } = schema;
    const required = [...(own.required ?? []), ...(first.required ?? [])];
    return least({ ...own, ...first, required, properties: { ...own.properties, ...first.properties } });
  }
  const type = [schema.type ?? (schema.required?.length ? "object" : "string")].flat()[0];
  if (type === "object")
    return Object.fromEntries(
      (schema.required ?? Object.keys(schema.properties ?? {}).slice(0, 1)).map((name) => [
        name,
        least(schema.properties?.[name]),
      ]),
    );
  if (type === "array") return Array(schema.minItems ?? 1).fill(least(schema.items));
  if (type !== "string")
    return { boolean: true, null: null }[type] ?? schema.minimum ?? (schema.exclusiveMinimum ?? 0) + 1;
  if (schema.pattern)
    return fc.sample(
      fc
        .stringMatching(new RegExp(schema.pattern))
        .filter(({ length }) => length <= (schema.maxLength ?? 99)),
      { seed: 1, numRuns: 1 },
    )[0];
  return BY_FORMAT[schema.format] ?? "x".repeat(schema.minLength || 1);
}

/** Calls each operation rightly, with an argument too many, and with one too few. Returns those whose right call was refused. */
export async function tryEveryOperation(spec, server) {
  const { problems, tools, call } = await openApi(spec, server);
  expect(problems).toEqual([]);
  const refused = [];
  for (const { ref, schema, description, unusable } of tools) {
    const [name, args] = [ref.slice("api:x:".length), least(schema)];
    server.requests.length = 0;
    expect(Object.keys(argumentFaults(schema, { ...args, stray: 1 })), ref).toContain("stray");
    expect((await call(name, { ...args, stray: 1 })).kind, ref).toBe("failed");
    if (schema.required.length > 0) expect((await call(name, {})).kind, ref).toBe("failed");
    expect(server.requests, ref).toEqual([]);

    const outcome = await call(name, args);
    if (unusable)
      expect([outcome.text, server.requests], ref).toEqual([expect.stringContaining("deprecated"), []]);
    else if (outcome.kind !== "done") refused.push(`${name}: ${outcome.text ?? JSON.stringify(outcome)}`);
    else {
      const [method, path] = description.split(/[ #]/);
      const pattern = encodeURI(path.replace(/\{[^}]+\}/g, "@@"))
        .replace(/[.?*+()$]/g, "\\$&")
        .replaceAll("@@", "[^/]+");
      expect(server.requests, ref).toMatchObject([
        { method, url: expect.stringMatching(`^/v1${pattern}([?&]|$)`) },
      ]);
    }
  }
  return { operations: tools.length, deprecated: tools.filter(({ unusable }) => unusable).length, refused };
}
