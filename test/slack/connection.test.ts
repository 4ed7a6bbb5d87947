import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { adapterFor, connect, createHost, prepare } from "./harness.ts";
import { approval } from "./samples.ts";

const CONNECTED = { connected: true };
const down = (reason) => ({ connected: false, reason: expect.stringContaining(reason) });

/** Waits until the adapter's only timer is a pause of `delayMs`, and lets it pass. */
async function passPause(host, delayMs) {
  await expect.poll(() => host.timers.map((timer) => timer.delayMs)).toEqual([delayMs]);
  host.advance(delayMs);
}

describe("starting", () => {
  test("connects once, however often it is asked to", async () => {
    const { slack, adapter, host } = await prepare();
    expect(adapter.health()).toEqual(down("Not started"));
    await Promise.all([adapter.start(host), adapter.start(host)]);
    expect(adapter.health()).toEqual(CONNECTED);
    expect(slack.sockets.count).toBe(1);
  });

  test.each(["bot", "app"])("settles and names a bad %s token, and recovers", async (kind) => {
    const { slack, adapter, host } = await prepare({ mayRefuse: true });
    const restore = slack.revoke(kind);
    await adapter.start(host);
    expect(adapter.health()).toEqual(down(`${kind} token: Slack answered token_revoked`));
    restore();
    await passPause(host, 1_000);
    await expect.poll(adapter.health).toEqual(CONNECTED);
  });

  test("backs off while Slack is down, with one timer at a time", async () => {
    const { slack, adapter, host } = await prepare();
    await slack.down();
    await adapter.start(host);
    for (const [index, seconds] of [1, 2, 5, 15, 30, 30].entries()) {
      await expect
        .poll(() => host.logs.filter((line) => line.includes("Connecting again")))
        .toHaveLength(index + 1);
      if (index === 5) await slack.up();
      await passPause(host, seconds * 1_000);
    }
    await expect.poll(adapter.health).toEqual(CONNECTED);
    expect(slack.sockets.count).toBe(1);
  });

  test.each(["auth.test", "apps.connections.open"])("settles when %s hangs", async (method) => {
    const { slack, adapter, host, callsTo } = await prepare();
    slack.fail(method, { hang: true });
    const started = adapter.start(host);
    await slack.until(() => callsTo(method).length > 0);
    host.advance(15_000);
    await started;
    expect(adapter.health()).toEqual(down("did not answer in time"));
  });

  test("settles when the socket opens but is never greeted, and closes it", async () => {
    const { slack, adapter, host } = await prepare();
    slack.sockets.greets = false;
    const started = adapter.start(host);
    await slack.until(() => slack.sockets.count === 1);
    host.advance(15_000);
    await started;
    await slack.disconnected();
    expect(adapter.health()).toEqual(down("did not answer in time"));
  });

  test("warns of a second process on the same app", async () => {
    const { slack, host } = await connect();
    const secondHost = createHost();
    await adapterFor(slack).start(secondHost);
    expect(secondHost.logs.join()).toContain("another process");
    expect(host.logs).toEqual(["info: Connected to Slack"]);
  });
});

