import { inspect } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { APP } from "../support/feishu/open-api.ts";
import { connect, failureOf, prepare } from "./harness.ts";
import { APPROVAL } from "./samples.ts";

const unhealthy = (words) => ({ connected: false, reason: expect.stringContaining(words) });

/** Moves the clock to the one timer that there should be, and returns how far that was. */
async function nextAttempt(host) {
  await expect.poll(() => host.timers.length, { interval: 2 }).toBe(1);
  const delayMs = host.timers[0].dueAt - host.time;
  host.advance(delayMs);
  return delayMs;
}

async function expectWorking({ feishu, adapter, ops, show }) {
  await feishu.connected();
  await ops.press(await show(APPROVAL), "Approve");
  expect(ops.toasts).toEqual(["Done."]);
  expect(adapter.health()).toEqual({ connected: true });
  expect(feishu.sockets.count).toBe(1);
}

test("starting twice opens one socket, and stopping leaves no socket or timer", async () => {
  const { feishu, adapter, host, callsTo } = await connect();
  await adapter.start(host);
  await adapter.stop();
  await feishu.disconnected();
  expect(callsTo("endpoint")).toHaveLength(1);
  expect(host.timers.length).toBe(0);
});

test("a dropped socket is replaced at once, by one other", async () => {
  const setup = await connect();
  setup.feishu.drop();
  await expectWorking(setup);
  expect(setup.callsTo("endpoint")).toHaveLength(2);
  expect(setup.host.logs).toContain("warn: The connection to Feishu was lost.");
});

test("a socket that dies quietly is noticed by its pings", async () => {
  const setup = await connect({ pingSeconds: 0.8 });
  const { feishu, adapter, host } = setup;
  feishu.sockets.handshake = "drops";
  feishu.mute();
  await expect.poll(adapter.health).toEqual(unhealthy("could not be opened"));
  feishu.sockets.handshake = "completes";
  await nextAttempt(host);
  await expectWorking(setup);
});

test("a socket that drops in the handshake is tried again by one loop, ever more slowly", async () => {
  const setup = await prepare();
  const { feishu, adapter, host, callsTo } = setup;
  feishu.sockets.handshake = "drops";
  await adapter.start(host);
  expect(adapter.health()).toEqual(unhealthy("could not be opened"));

  const seconds = [];
  for (let count = 0; count < 9; count++) seconds.push((await nextAttempt(host)) / 1_000);
  expect(seconds).toEqual([1, 2, 4, 8, 16, 32, 64, 120, 120]);
  await expect.poll(() => host.timers.length).toBe(1);
  expect(callsTo("endpoint")).toHaveLength(10);
  expect(host.logs).toHaveLength(1);

  feishu.sockets.handshake = "completes";
  await nextAttempt(host);
  await expectWorking(setup);
});

test("a socket that keeps dropping backs off, until one has lasted", async () => {
  const { feishu, adapter, host } = await connect();
  feishu.drop();
  await feishu.connected();
  feishu.drop();
  await expect.poll(adapter.health).toEqual(unhealthy("lost"));
  expect(await nextAttempt(host)).toBe(2_000);
  await feishu.connected();
  host.advance(30_000);
  feishu.drop();
  await feishu.connected();
  expect(adapter.health()).toEqual({ connected: true });
});

test("stopping does not wait for a handshake that hangs", { timeout: 8_000 }, async () => {
  const { feishu, adapter, host } = await prepare();
  feishu.sockets.handshake = "hangs";
  const started = adapter.start(host);
  await feishu.until(() => feishu.sockets.hanging.size === 1);
  await Promise.all([adapter.stop(), started]);
  expect(adapter.health()).toEqual(unhealthy("Stopped"));
});

test.each([
  [{ code: 1, msg: "system busy", status: 200 }, "system busy"],
  [{ code: 1000040350, status: 200 }, "too many connections"],
  [{ code: 1000040351, status: 200 }, "FEISHU_DOMAIN"],
  [{ status: 502 }, "HTTP 502"],
])("an endpoint that answers %j shows in health, and is asked again", async (injected, words) => {
  const setup = await prepare();
  setup.feishu.fail("endpoint", injected);
  await setup.adapter.start(setup.host);
  expect(setup.adapter.health()).toEqual(unhealthy(words));
  await nextAttempt(setup.host);
  await expectWorking(setup);
});

test.each([
  [{ appSecret: "wrong" }, "FEISHU_APP_SECRET"],
  [{ appSecret: "wrong", encryptKey: "key" }, "FEISHU_APP_SECRET"],
  [{ appId: "cli_short" }, "16 hex digits"],
])("with %j, health names the cure", async (settings, words) => {
  const { adapter, host } = await prepare({ settings });
  await adapter.start(host);
  expect(adapter.health()).toEqual(unhealthy(words));
});

test("a secret that stops working shows in health while the socket stays open", async () => {
  const { feishu, adapter, ops } = await connect();
  await feishu.until(() => feishu.slashCommands.length > 0);
  feishu.expireTokens();
  const lift = feishu.fail("token", { code: 10014, status: 200, times: 99 });
  expect((await failureOf(adapter.post(ops.id, APPROVAL, "ping-1"))).fault).toBe("setup");
  expect(adapter.health()).toEqual(unhealthy("FEISHU_APP_SECRET"));
  lift();
  await adapter.post(ops.id, APPROVAL, "ping-1");
  expect(adapter.health()).toEqual({ connected: true });
});

test.each([
  { status: 500 },
  { status: 200 },
  { code: 10014 },
  { code: 10014, status: 200 },
  { loseReply: true },
])("the secret reaches no log, error or output after %j", async (injected) => {
  const outputs = [
    ...[process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write")),
    ...["log", "info", "warn", "error", "debug", "trace"].map((level) => vi.spyOn(console, level)),
  ];
  onTestFinished(() => vi.restoreAllMocks());
  const { feishu, adapter, host, ops } = await prepare();
  feishu.fail("endpoint", injected);
  feishu.fail("token", injected);
  await adapter.start(host);
  const error = await failureOf(adapter.post(ops.id, APPROVAL, "ping-1"));

  expect(host.logs).toHaveLength(1);
  const everything = [error, host.logs, adapter.health(), outputs.map(({ mock }) => mock.calls)];
  expect(inspect(everything, { depth: null, showHidden: true })).not.toContain(APP.secret);
});
