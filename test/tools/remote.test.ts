import { describe, expect, test } from "vitest";
import { Secrets } from "../../src/lib/secrets.ts";
import { McpServer } from "../../src/tools/mcp/server.ts";
import { fakeClock } from "../support/clock.ts";
import { startRemote } from "../support/remote-server.ts";
import { openToolbox } from "../support/toolbox.ts";

const SENT = { kind: "done", text: "Sent" };

describe.each([
  ["streamable HTTP", "http", "/mcp", false],
  ["HTTP with plain answers", "http", "/mcp", true],
  ["SSE", "sse", "/sse", false],
  ["SSE that a file calls http", "http", "/sse", false],
])("over %s", (_, type, path, json) => {
  async function connect() {
    const remote = await startRemote({ json });
    const entry = { type, url: remote.origin + path, headers: { Authorization: "Bearer ${PASS}" } };
    return { remote, ...(await openToolbox(entry, { env: { PASS: "open-sesame" } })) };
  }

  test("headers are sent and masked, and calls that meet an expired session are each made once", async () => {
    const { remote, call } = await connect();
    expect(await call("whoami")).toEqual({ kind: "done", text: "Bearer [secret]" });
    remote.forgetSessions();
    expect(await Promise.all([call("send"), call("send"), call("send")])).toEqual([SENT, SENT, SENT]);
    expect(remote.made).toEqual(["whoami", "send", "send", "send"]);
    expect(new Set(remote.requests.map(({ authorization }) => authorization))).toEqual(
      new Set(["Bearer open-sesame"]),
    );
  });

  test("a lost answer and one of 12 MB are cut off at once, never repeated, and the server works afterwards", async () => {
    const { remote, call, pass } = await connect();
    expect((await call("vanish")).kind).toBe("cut-off");
    await pass(1);
    expect(await call("flood", { size: 12_000_000 })).toMatchObject({
      kind: "cut-off",
      cause: { key: "answerTooLarge" },
    });
    await pass(2);
    expect(await call("send")).toEqual(SENT);
    expect(remote.made).toEqual(["vanish", "flood", "send"]);
  });

  test("a call whose connection is refused is known not to have been made", async () => {
    const { remote, call, offer, pass } = await connect();
    remote.stopListening();
    expect(await call("send")).toMatchObject({
      isUnsent: true,
      text: expect.stringContaining('"far" was lost. An admin can see why'),
    });
    expect(offer().rawReason).toContain("ECONNREFUSED");
    expect(offer().transient).toBe(true);
    await remote.listen();
    await pass(1);
    expect(await call("send")).toEqual(SENT);
    expect(remote.made).toEqual(["send"]);
  });
});

test("the limit on a stream is for each answer, not for all of them", async () => {
  const remote = await startRemote();
  const { call } = await openToolbox({ type: "sse", url: `${remote.origin}/sse` });
  for (let turn = 0; turn < 3; turn++) expect((await call("flood", { size: 4_000_000 })).kind).toBe("done");
});

test.each([
  [[403, "Not for you"], { kind: "failed", text: "The server refused the call: HTTP 403 Not for you" }, 1],
  [[429], { isUnsent: true }, 1],
  [[500], { kind: "cut-off" }, 1],
  [[504, "<html>"], { kind: "cut-off" }, 1],
  [[200, "Welcome"], { kind: "cut-off" }, 1],
  [[401], { isUnsent: true, text: expect.stringContaining("intray mcp login far") }, 1],
  [[400, "No valid session ID provided"], { text: expect.stringContaining("refused the call: HTTP 400") }, 2],
  [[404, "No such order"], { text: "The server refused the call: HTTP 404 No such order" }, 2],
])("the answer %j to a call", async (refusal, outcome, times) => {
  const remote = await startRemote();
  const { call } = await openToolbox({ url: remote.url });
  remote.refusal = refusal;
  expect(await call("send")).toMatchObject(outcome);
  expect(remote.refused).toBe(times);
});

test.each([true, false])("an answer that is not quite JSON-RPC is read (plain: %s)", async (json) => {
  const remote = await startRemote({ json });
  const { call } = await openToolbox({ url: remote.url });
  const content = [{ type: "text", text: "Sent" }];
  for (const [answer, outcome] of [
    [{ result: { content, structuredContent: null, isError: null } }, SENT],
    [{ result: { content, _meta: null }, error: null }, SENT],
    [{ result: "Sent" }, SENT],
    [{ result: null }, { kind: "done", text: "" }],
    [{ error: "No such order" }, { kind: "failed", text: "MCP error -32603: No such order" }],
  ]) {
    remote.answer = answer;
    expect(await call("send")).toEqual(outcome);
  }
});

test.each([
  ["goes on past the timeout", [33, 33], 0, SENT],
  ["is cut off a timeout after it stops", [33], 60, { cause: { args: [60_000] } }],
  ["is cut off after an hour", Array(61).fill(59), 1, { cause: { args: [3_600_000] } }],
])("a call that reports progress %s", async (_, gaps, silence, outcome) => {
  const remote = await startRemote();
  const { call, pass } = await openToolbox({ type: "sse", url: `${remote.origin}/sse` });
  const called = call("work");
  await expect.poll(() => remote.job).toBeDefined();
  for (const seconds of gaps) {
    await pass(seconds);
    await remote.job.report();
  }
  await pass(silence);
  remote.job.finish("Sent");
  expect(await called).toMatchObject(outcome);
});

