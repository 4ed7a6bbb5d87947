// What providers want back, and what they refuse. The real clients, against stand-ins that are as strict as they are.
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { reasoningOf } from "../../src/agent/model/clients/reasoning.ts";
import { callModel } from "../../src/agent/model/request.ts";
import { transcript } from "../../src/agent/model/transcript.ts";
import { providers as providersSchema, resolveProviders } from "../../src/config/providers.ts";
import { Secrets } from "../../src/lib/secrets.ts";
import { fakeClock } from "../support/clock.ts";
import { startIntray } from "../support/intray.ts";
import { call, calls, say } from "../support/model-server.ts";
import { startStrictProviders } from "../support/strict-providers.ts";

const REASONERS = {
  anthropic: "claude-sonnet-5",
  bedrock: "eu.anthropic.claude-opus-5-5",
  deepseek: "deepseek-v4-pro",
  google: "gemini-flash-latest",
  "google-compatible": "gemini-flash-latest",
  ollama: "qwen3:8b",
  openai: "gpt-6-astra",
  openrouter: "google/gemini-3.5-flash",
  qwen: "qwen3-32b",
};
const HEADER = "x9Kq2mVb7Lr4Tz8Wc3Nd";

/** The turns whose reasoning a request has. */
const thoughtsIn = ({ body }) => [...new Set(JSON.stringify(body).match(/(?<=thought-)\d/g))].map(Number);

test("on each provider a run of three steps takes three requests, and has its reasoning back after a restart", async () => {
  const standIn = await startStrictProviders([
    { ...calls(["shop__status"], ["shop__echo", { value: 1 }]), text: "Looking." },
    call("shop__refund", { order: "A-1", amount: 120 }, "It came broken."),
    say("Refunded."),
  ]);
  const ids = Object.keys(REASONERS);
  const more = {
    headers: { "X-Team": "${TEAM}" },
    body: { metadata: { team: "ops" } },
    maxOutputTokens: 64_000,
  };
  const intray = await startIntray({
    config: { providers: Object.fromEntries(ids.map((id) => [id, { ...standIn.entryFor(id), ...more }])) },
    skills: Object.fromEntries(ids.map((id) => [id, { model: `${id}:${REASONERS[id]}` }])),
    env: { TEAM: HEADER },
  });
  for (const id of ids)
    expect(await intray.run(id, `Our team is ${HEADER}`), id).toMatchObject({
      status: "waiting",
      reason: null,
    });
  await intray.restart();

  for (const action of await intray.actions()) {
    await intray.decide(action, "edit", { args: { order: "A-1", amount: 60 } });
    const run = await intray.show(action.runId);
    expect(run).toMatchObject({ status: "done", text: "Refunded." });
    expect(JSON.stringify(run)).not.toContain("thought-");
  }
  for (const id of ids) {
    const sent = standIn.requests.filter(({ provider }) => provider === id);
    expect(sent.map(thoughtsIn), id).toEqual([[], [0], [0, 1]]);
    expect(sent[2], id).toMatchObject({ headers: { "x-team": HEADER }, body: more.body });
    expect(JSON.stringify(sent[2].body), id).toMatch(/(tokens|num_predict)":64000/i);
    expect(JSON.stringify(sent[2].body), id).not.toContain(HEADER);
  }

  const quota = { error: { message: "Try later", code: "insufficient_quota" } };
  standIn.respond = (response) => response.writeHead(429).end(JSON.stringify(quota));
  expect(await intray.run("openai")).toMatchObject({ status: "parked" });
  expect((await intray.get("/status")).parts.filter(({ fault }) => fault)).toMatchObject([
    { kind: "model", fault: { nextStep: expect.stringContaining("balance") } },
  ]);
});

const tool = (name) => ({ ref: `mcp:shop:${name}`, description: "", schema: { type: "object" } });

/** A thread with no service, in which every turn is the same. `step` takes the next, and returns the requests it took. */
async function startThread(entries = {}, turn = call("shop__status")) {
  const standIn = await startStrictProviders([turn]);
  const secrets = new Secrets();
  const ctx = { signal: new AbortController().signal, deps: { clock: fakeClock(0), secrets } };
  const run = { id: "r", createdAt: 0, input: '"Go"' };
  const history = [];
  const accesses = {};
  async function ask(
    named,
    { tools = [tool("status")], maxBytes = 100_000, images = [], earlierRuns = [] } = {},
  ) {
    const [provider, name] = named.split(":");
    const entry = { ...standIn.entryFor(provider), ...entries[provider] };
    accesses[provider] ??= resolveProviders({ [provider]: entry }, {}).get(provider);
    const situation = {
      run,
      history,
      earlierRuns,
      events: [],
      vars: {},
      ownerVars: {},
      timezone: "UTC",
      locale: "en",
    };
    const { messages } = transcript("Help.", situation, maxBytes, images);
    return callModel(ctx, { provider, name, access: accesses[provider] }, messages, tools);
  }
  async function step(named, options = {}) {
    const answer = await ask(named, options);
    const made = { step: history.length, position: 0, tool: "mcp:shop:status", proposedArgs: "{}" };
    const settled = { ...made, runId: "r", state: "done", result: options.result ?? "Well" };
    history.push({ source: "model", text: answer.text, reasoning: reasoningOf(answer), calls: [settled] });
    return standIn.requests.splice(0);
  }
  const answering = (status, body) => {
    standIn.respond = (response) => response.writeHead(status).end(JSON.stringify(body));
  };
  return { standIn, secrets, history, ask, step, answering };
}

describe.each(["anthropic:claude-sonnet-5", "bedrock:eu.anthropic.claude-opus-5-5"])("%s", (claude) => {
  test("is sent no thinking from before a change to its tools or its thread, and all that came after", async () => {
    const { step } = await startThread();
    const tools = [tool("status"), tool("read")];
    const result = "x".repeat(1900);
    const sent = [];
    for (const options of [{}, {}, { tools, result }, { tools, result }, { tools, result }])
      sent.push(...(await step(claude, options)));
    for (const _ of [0, 1]) sent.push(...(await step(claude, { tools, maxBytes: 9000 })));
    expect(JSON.stringify(sent[5].body)).toContain("Folded away");
    expect(sent.map(thoughtsIn)).toEqual([[], [0], [], [2], [2, 3], [], [5]]);
  });

  test("gets images in the result with no text after it, and is not refused once they are gone", async () => {
    const { step } = await startThread();
    await step(claude);
    const [{ body }] = await step(claude, { images: [{ mimeType: "image/png", base64: "AAAA" }] });
    const blocks = body.messages.at(-1).content.filter(({ cachePoint }) => !cachePoint);
    expect(blocks).toHaveLength(1);
    expect(JSON.stringify((blocks[0].toolResult ?? blocks[0]).content)).toMatch(
      /Well.*data too.*image.*AAAA/,
    );
    expect((await step(claude)).map(thoughtsIn)).toEqual([[0]]);
  });
});

test("a Claude under another name shows by one refusal that it binds its thinking", async () => {
  const { step } = await startThread();
  const sent = [];
  for (const name of ["a", "b", "b", "c"]) sent.push(await step("anthropic:house", { tools: [tool(name)] }));
  expect(sent.map((requests) => requests.map(thoughtsIn))).toEqual([[[]], [[0], []], [[1]], [[]]]);
});

test("Claude is not sent back the blank text that it wrote before a call", async () => {
  const { step } = await startThread({}, call("shop__status", {}, "\n\n"));
  await step("anthropic:claude-sonnet-5");
  expect((await step("anthropic:claude-sonnet-5")).map(thoughtsIn)).toEqual([[0]]);
});

test("a server of the operator's own gets nothing that the environment holds for Anthropic or OpenAI", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["ANTHROPIC_AUTH_TOKEN", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]) vi.stubEnv(name, HEADER);
  for (const name of ["ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS"])
    vi.stubEnv(name, `X-Gateway-Key: ${HEADER}\nAuthorization: Bearer ${HEADER}`);
  const { ask, answering, standIn } = await startThread({ house: { api: "anthropic" } });
  answering(400, {});
  for (const named of ["house:model", "deepseek:model"]) await expect(ask(named)).rejects.toThrow();
  const sent = standIn.requests.map(({ headers }) => headers);
  expect(sent).toMatchObject([{ "x-api-key": "made-up-key" }, { authorization: "Bearer made-up-key" }]);
  expect(JSON.stringify(sent)).not.toContain(HEADER);
});

