// Each provider's real client, against a server that someone else wrote from the providers' documentation.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { LLMock } from "@copilotkit/aimock";
import { describe, expect, onTestFinished, test } from "vitest";
import { resolveProviders } from "../../src/config/providers.ts";
import { startIntray } from "../support/intray.ts";
import { say } from "../support/model-server.ts";

const MODELS = {
  anthropic: "claude-sonnet-5",
  bedrock: "eu.anthropic.claude-sonnet-4-5-20250929-v1:0",
  google: "gemini-3-flash",
  ollama: "qwen3:8b",
  openai: "gpt-5.6-terra",
  openrouter: "anthropic/claude-sonnet-4.5",
  own: "glm-4.6",
};
const SKILLS = Object.fromEntries(
  Object.entries(MODELS).map(([id, name]) => [id, { model: `${id}:${name}` }]),
);
const KEYS = {
  ANTHROPIC_API_KEY: "key-of-anthropic",
  AWS_BEARER_TOKEN_BEDROCK: "key-of-bedrock",
  GEMINI_API_KEY: "key-of-google",
  OLLAMA_API_KEY: "key-of-ollama",
  OPENAI_API_KEY: "key-of-openai",
  OPENROUTER_API_KEY: "key-of-openrouter",
};

/** The mock fails on one among the tools, where Bedrock documents it. */
const withoutCachePoints = (key, value) =>
  key === "tools" ? value.filter((tool) => !tool.cachePoint) : value;

/** Stands before the mock, to see requests as they were sent, and to refuse them. */
async function startProviders() {
  const mock = new LLMock({ port: 0, host: "127.0.0.1" });
  mock.on({ userMessage: "Ramble" }, { content: "All is fine except", finishReason: "length" });
  mock.on({ hasToolResult: true }, { content: "Refunded." });
  mock.on({}, { toolCalls: [{ name: "shop__refund", arguments: '{"order":"A-1","amount":120}' }] });
  await mock.start();
  const front = { sent: [], refusal: undefined };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    front.sent.push({ headers: JSON.stringify(request.headers), body });
    const { status, message, code } = front.refusal ?? {};
    const answer = status
      ? Response.json(
          { message, error: request.url === "/api/chat" ? message : { message, code } },
          { status },
        )
      : await fetch(mock.url + request.url, {
          method: "POST",
          body: JSON.stringify(body, withoutCachePoints),
        });
    response
      .writeHead(answer.status, { "Content-Type": answer.headers.get("Content-Type") })
      .end(await answer.text());
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() =>
    Promise.all([mock.stop(), new Promise((resolve) => server.close(resolve).closeAllConnections())]),
  );
  const url = `http://127.0.0.1:${server.address().port}`;
  const providers = {
    anthropic: { baseUrl: url },
    bedrock: { baseUrl: url, region: "eu-central-1" },
    google: { baseUrl: url },
    ollama: { baseUrl: url },
    openai: { baseUrl: `${url}/v1` },
    openrouter: { baseUrl: `${url}/api/v1` },
    own: { baseUrl: `${url}/v1`, apiKey: "key-of-own" },
  };
  return { front, intray: await startIntray({ config: { providers }, skills: SKILLS, env: KEYS }) };
}

test("each provider completes a pause, an edit and a resume, with its own key, and caches where it can", async () => {
  const { intray, front } = await startProviders();
  const ids = Object.keys(MODELS);
  for (const id of ids) expect(await intray.run(id), id).toMatchObject({ status: "waiting", reason: null });
  await intray.restart();

  const last = {};
  for (const action of await intray.actions()) {
    await intray.decide(action, "edit", { args: { order: "A-1", amount: 60 } });
    const run = await intray.show(action.runId);
    expect(run).toMatchObject({ status: "done", text: "Refunded." });
    const { headers, body } = front.sent.at(-1);
    expect(headers.match(/key-of-\w+/g)).toEqual([`key-of-${run.skill}`]);
    expect(JSON.stringify(body)).toMatch(/changed the arguments.*Refunded 60 on A-1/);
    last[run.skill] = body;
  }
  expect(intray.shop.got("refund")).toEqual(ids.map(() => ({ order: "A-1", amount: 60 })));

  const caching = ids.filter((id) => /cache_control|cachePoint/.test(JSON.stringify(last[id])));
  expect(caching).toEqual(["anthropic", "bedrock", "openrouter"]);
  expect(last.ollama.options.num_ctx).toBe(32_768);
  expect(last.google.tools[0].functionDeclarations[0].parametersJsonSchema.required).toEqual([
    "order",
    "amount",
  ]);
  expect(last.google.contents[1].parts.at(-1).thoughtSignature).toBeTypeOf("string");
  expect(last.google.contents[2].parts[0].functionResponse.name).toBe("shop__refund");
});

