// What can go wrong with a file.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { serve, startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { cli, MAIN, spawnIntray } from "../support/process.ts";
import { approveServers, makeWorld } from "../support/world.ts";

const REFUND = { order: "A-1", amount: 120 };
const has = (program) => spawnSync(program, ["--version"]).status === 0;

test("a database that is damaged, or from a newer version, refuses the start and is left alone", async () => {
  const intray = await startIntray();
  const { database } = intray.home;
  await intray.run("support");
  await intray.stop();
  const whole = readFileSync(database);
  intray.stored("update counters set value = 99 where name = 'format'");
  const spoilt = [
    [readFileSync(database), /intray\.db: a newer Intray wrote it/],
    [Buffer.from("This is not a database, though it is long enough to be read as one."), /is damaged/],
    [Buffer.alloc(0), /is damaged/],
    [whole.subarray(0, whole.length / 2), /is damaged/],
    [Buffer.from(whole).fill(0xff, 40_960, 61_440), /intray\.db is damaged.*intray restore/],
  ];
  for (const [bytes, message] of spoilt) {
    writeFileSync(database, bytes);
    await expect(intray.start()).rejects.toThrow(message);
    expect(readFileSync(database).equals(bytes)).toBe(true);
  }
});

// A limit on the size of its files fails its writes as a full disk does, and can be lifted while it runs.
test.runIf(has("prlimit"))(
  "on a full disk nothing is accepted, approved or lost, and it goes on when there is room",
  async () => {
    const world = await makeWorld();
    world.model.script(call("shop__refund", REFUND), say("Done."));
    const intray = await spawnIntray(world);
    const { id } = await intray.run("support");
    await expect.poll(() => intray.actions()).toHaveLength(1);
    const [action] = await intray.actions();
    const limit = (bytes) => execFileSync("prlimit", [`--pid=${intray.pid}`, `--fsize=${bytes}:unlimited`]);

    limit(statSync(`${world.home.database}-wal`).size);
    const refusal = {
      status: 503,
      body: { error: { message: expect.stringContaining("its disk is full") } },
    };
    expect([
      await intray.decide(action, "approve"),
      await intray.post("/runs", { skill: "support" }),
    ]).toMatchObject([refusal, refusal]);
    expect([await intray.all(), world.shop.order()]).toMatchObject([[{ id, status: "waiting" }], []]);

    limit("unlimited");
    await intray.decide(action, "approve");
    await expect.poll(async () => (await intray.show(id)).status).toBe("done");
    expect(world.shop.got("refund")).toEqual([REFUND]);
  },
);

test("a rule that is saved while nothing can be written comes into force once it can", async () => {
  const intray = await startIntray();
  intray.model.script(call("shop__refund", REFUND), say("Done."));
  intray.stored("create trigger full_disk before insert on people begin select raise(abort, 'full'); end");
  await expect(intray.reconfigure({ rules: [{ tool: "mcp:shop:refund", deny: "No." }] })).rejects.toThrow(
    "full",
  );
  await intray.settle();
  expect(intray.logs.pop().msg).toContain("will try again");
  intray.stored("drop trigger full_disk");
  await intray.advance("1m");
  expect((await intray.run("support")).calls).toMatchObject([{ state: "refused" }]);
});

test("a process that froze between claiming a call and sending it, and lost its lease, does not send it", async () => {
  const intray = await startIntray({ skills: { support: { interruptOn: { "mcp:shop:refund": false } } } });
  intray.model.script(call("shop__refund", REFUND), say("Done."));
  const { clock } = intray;
  const { now } = clock;
  clock.now = () => {
    if (intray.stored("select 1 from calls where state = 'started'").length === 0) return now();
    clock.now = now;
    intray.stored("update threads set fence = fence + 1");
    return now() + 45_000;
  };
  await intray.run("support");
  await intray.advance("1m");
  expect([await intray.actions(), intray.shop.order()]).toMatchObject([[{ kind: "unknown" }], []]);
});

const isRoot = process.getuid() === 0;

test.runIf(!isRoot || has("setpriv"))("a read-only home refuses the start, and says so", async () => {
  const intray = await startIntray();
  await intray.stop();
  const { root } = intray.home;
  execFileSync("chmod", ["-R", "a-w", root]);
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+w", root]));
  // Root could write all the same.
  const [program, ...args] = [
    ...(isRoot ? ["setpriv", "--bounding-set=-dac_override"] : []),
    process.execPath,
    MAIN,
    "serve",
    "--home",
    root,
  ];
  expect(spawnSync(program, args, { encoding: "utf8", timeout: 30_000 })).toMatchObject({
    status: 1,
    stderr: `${root} is read-only, or belongs to another user. Nothing was changed.\n`,
  });
});

// Each released format leaves a fixture, which is never made again. FIXTURE=<number> makes that of the present one.
const fixture = (format) => new URL(`fixtures/format-${format}.db.gz`, import.meta.url);

test.runIf(process.env.FIXTURE && !existsSync(fixture(process.env.FIXTURE)))(
  "a fixture is made",
  async () => {
    const intray = await startIntray({ slack: true });
    intray.model.script(call("shop__status"), call("shop__refund", REFUND), say("All refunded."));
    for (const decision of ["approve", "reject", undefined]) {
      await intray.run("support", "订单 A-1");
      if (decision) await intray.decide((await intray.actions())[0], decision);
    }
    await intray.post("/digest");
    intray.model.script(say("[SILENT]"));
    await intray.run("support");
    await intray.stop();
    writeFileSync(fixture(process.env.FIXTURE), gzipSync(readFileSync(intray.home.database)));
    expect(intray.stored("select value from counters where name = 'format'")).toEqual([
      { value: Number(process.env.FIXTURE) },
    ]);
  },
);

test.each([1, 33, 34])("a database of format %i opens whole, and its waiting run goes on", async (format) => {
  const world = await makeWorld();
  writeFileSync(world.home.database, gunzipSync(readFileSync(fixture(format))));
  await approveServers(world.home, world.env);
  world.model.script(say("All refunded."));
  const intray = await serve(world);
  expect((await intray.all()).map(({ status }) => status)).toEqual(["silent", "waiting", "done", "done"]);
  expect(await intray.unread()).toHaveLength(2);
  const [action] = await intray.actions();
  await intray.decide(action, "approve");
  if (format > 1) {
    // These formats know where a call was to go, and this shop is in another folder than the fixture's was.
    expect(world.shop.got("refund")).toEqual([]);
    await intray.decide((await intray.actions())[0], "approve");
  }
  expect([await intray.show(action.runId), world.shop.got("refund")]).toMatchObject([
    { status: "done", input: "订单 A-1" },
    [REFUND],
  ]);
  expect((await cli(world, "audit", "--verify", "--json")).json().intact).toBe(true);
});
