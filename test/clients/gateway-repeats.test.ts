// A call that is given up and sent again is made once.
import { expect, test } from "vitest";
import { CLIENT_TOKEN, startWithClient } from "../support/clients.ts";
import { startGateway, textOf } from "../support/gateway.ts";

const REFUND = { order: "A-1", amount: 40 };
const REFUNDED = "Refunded 40 on A-1";
const NOT_AGAIN = "nothing was done a second time";
const UNASKED = { interruptOn: { "mcp:shop:refund": false } };
const withId = (id) => ({ "claudecode/toolUseId": id });

test("the same call joins the first while it waits and until its result is handed over, and is new after that", async () => {
  const { mcp, shop, ...intray } = await startGateway();
  const id = await intray.leavePending("shop__refund", REFUND, withId("first"));
  expect(await intray.leavePending("shop__refund", { amount: 40, order: "A-1" }, withId("joined"))).toBe(id);
  expect(await intray.actions()).toHaveLength(1);
  await intray.decideFirst("approve");
  await intray.restart();

  const fromAnotherSession = await (await intray.connect()).call("shop__refund", REFUND);
  expect(fromAnotherSession.content.map(({ text }) => text)).toEqual([
    REFUNDED,
    expect.stringContaining(NOT_AGAIN),
  ]);
  for (const callId of ["first", "joined"])
    expect(textOf(await mcp.call("shop__refund", REFUND, withId(callId)))).toContain(REFUNDED);
  const misused = await mcp.call("shop__refund", { ...REFUND, amount: 41 }, withId("first"));
  expect([misused.isError, textOf(misused)]).toEqual([
    true,
    expect.stringContaining("used for another call"),
  ]);
  expect(await intray.actions()).toEqual([]);

  expect(await intray.leavePending("shop__refund", REFUND, withId("new"))).not.toBe(id);
  expect(await intray.actions()).toMatchObject([{ repeats: expect.anything() }]);
  expect(shop.got("refund")).toEqual([REFUND]);
});

test("calls that need nobody are each made when sent one after another, and once when sent together", async () => {
  const { mcp, shop, ...intray } = await startGateway(UNASKED);
  for (const _ of [1, 2, 3]) expect(textOf(await mcp.call("shop__refund", REFUND))).toBe(REFUNDED);
  expect(shop.got("refund")).toHaveLength(3);

  const release = shop.hold();
  const together = await Promise.all([1, 2, 3].map(() => mcp.hold("shop__refund", REFUND)));
  release();
  for (const { answer } of together) expect(textOf(await answer)).toBe(REFUNDED);
  await intray.settle();
  expect(shop.got("refund")).toHaveLength(4);
});

test.each(["hangs up", "cancels"])(
  "a client that %s withdraws nothing, and is still owed the result",
  async (way) => {
    const { mcp, shop, ...intray } = await startGateway();
    const givingUp = new AbortController();
    await intray.hold("shop__refund", REFUND, undefined, { signal: givingUp.signal });
    if (way === "hangs up") mcp.hangUp();
    else {
      givingUp.abort();
      await expect.poll(() => mcp.taken.at(-1).method).toBe("notifications/cancelled");
    }
    await intray.decideFirst("approve");
    expect(shop.got("refund")).toEqual([REFUND]);
    await intray.advance("10m");
    expect(textOf(await mcp.call("shop__refund", REFUND))).toContain(NOT_AGAIN);
    expect([shop.got("refund"), await intray.actions()]).toEqual([[REFUND], []]);
  },
);

test("a client that is past its rate is still heard when it cancels, and is let go at once", async () => {
  const { mcp, shop, ...intray } = await startGateway({ ...UNASKED, perMinute: 10 });
  const release = shop.hold();
  const givingUp = new AbortController();
  await mcp.hold("shop__refund", REFUND, undefined, { signal: givingUp.signal });
  await expect(async () => {
    for (;;) await mcp.client.ping();
  }).rejects.toMatchObject({ code: 429 });
  givingUp.abort();
  await mcp.wasLetGo();
  release();
  await intray.settle();
  await intray.advance("1m");
  expect(textOf(await mcp.call("shop__refund", REFUND))).toContain(NOT_AGAIN);
  expect(shop.got("refund")).toEqual([REFUND]);
});