describe("staying connected", () => {
  test("reconnects at once after a drop, but not after two in a row", async () => {
    const { slack, adapter, host } = await connect();
    slack.drop();
    await slack.connected();
    await expect.poll(adapter.health).toEqual(CONNECTED);
    slack.drop();
    await expect.poll(adapter.health).toEqual(down("dropped"));
    await passPause(host, 1_000);
    await expect.poll(adapter.health).toEqual(CONNECTED);
  });

  test("forgets earlier drops once a connection has lasted", async () => {
    const { slack, host, callsTo } = await connect();
    for (let drop = 0; drop < 3; drop++) {
      await passPause(host, 30_000);
      slack.drop();
      await slack.connected();
    }
    expect(callsTo("apps.connections.open")).toHaveLength(4);
  });

  test("survives failed reconnects, and then hears what was typed meanwhile", async () => {
    const { slack, host, lead } = await connect();
    slack.fail("apps.connections.open", { status: 503, times: 2 });
    slack.drop();
    await lead.say("inbox");
    await passPause(host, 1_000);
    await passPause(host, 2_000);
    await expect.poll(() => host.heard).toMatchObject([{ text: "inbox" }]);
  });

  test("keeps taking commands on the old socket until a refresh has succeeded", async () => {
    const { slack, adapter, host, lead } = await connect();
    slack.fail("apps.connections.open", { status: 503 });
    slack.refresh();
    await expect.poll(() => host.logs.join()).toContain("Connecting again in 1 s");
    expect(adapter.health()).toEqual(CONNECTED);
    expect((await lead.slash("status")).text).toBe("Done.");

    await passPause(host, 1_000);
    await slack.connected();
    await slack.until(() => slack.sockets.count === 1);
    expect((await lead.slash("status")).text).toBe("Done.");
    expect(host.logs.join()).not.toContain("another process");
  });

  test("notices a socket that has stopped answering", async () => {
    const { slack, adapter } = await connect();
    slack.fail("auth.test", { status: 503 });
    slack.mute();
    await expect.poll(() => adapter.health().connected, { timeout: 40_000 }).toBe(false);
  });

  test("notices, from a failed post, that the bot token was revoked", async () => {
    const { slack, adapter, lead } = await connect({ mayRefuse: true });
    slack.revoke("bot");
    await expect(adapter.post(lead.id, approval, "ping-1")).rejects.toMatchObject({ fault: "setup" });
    await expect.poll(adapter.health).toEqual(down("token_revoked"));
  });

  test("shrugs off frames that make no sense, and logs no payload", async () => {
    const { slack, host, lead, show } = await connect();
    for (const frame of ["null", "dana@example.com", '{"type":"interactive"}', '{"type":"x","payload":{}}']) {
      slack.sockets.sendFrame(frame);
    }
    await show(approval);
    expect((await lead.slash("reply dana@example.com")).text).toBe("Done.");
    expect(host.logs.join()).not.toMatch(/dana|xoxb|xapp/);
  });
});

describe("stopping", () => {
  test("closes the socket, calls off a hanging post and leaves no timer", async () => {
    const { slack, adapter, host, lead, callsTo } = await connect();
    slack.fail("chat.postMessage", { hang: true });
    const posted = adapter.post(lead.id, approval, "ping-1").catch((error) => error);
    await slack.until(() => callsTo("chat.postMessage").length > 0);
    await adapter.stop();
    await slack.disconnected();
    expect((await posted).fault).toBe("unsure");
    expect(adapter.health()).toEqual(down("Stopped"));
    expect(host.timers).toEqual([]);
  });

  test.each([
    ["an attempt", { hang: true }, 15_000],
    ["a pause", { status: 503 }, 1_000],
  ])("ends %s, and lets start settle", async (_, fault, timerMs) => {
    const { slack, adapter, host } = await prepare();
    slack.fail("auth.test", fault);
    const started = adapter.start(host);
    await expect.poll(() => host.timers).toMatchObject([{ delayMs: timerMs }]);
    await adapter.stop();
    await started;
    expect(host.timers).toEqual([]);
  });

  // This runs the compiled adapter, which `npm test` builds first.
  test("lets the process exit by itself", async () => {
    const { slack, lead } = await prepare();
    const script = `
      import { createSlackAdapter } from "./dist/adapters/slack/index.js";
      const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_API_URL: apiUrl } = process.env;
      const adapter = createSlackAdapter({ botToken, appToken, apiUrl });
      const after = (ms, task) => clearTimeout.bind(null, setTimeout(task, ms));
      await adapter.start({ handle() {}, log() {}, after, now: Date.now });
      await adapter.post("U_LEAD", ${JSON.stringify(approval)}, "ping-1");
      await adapter.stop();
      console.log(process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length);`;
    const flags = ["--import=./test/support/loopback-only.mjs", "--input-type=module"];
    const child = spawn(process.execPath, [...flags, "--eval", script], { env: slack.env });
    onTestFinished(() => child.kill());
    const output = Promise.all([text(child.stdout), text(child.stderr)]);
    const [exitCode] = await once(child, "close");
    expect({ exitCode, timersLeft: (await output).join("").trim() }).toEqual({
      exitCode: 0,
      timersLeft: "0",
    });
    expect(lead.messages).toHaveLength(1);
  });
});
