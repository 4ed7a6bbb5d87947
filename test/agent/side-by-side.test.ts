import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { MOST_READS_AT_ONCE, madeTogether } from "../../src/policy/side-by-side.ts";
import { startIntray } from "../support/intray.ts";
import { calls, say } from "../support/model-server.ts";

const CHANGES = ["mcp:a:write", "mcp:a:open"];

/** A call is written `server:tool`. It ends in `?` if it asks, and in `.` if it has been answered. */
function callOf(written, position) {
  const name = written.replace(/[?.]$/, "");
  return {
    position,
    tool: name.startsWith("builtin:") ? name : `mcp:${name}`,
    risk: written.endsWith("?") ? "high" : "low",
    // A rule says that `open` has no effect.
    effect: name === "a:write" ? 1 : 0,
    state: written.endsWith(".") ? "done" : "proposed",
  };
}

// biome-ignore format: a table
test.each([
  // the turn                                        called before    made together
  ["a:get a:list b:get builtin:fetch",               [],              [0, 1, 2, 3]],
  ["a:get a:get a:write a:get",                      [],              [0, 1]],
  ["a:write a:get",                                  [],              [0]],
  ["a:get a:get? a:get",                             [],              [0]],
  ["a:get? a:get",                                   [],              [0]],
  ["a:open a:get",                                   [],              [0]],
  ["a:get a:open",                                   [],              [0]],
  ["a:get down:get a:get",                           [],              [0]],
  ["a:get a:get. a:get",                             [],              [0, 2]],
  ["a:get builtin:delegate a:get",                   [],              [0]],
  ["builtin:search_api a:get",                       [],              [0]],
  ["a:get builtin:read_result",                      [],              [0]],
  ["a:wait a:look",                                  ["mcp:a:open"],  [0]],
  ["a:get a:get b:get b:list a:list",                ["mcp:a:write"], [0, 1, 2, 3]],
  ["a:get a:list",                                   ["mcp:a:get"],   [0, 1]],
])("%s, after %j", (written, called, together) => {
  const turn = written.split(" ").map(callOf);
  const toolOf = (ref) =>
    ref.includes("down") ? undefined : { annotations: { readOnlyHint: !CHANGES.includes(ref) } };
  expect(madeTogether(turn[0], turn, { toolOf, called }).map(({ position }) => position)).toEqual(together);
});

const numbers = (count) => Array.from({ length: count }, (_, number) => number);
const echoes = (count) => numbers(count).map((value) => ["shop__echo", { value }]);
const statesOf = async (intray, id) => (await intray.show(id)).calls.map(({ state }) => state);

/** Starts a run, and calls `act` while the shop keeps back its answers to the first `count` reads. */
async function withReadsUnderWay(intray, count, act, skill = "support") {
  const release = intray.shop.hold();
  return intray.whileBusy(async () => {
    const { id } = await intray.run(skill);
    await expect.poll(() => intray.shop.order()).toHaveLength(count);
    await Promise.resolve(act(id)).finally(release);
    return id;
  });
}

test("no more than the limit are under way, and none passes a call that asks", async () => {
  const intray = await startIntray();
  intray.model.script(calls(...echoes(10), ["shop__reply", { body: "Hi" }], ...echoes(2)), say("Done."));
  await withReadsUnderWay(intray, MOST_READS_AT_ONCE, async (id) => {
    expect(await statesOf(intray, id)).toEqual([...Array(8).fill("started"), ...Array(5).fill("proposed")]);
  });
  expect(intray.shop.order()).toEqual(Array(10).fill("echo"));
  await intray.decide((await intray.actions())[0], "approve");
  expect(intray.model.results).toEqual([...numbers(10).map(String), "Sent", "0", "1"]);
});

test("the model gets results in the order proposed, though the last answers first", async () => {
  const waiting = {};
  const site = createServer((request, response) => {
    waiting[request.url] = () => response.writeHead(200, { "Content-Type": "text/plain" }).end(request.url);
  });
  await new Promise((resolve) => site.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => new Promise((resolve) => site.close(resolve).closeAllConnections()));
  const host = `127.0.0.1:${site.address().port}`;
  const intray = await startIntray({ skills: { support: { tools: ["builtin:fetch"], hosts: [host] } } });
  const paths = ["/first", "/second"];
  intray.model.script(
    calls(...paths.map((path) => ["fetch", { url: `http://${host}${path}` }])),
    say("Done."),
  );
  await intray.whileBusy(async () => {
    const { id } = await intray.run("support");
    await expect.poll(() => Object.keys(waiting)).toHaveLength(2);
    waiting["/second"]();
    await expect.poll(() => statesOf(intray, id)).toEqual(["started", "done"]);
    waiting["/first"]();
  });
  expect(intray.model.results).toEqual(paths.map((path) => expect.stringContaining(path)));
});

test("a step that is repeated over reads makes them together", async () => {
  const steps = [{ id: "all", each: "input.values", tool: "mcp:shop:echo", args: { value: "{{ item }}" } }];
  const body = '{{ steps.all.items | map: "text" | join: " " }}';
  const intray = await startIntray({ skills: { each: { steps, body } } });
  const release = intray.shop.hold();
  const id = await intray.whileBusy(async () => {
    const run = await intray.run("each", { values: [1, 2, 3] });
    await expect.poll(() => intray.shop.got("echo")).toHaveLength(3);
    release();
    return run.id;
  });
  expect((await intray.show(id)).text).toBe("1 2 3");
});

describe("while reads are under way", () => {
  async function startReading() {
    const intray = await startIntray();
    intray.model.script(calls(...echoes(9)), say("Done."));
    return intray;
  }

  test("a cancel records them, and starts no more", async () => {
    const intray = await startReading();
    const id = await withReadsUnderWay(intray, 8, (id) => intray.post(`/runs/${id}/cancel`));
    expect((await intray.show(id)).status).toBe("cancelled");
    expect(await statesOf(intray, id)).toEqual([...Array(8).fill("done"), "unmade"]);
    expect(intray.shop.got("echo")).toHaveLength(8);
  });

  test("a lost lease records none, and the next worker makes them again", async () => {
    const intray = await startReading();
    const id = await withReadsUnderWay(intray, 8, () =>
      intray.stored("update threads set fence = fence + 1"),
    );
    expect(await statesOf(intray, id)).toEqual([...Array(8).fill("started"), "proposed"]);
    await intray.advance("40s");
    expect(intray.model.results).toEqual(numbers(9).map(String));
  });

  test("a stop that cannot wait for them leaves them to be made after the restart", async () => {
    const intray = await startReading();
    await withReadsUnderWay(intray, 8, async () => {
      let hasStopped = false;
      void intray.stop().then(() => (hasStopped = true));
      await expect.poll(() => intray.advance("5s").then(() => hasStopped)).toBe(true);
    });
    await intray.start();
    expect(intray.model.results).toEqual(numbers(9).map(String));
    expect(await intray.actions()).toEqual([]);
  });

  test("a server that dies fails each of them, and nobody is asked what happened", async () => {
    const intray = await startReading();
    const id = await withReadsUnderWay(intray, 8, async (id) => {
      intray.shop.kill();
      await expect
        .poll(async () => (await statesOf(intray, id)).slice(0, 8))
        .toEqual(Array(8).fill("failed"));
    });
    await intray.advance("5m");
    expect(await statesOf(intray, id)).toEqual([...Array(8).fill("failed"), "done"]);
    expect(await intray.actions()).toEqual([]);
  });
});