test("reasoning goes to no other model, and one that insists on some gets a placeholder", async () => {
  const { step } = await startThread();
  const models = [
    "anthropic:claude-opus-5",
    "anthropic:claude-sonnet-5",
    ...["google", "openai", "deepseek", "qwen", "google-compatible", "ollama"].map((id) => `${id}:same`),
  ];
  for (const named of models) expect((await step(named)).flatMap(thoughtsIn), named).toEqual([]);
  for (const [turn, named] of models.entries())
    expect((await step(named)).map(thoughtsIn), named).toEqual([[turn]]);
});

test("a follow-up has the reasoning and the phase of the letter that it answers", async () => {
  const { ask, standIn } = await startThread({}, say("Done."));
  const letter = {
    source: "model",
    text: "Done.",
    reasoning: reasoningOf(await ask("openai:model")),
    calls: [],
  };
  const run = { id: "first", createdAt: 0, input: '"Go"', text: "Done.", reason: null, tally: null };
  await ask("openai:model", { earlierRuns: [{ run, history: [letter] }] });
  expect(standIn.requests[1].body.input.slice(2)).toMatchObject([
    { type: "reasoning", id: "thought-0" },
    { phase: "final_answer" },
    { role: "user" },
  ]);
});

test("reasoning with a secret in it is not kept", async () => {
  const { step, secrets, history } = await startThread();
  secrets.add("thought-0");
  for (const _ of [0, 1]) await step("deepseek:model");
  expect(history.map(({ reasoning }) => reasoning?.includes("thought-"))).toEqual([undefined, true]);
});

