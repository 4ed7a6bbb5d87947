import { validate } from "@readme/openapi-parser";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { SCHEMAS } from "../../src/cli/schemas.ts";
import { apiRoutes } from "../../src/http/api.ts";
import { clientRoutes } from "../../src/http/clients-api.ts";
import { TOKEN } from "../support/api.ts";
import { CLIENT_TOKEN, startWithClient } from "../support/clients.ts";
import { call, say } from "../support/model-server.ts";
import { ended } from "../support/replay.ts";

const document = SCHEMAS.openapi();
const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
);

test.each(Object.keys(SCHEMAS))(
  "docs/schemas/%s.json is up to date: npm run schemas writes it",
  async (name) => {
    await expect(`${JSON.stringify(SCHEMAS[name](), null, 2)}\n`).toMatchFileSnapshot(
      `../../docs/schemas/${name}.json`,
    );
  },
);

test("the OpenAPI document is valid, and has every route of the API and no other", async () => {
  expect(await validate(structuredClone(document))).toMatchObject({ valid: true });
  const served = [apiRoutes, clientRoutes]
    .flatMap((routesOf) => routesOf({ store: {} }).routes)
    .filter(({ method }) => method !== "ALL")
    .map(({ method, path }) => `${method} /api${path.replace(/:(\w+)(\{.*\})?/g, "{$1}")}`);
  expect(routes.toSorted()).toEqual([...served, "POST /mcp", "POST /hooks/{trigger}"].sort());
});

test("each route that answers in JSON answers as the document says", async () => {
  const triggers = {
    hook: { skill: "support", webhook: { secret: TOKEN } },
    daily: { skill: "support", cron: "0 3 * * *" },
  };
  const rotas = { sre: { people: ["lead", "ops"], every: "1w", from: "2026-06-01 09:00" } };
  const intray = await startWithClient(
    { interruptOn: { "client:look": false } },
    { config: { triggers, rotas } },
  );
  intray.model.script(call("shop__refund", { order: "A-1", amount: 5 }), say("Refunded."));
  const ajv = addFormats(new Ajv2020({ strict: false }));
  const untried = new Set(routes);

  async function ask(route, { id, query = "", body } = {}) {
    const [method, path] = route.split(" ");
    const { responses, security } = document.paths[path][method.toLowerCase()];
    const response = await fetch(intray.service().url + path.replace(/\{\w+\}/, id) + query, {
      method,
      headers: {
        Authorization: `Bearer ${security ? CLIENT_TOKEN : TOKEN}`,
        "Content-Type": "application/json",
      },
      body: JSON.stringify(body),
    });
    const { schema } = (response.ok ? responses[response.status] : responses.default).content[
      "application/json"
    ];
    const answer = await response.json();
    ajv.validate({ ...schema, components: document.components }, answer);
    expect(ajv.errors, route).toBeNull();
    untried.delete(route);
    await intray.settle();
    return answer;
  }

  const { id } = await ask("POST /api/runs", { body: { skill: "support" } });
  const [action] = (await ask("GET /api/inbox")).items;
  await ask("GET /api/actions/{id}", action);
  await ask("POST /api/actions/{id}/decision", { id: action.id, body: { type: "approve" } });
  const { letterId } = await ask("GET /api/runs/{id}", { id });
  for (const box of ["unread", "all"]) await ask("GET /api/inbox", { query: `?box=${box}` });
  await ask("GET /api/letters/{id}", { id: letterId });
  await ask("POST /api/letters/{id}/rating", { id: letterId, body: { useful: true } });
  await ask("POST /api/letters/{id}/read", { id: letterId });
  const { runs } = await ask("POST /hooks/{trigger}", { id: "hook", body: {} });
  expect((await ask("GET /api/inbox")).items[0].repeats).not.toBeNull();
  await ask("POST /api/runs/{id}/cancel", { id: runs[0] });
  expect(await ask("POST /api/runs/{id}/retry", { id })).toHaveProperty("error");
  const [taught] = (await intray.run("support")).actionIds;
  await intray.decide({ id: taught }, "reject", { message: "Ask first.", remember: true });
  const [piece] = (await ask("GET /api/guidance")).items;
  for (const route of ["DELETE /api/guidance/{id}", "POST /api/guidance/{id}/restore"])
    expect(await ask(route, piece)).toEqual(piece);
  await intray.reconfigure({ rules: [{ tool: "mcp:shop:refund", approvers: ["ops"] }] });
  const heldUp = await intray.run("support");
  expect((await ask("GET /api/held-up")).items).toHaveLength(1);
  for (const [route, id] of [
    ["POST /api/runs/{id}/nudge", heldUp.id],
    ["POST /api/actions/{id}/nudge", heldUp.actionIds[0]],
    ["POST /api/actions/{id}/withdraw", heldUp.actionIds[0]],
  ])
    expect(await ask(route, { id })).not.toHaveProperty("error");
  for (const route of ["POST /api/rotas/{name}/take", "POST /api/rotas/{name}/give-back"])
    expect(await ask(route, { id: "sre", body: { person: "ops" } })).not.toHaveProperty("error");
  const replay = await ask("POST /api/replays", { body: { target: "support" } });
  await ended(intray, replay);
  for (const route of ["GET /api/replays/{id}", "POST /api/replays/{id}/cancel"])
    expect((await ask(route, replay)).runs).not.toHaveLength(0);
  const times = { times: ["2026-06-01T08:00:00Z", "2026-12-01T08:00:00Z"] };
  expect(await ask("POST /api/times", { body: times })).toEqual({
    times: ["Mon 1 Jun, 10:00", "Tue 1 Dec, 09:00"],
  });
  await ask("GET /api/people/{id}", { id: "ops" });
  expect((await ask("POST /api/people/{id}/disable", { id: "ops" })).leftBehind).not.toBeNull();
  await ask("POST /api/people/{id}/enable", { id: "ops" });
  const look = (key) => ask("POST /api/asks", { body: { key, tool: "look", args: {} } });
  const [made, withdrawn] = [await look("made"), await look("withdrawn")];
  for (const [route, request] of [
    ["GET /api/asks", { query: "?key=made" }],
    ["GET /api/asks/{id}", { id: made.id, query: "?wait=30s" }],
    ["POST /api/asks/{id}/claim", made],
    ["POST /api/asks/{id}/outcome", { id: made.id, body: { ok: true } }],
    ["POST /api/asks/{id}/withdraw", withdrawn],
    ["POST /api/letters", { body: { text: "Done." } }],
  ])
    expect(await ask(route, request)).not.toHaveProperty("error");
  for (const route of routes.filter((each) => untried.has(each) && !/\{|events|audit|mcp/.test(each)))
    await ask(route);
  expect([...untried]).toEqual([
    "GET /api/runs/{id}/attachments/{number}",
    "GET /api/audit",
    "GET /api/audit/effects",
    "GET /api/events",
    "POST /mcp",
  ]);
});