test.each([
  ["Request timed out", 1],
  ["The operation was aborted", 2],
])(
  "after its answer, a request is cancelled with %j, and the same call comes: %i in all",
  async (reason, made) => {
    const { mcp, shop } = await startGateway(UNASKED);
    await mcp.call("shop__refund", REFUND);
    const requestId = mcp.taken.at(-1).id;
    await mcp.client.notification({ method: "notifications/cancelled", params: { requestId, reason } });
    expect(textOf(await mcp.call("shop__refund", REFUND))).toContain(REFUNDED);
    expect(shop.got("refund")).toHaveLength(made);
  },
);

test("a read that was given up is made again, and sees what has changed since", async () => {
  const { mcp, shop, ...intray } = await startGateway();
  const release = shop.hold();
  await mcp.hold("shop__status");
  await expect.poll(() => shop.order()).toEqual(["status"]);
  mcp.hangUp();
  release();
  await intray.settle();
  shop.setState("On fire");
  expect(textOf(await mcp.call("shop__status"))).toBe("On fire");
});

test("a call that is cut off is unknown to its client too, and the same call joins it until a person has said", async () => {
  const { mcp, shop, ...intray } = await startGateway(UNASKED);
  const release = shop.hold();
  const { answer } = await mcp.hold("shop__refund", REFUND);
  await expect.poll(() => shop.got("refund")).toHaveLength(1);
  shop.kill();
  release();
  for (const told of [
    await answer,
    await mcp.call("shop__refund", REFUND),
    await mcp.call("shop__refund", REFUND),
  ])
    expect([told.isError, textOf(told)]).toEqual([
      true,
      expect.stringMatching(/outcome is unknown.*Do not make it again/),
    ]);
  expect(await intray.actions()).toMatchObject([{ kind: "unknown" }]);

  await intray.decideFirst("happened");
  expect(textOf(await mcp.call("shop__refund", REFUND))).toContain("lead confirms that it took effect");
  expect(shop.got("refund")).toHaveLength(1);
});

test("a slow call is not taken for lost, and a stop lets it finish", async () => {
  const { mcp, shop, ...intray } = await startGateway(UNASKED);
  const release = shop.hold();
  const { answer } = await mcp.hold("shop__refund", REFUND);
  await expect.poll(() => shop.got("refund")).toHaveLength(1);
  const dueAt = async () => Number((await intray.stored('select "dueAt" from asks'))[0].dueAt);
  for (const _ of [1, 2, 3, 4]) {
    intray.clock.set(intray.clock.now() + 10_000);
    await expect.poll(dueAt).toBe(intray.clock.now() + 30_000);
  }
  const stopped = intray.stop();
  expect(textOf(await answer)).toMatch(/^Pending.*The call is being made/);
  release();
  await stopped;
  await intray.start();
  expect(textOf(await mcp.call("shop__refund", REFUND))).toContain(REFUNDED);
  expect([shop.got("refund"), await intray.actions()]).toEqual([[REFUND], []]);
});

test("when a run is cancelled during a call, the server's answer closes the question of whether it happened", async () => {
  const { mcp, shop, ...intray } = await startGateway(UNASKED);
  const release = shop.hold();
  await mcp.hold("shop__refund", REFUND);
  await expect.poll(() => shop.got("refund")).toHaveLength(1);
  mcp.hangUp();
  const [run] = (await intray.get("/runs")).items;
  expect((await intray.request("POST", `/runs/${run.id}/cancel`)).status).toBe(200);
  release();
  await intray.settle();
  expect(textOf(await mcp.call("shop__refund", REFUND))).toContain(REFUNDED);
  expect([shop.got("refund"), await intray.actions()]).toEqual([[REFUND], []]);
});

test("a message that cannot be read counts against the rate", async () => {
  const intray = await startWithClient({ perMinute: 2 });
  const headers = { Authorization: `Bearer ${CLIENT_TOKEN}`, "Content-Type": "application/json" };
  const statuses = [];
  for (const body of ["[]", "{", "{"])
    statuses.push((await fetch(`${intray.service().url}/mcp`, { method: "POST", headers, body })).status);
  expect(statuses).toEqual([422, 400, 429]);
});