describe("calls that are sent together", () => {
  async function sendThree() {
    const remote = await startRemote();
    const { call, pass } = await openToolbox({ type: "sse", url: `${remote.origin}/sse` });
    const jobs = [];
    for (const _ of [1, 2, 3]) {
      remote.job = undefined;
      const outcome = call("work");
      await expect.poll(() => remote.job).toBeDefined();
      jobs.push({ ...remote.job, outcome });
    }
    return { jobs, pass };
  }

  test("each get their whole timeout from a server that works on one at a time", async () => {
    const { jobs, pass } = await sendThree();
    for (const { report, finish, outcome } of jobs) {
      await pass(50);
      await report();
      await pass(50);
      finish("Sent");
      expect(await outcome).toEqual(SENT);
    }
  });

  test("do not keep one alive that is stuck ahead of them", async () => {
    const { jobs, pass } = await sendThree();
    const [stuck, ...later] = jobs;
    for (const { finish, outcome } of later) {
      await pass(29);
      finish("Sent");
      expect(await outcome).toEqual(SENT);
    }
    await pass(2);
    expect(await stuck.outcome).toMatchObject({ kind: "cut-off", cause: { args: [60_000] } });
  });
});

test("a server is not contacted until it is approved", async () => {
  const remote = await startRemote();
  const { offer, call } = await openToolbox({ url: remote.url }, { approved: false });
  expect(offer().reason).toContain("intray mcp approve far");
  expect((await call("send")).isUnsent).toBe(true);
  expect(remote.requests).toEqual([]);
});

test("a server that goes away between calls is noticed, and so is its return", async () => {
  const remote = await startRemote();
  const { offer, pass } = await openToolbox({ url: remote.url });
  await pass(60);
  remote.stopListening();
  for (let turn = 0; turn < 6; turn++) await pass(300);
  expect(offer().rawReason).toMatch(/"far" cannot be reached: .*ECONNREFUSED/);
  await remote.listen();
  await pass(60);
  expect(offer()).toHaveProperty("tools");
});

test("a server's question is declined, and the result says why", async () => {
  const { call } = await openToolbox({ url: (await startRemote()).url });
  expect((await call("confirm")).text).toMatch(
    /asked a person: "Really\?" Intray declined, because .*\nThey chose to decline$/,
  );
  expect(await call("send")).toEqual(SENT);
});

test("an entry's lists of tools are kept to, and a typo in them shuts the server", async () => {
  const { url } = await startRemote();
  const { offer } = await openToolbox({
    url,
    includeTools: ["send", "f*", "vanish"],
    excludeTools: ["vanish"],
  });
  expect(offer().tools.map(({ ref }) => ref)).toEqual(["mcp:far:send", "mcp:far:flood"]);
  expect((await openToolbox({ url, tools: [] })).offer().tools).toEqual([]);
  expect((await openToolbox({ url, disabledTools: ["sned"] })).offer().rawReason).toContain(
    'Did you mean "send"?',
  );
});

const named = (name, more) => ({ name, inputSchema: { type: "object" }, ...more });
const refsIn = ({ tools }) => tools.map(({ ref }) => ref);

test("a flaw in one tool costs the others nothing, on any page, and a server may have no tools", async () => {
  const list = ({ params }) =>
    params?.cursor
      ? {
          tools: [
            named("bad", { inputSchema: {} }),
            named("slow", { execution: { taskSupport: "required" } }),
          ],
          nextCursor: null,
        }
      : {
          tools: [
            named("send", {
              description: null,
              outputSchema: { type: "array" },
              annotations: { readOnlyHint: "yes" },
            }),
          ],
          nextCursor: "more",
        };
  const { offer } = await openToolbox({ url: (await startRemote({ list })).url });
  expect(offer().tools?.map(({ annotations, unusable }) => [annotations, unusable])).toEqual([
    [{}, undefined],
    [{}, expect.stringContaining("inputSchema")],
    [{}, expect.stringContaining("MCP task")],
  ]);
  expect((await openToolbox({ url: (await startRemote({ list: false })).url })).offer().tools).toEqual([]);
});

test("a change of tools is heard during the first listing, and a late list does not undo a newer", async () => {
  let listings = 0;
  async function list(_, { sendNotification }) {
    const listing = ++listings;
    if (listing < 3) await sendNotification({ method: "notifications/tools/list_changed" });
    if (listing === 2) await held;
    return { tools: [named(`v${listing}`)] };
  }
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const { offer, pass } = await openToolbox({ url: (await startRemote({ list })).url });
  await expect.poll(() => refsIn(offer())).toEqual(["mcp:far:v3"]);
  release();
  await pass(0);
  expect(refsIn(offer())).toEqual(["mcp:far:v3"]);
});

test("a session that is no longer needed is ended at the server", async () => {
  const { url, sessions } = await startRemote();
  const launch = { transport: "http", url, headers: {}, tools: ["*"], disabledTools: [] };
  const server = new McpServer("far", launch, { clock: fakeClock(0), secrets: new Secrets() });
  await server.attempt;
  expect(sessions.size).toBe(1);
  await server.stop();
  expect(sessions.size).toBe(0);
});
