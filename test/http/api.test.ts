import { request } from "node:http";
import { expect, test } from "vitest";
import { readEvents, TOKEN } from "../support/api.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";

test("every route under /api needs the token", async () => {
  const { url } = (await startIntray()).service();
  for (const headers of [{}, { Authorization: "Bearer wrong" }, { Authorization: TOKEN }]) {
    for (const [method, path] of [
      ["GET", "/inbox"],
      ["POST", "/runs"],
      ["GET", "/events"],
      ["POST", "/reload"],
    ]) {
      const response = await fetch(`${url}/api${path}`, { method, headers });
      expect([response.status, (await response.json()).error.code]).toEqual([401, "unauthorized"]);
    }
  }
});

test("a bad request is told its cause, and the service goes on", async () => {
  const intray = await startIntray();
  const cases = [
    ["POST", "/runs", "{oops", 400, /not valid JSON/],
    ["POST", "/runs", [], 422, /Expected keys with values/],
    ["POST", "/runs", {}, 422, /skill: This is required/],
    ["POST", "/runs", { skill: "suport" }, 404, /Did you mean "support"/],
    ["POST", "/runs", { skill: "../skills/support" }, 404, /no skill/],
    ["POST", "/runs", { skill: "support", inptu: "x" }, 422, /Did you mean "input"/],
    ["POST", "/runs", { skill: "support", person: "led" }, 422, /Did you mean "lead"/],
    ["POST", "/runs", { skill: "support", input: "x".repeat(300_000) }, 413, /256 KiB/],
    ["POST", "/runs", `{"input":${"[".repeat(50_000)}${"]".repeat(50_000)}}`, 422, /32 levels/],
    ["POST", "/runs", '{"skill": "support", "input": [12345678901234567890]}', 422, /as a string/],
    ["GET", "/runs/nothing", undefined, 404, /no run/],
    ["GET", "/inbox?box=spam", undefined, 422, /action, unread or all/],
    ["GET", "/inbox?limit=501", undefined, 422, /limit/],
    ["GET", "/inbox?cursor=abc", undefined, 422, /cursor/],
    ["GET", "/digest", undefined, 404, /no route/],
    ["POST", "/actions/nothing/decision", { type: "approve" }, 404, /no Action/],
    ["POST", "/letters/nothing/read", undefined, 404, /no letter/],
    ["POST", "/runs", { skill: "support", input: "x".repeat(1_100_000) }, 413, /1 MiB/],
  ];
  for (const [method, path, body, status, message] of cases) {
    expect(await intray.request(method, path, body)).toEqual({
      status,
      body: { error: { code: expect.any(String), message: expect.stringMatching(message) } },
    });
  }
  expect(await intray.all()).toEqual([]);
});

test("the boxes page and search, and a letter stays unread until it is marked", async () => {
  const intray = await startIntray();
  intray.model.script(({ input }) => say(`About ${input.split("\n").at(-1)}`));
  for (const topic of ["apples", "pears", "100% plums", "figs", "Apples again"])
    await intray.run("support", topic);

  const headlines = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await intray.get(`/inbox?box=unread&limit=2${cursor && `&cursor=${cursor}`}`);
    headlines.push(page.items.map(({ headline }) => headline.slice(6)));
    cursor = page.next;
  }
  expect(headlines).toEqual([["Apples again", "figs"], ["100% plums", "pears"], ["apples"]]);
  expect((await intray.get("/inbox?box=all&q=APPLES")).items).toHaveLength(2);
  expect((await intray.get("/inbox?box=all&q=%25")).items).toHaveLength(1);
  expect(await intray.unread("ops")).toEqual([]);

  const [letter] = await intray.unread();
  await intray.get(`/letters/${letter.id}`);
  await intray.show(letter.runId);
  expect((await intray.post(`/letters/${letter.id}/read`, { person: "ops" })).status).toBe(403);
  expect(await intray.unread()).toHaveLength(5);
  expect((await intray.post(`/letters/${letter.id}/read`)).status).toBe(200);
  expect([(await intray.unread()).length, (await intray.all()).length]).toEqual([4, 5]);
});

test("the event stream is live, and resumes after a restart with nothing missed or doubled", async () => {
  const intray = await startIntray();
  intray.model.script(call("shop__refund", { order: "A-1", amount: 5 }), say("Finished."));
  const live = await readEvents(`${intray.service().url}/api/events`, { Authorization: `Bearer ${TOKEN}` });
  const run = await intray.run("support");
  await expect
    .poll(() => live.events.map(({ type }) => type))
    .toEqual(["run.queued", "turn.recorded", "action.raised", "message.sent"]);
  expect(live.events[0]).toMatchObject({ id: 1, runId: run.id, person: "lead", skill: "support" });

  await intray.restart();
  await intray.decide((await intray.actions())[0], "approve");
  expect((await intray.events(4)).map(({ id, type }) => `${id} ${type}`)).toEqual([
    "5 action.decided",
    "6 call.started",
    "7 call.ended",
    "8 turn.recorded",
    "9 run.ended",
    "10 letter.written",
  ]);
});

test("health and metrics need no token", async () => {
  const intray = await startIntray();
  intray.model.script(call("shop__refund", { order: "A-1", amount: 5 }));
  await intray.run("support");
  const get = (path) => fetch(intray.service().url + path);
  expect([(await get("/healthz")).status, (await get("/readyz")).status]).toEqual([200, 200]);
  expect((await (await get("/metrics")).text()).split("\n")).toEqual(
    expect.arrayContaining([
      'intray_runs{status="waiting"} 1',
      'intray_actions_waiting{kind="approval",risk="high"} 1',
      'intray_messages_sent{kind="ping"} 1',
      'intray_server_up{server="shop"} 1',
      "intray_outbox_messages 0",
    ]),
  );
});

test("a POST may have no body, a chunked one, or nulls for what it leaves out", async () => {
  const { url } = (await startIntray()).service();
  const post = (path, ...chunks) =>
    new Promise((resolve) => {
      const sent = request(
        `${url}/api${path}`,
        { method: "POST", headers: { Authorization: `Bearer ${TOKEN}` } },
        (response) => resolve(response.resume().statusCode),
      );
      if (chunks.length === 0)
        for (const name of ["Content-Length", "Transfer-Encoding"]) sent.removeHeader(name);
      for (const chunk of chunks) sent.write(chunk);
      sent.end();
    });
  expect(await post("/digest")).toBe(200);
  expect(await post("/runs", '{"skill": "sup', 'port", "person": null}')).toBe(202);
  expect(await post("/runs", ...Array(20).fill(" ".repeat(60_000)))).toBe(413);
});