test.each([
  ["dashscope:qwen3-32b", {}, [2, 1, 1]],
  ["groq:model", {}, [1, 2, 1]],
  ["azure:gpt-5.6-terra", { maxOutputTokens: 500 }, [3, 1, 1]],
  ["azure:gpt-6-astra", {}, [3, 1, 1]],
  ["azure:gpt-6-astra", { api: "responses" }, [1, 1, 1]],
  ["dashscope:qwen3-32b", { body: { enable_thinking: false } }, [1, 1, 1]],
])("what a refusal from %s teaches is remembered (%j)", async (named, entry, requests) => {
  const { step } = await startThread({ [named.split(":")[0]]: entry });
  const taken = [];
  for (const _ of requests) taken.push((await step(named)).length);
  expect(taken).toEqual(requests);
});

test("an API that the operator has chosen is kept to, and a field can be taken out", async () => {
  const entry = { api: "chat-completions", maxOutputTokens: 500, body: { max_tokens: null } };
  const { ask, standIn } = await startThread({ azure: entry });
  await expect(ask("azure:gpt-6-astra")).rejects.toThrow("does not support 'none'");
  expect(standIn.requests.map(({ path }) => path)).toEqual(Array(2).fill("/azure/chat/completions"));
});

test("an entry cannot send a provider's key to another's API, or replace the thread", () => {
  const { error } = providersSchema.safeParse({ anthropic: { api: "responses", body: { messages: [] } } });
  expect(error.issues.map(({ path }) => path.join("."))).toEqual([
    "anthropic.api",
    "anthropic.body.messages",
  ]);
});

const overQuota = (quotaId) => ({
  message: "You exceeded your current quota, please check your plan and billing details.",
  details: [{ violations: [{ quotaId }] }, { retryDelay: "37.5s" }],
});
const heldUp = (key) => ({ stop: { outcome: { isHeldUp: true } }, fault: { nextStep: { key } } });
const NO_CREDIT = heldUp("checkModelAccount");

test.each([
  [
    "google",
    429,
    overQuota("GenerateRequestsPerMinutePerProjectPerModel"),
    { stop: { retryAfterMs: 37_500 } },
  ],
  ["google", 429, overQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), NO_CREDIT],
  ["google", 400, { message: "Bad", details: [{ reason: "API_KEY_INVALID" }] }, heldUp("renewModelKey")],
  ["anthropic", 429, { message: "No", details: { error_code: "enforced_spend_limit_reached" } }, NO_CREDIT],
  ["anthropic", 429, { message: "Slow down" }, { stop: { name: "TransientFault" } }],
  ["deepseek", 402, { message: "Insufficient Balance" }, NO_CREDIT],
  ["dashscope", 400, { message: "Range of input length should be [1, 30720]" }, { isTooLong: true }],
  ["qwen", 400, { message: "Bad field", input: "My credit balance is wrong" }, { isTooLong: false }],
])("what %s means by %i %j", async (provider, status, error, meaning) => {
  const { ask, answering, standIn } = await startThread();
  answering(status, { error });
  await expect(ask(`${provider}:model`)).rejects.toMatchObject(meaning);
  expect(standIn.requests).toHaveLength(1);
});

test.each([
  ["anthropic", { content: [], stop_reason: "refusal", stop_details: { explanation: "No." } }, "refusal"],
  ["google", { promptFeedback: { blockReason: "OTHER", blockReasonMessage: "No." } }, "content_filter"],
  ["qwen", { choices: [{ finish_reason: "stop", message: { role: "assistant", refusal: "No." } }] }, "stop"],
  [
    "openai",
    { status: "completed", output: [{ type: "message", content: [{ type: "refusal", refusal: "No." }] }] },
    "completed",
  ],
])("a refusal from %s comes with its explanation", async (provider, body, ending) => {
  const { ask, answering } = await startThread();
  answering(200, body);
  const { refusal, finish_reason, stop_reason, status } = (await ask(`${provider}:model`)).response_metadata;
  expect([refusal, stop_reason ?? status ?? finish_reason]).toEqual(["No.", ending]);
});

test("a provider that cannot be reached is reported with the cause", async () => {
  const names = ["anthropic", "google", "ollama", "openai"];
  const { ask, standIn } = await startThread();
  standIn.respond = (response) => response.socket.resetAndDestroy();
  for (const name of names) await expect.soft(ask(`${name}:model`), name).rejects.toThrow("ECONNRESET");
});

test("of an answer of 40 MB, each client reads only the start", async () => {
  const { ask, standIn } = await startThread();
  const megabyte = Buffer.alloc(1_000_000, "a");
  let sending;
  standIn.respond = (response) => {
    sending = pipeline(Readable.from(Array(40).fill(megabyte)), response).catch(({ code }) => code);
  };
  for (const provider of ["anthropic", "bedrock", "google", "ollama", "openai", "qwen"]) {
    await expect(ask(`${provider}:model`), provider).rejects.toMatchObject({
      outcome: { status: "parked" },
      message: `The model ${provider}:model sent an answer of over 4 MB, which was not read.`,
    });
    expect(await sending, provider).toBe("ERR_STREAM_PREMATURE_CLOSE");
  }
});