test("with each provider a wrong model parks the run, and an overloaded one is asked once and tried later", async () => {
  const { intray, front } = await startProviders();
  for (const id of Object.keys(MODELS)) {
    front.refusal = { status: 404, message: "No such model" };
    expect(await intray.run(id), id).toMatchObject({
      status: "parked",
      reason: expect.stringMatching(/No such model.*Check the model's name/),
    });
    front.refusal = { status: 503, message: "Overloaded" };
    front.sent.length = 0;
    expect(await intray.run(id), id).toMatchObject({
      status: "queued",
      reason: expect.stringContaining("Overloaded"),
    });
    expect(front.sent, id).toHaveLength(1);
  }
});

test("an answer that a provider has cut off is a failure, and so is an error inside a 200", async () => {
  const { intray, front } = await startProviders();
  // The mock's Ollama always says that it has finished.
  for (const id of Object.keys(MODELS).filter((id) => id !== "ollama"))
    expect((await intray.run(id, "Ramble")).reason, id).toContain("cut off at its token limit");
  front.refusal = { status: 200, code: 402, message: "Insufficient credits" };
  expect(await intray.run("openrouter")).toMatchObject({
    status: "parked",
    reason: expect.stringContaining("Insufficient credits"),
  });
});

test("a localOnly skill refuses a hosted model, and a provider that is not there is named", async () => {
  const models = [
    "openai:scripted",
    "ollama:gpt-oss:120b-cloud",
    "antropic:claude",
    "bedrock:nova",
    "rack:llama",
  ];
  const skills = Object.fromEntries(
    models.map((model, index) => [`s${index}`, { model, localOnly: !/^(antropic|bedrock)/.test(model) }]),
  );
  const intray = await startIntray({ skills });
  const baseUrl = `${intray.model.url}/v1`;
  await intray.reconfigure({ providers: { openai: { baseUrl }, rack: { baseUrl, local: true } } });
  // A proxy on this machine may well pass everything on.
  await expect(intray.run("s0")).rejects.toThrow("It is localOnly, and openai:scripted is hosted");
  await expect(intray.run("s1")).rejects.toThrow("is hosted");
  await expect(intray.run("s2")).rejects.toThrow('Did you mean "anthropic"?');
  await expect(intray.run("s3")).rejects.toThrow("needs a region");
  expect(intray.model.requests).toEqual([]);
  expect(await intray.run("s4")).toMatchObject({ status: "done" });
});

test("what was read from the cache costs its own price", async () => {
  const prices = { "openai:scripted": { input: 10_000, cachedInput: 1000, output: 0 } };
  const intray = await startIntray({ config: { prices } });
  intray.model.script({ ...say("Done."), cached: 80 });
  await intray.run("support");
  expect((await intray.get("/stats")).total).toMatchObject({ tokens: 100, cost: 0.18 });
});

describe("Ollama's own variable", () => {
  test.each([
    [undefined, "http://127.0.0.1:11434", true],
    ["0.0.0.0:8000", "http://127.0.0.1:8000", true],
    ["rack", "http://rack:11434", false],
    ["https://ollama.com", "https://ollama.com", false],
  ])("as %s", (OLLAMA_HOST, baseUrl, isLocal) =>
    expect(resolveProviders({}, { OLLAMA_HOST }).get("ollama")).toMatchObject({ baseUrl, isLocal }),
  );
});
