// What goes into a backup, and what a restore does to a home, seen through the command line.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../src/lib/clock.ts";
import { startService } from "../../src/service/index.ts";
import { makeHome } from "../support/home.ts";
import { serve, startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { CLUSTER, makeDatabase } from "../support/postgres.ts";
import { cli, MAIN } from "../support/process.ts";
import { approveServers, makeWorld } from "../support/world.ts";

const REFUND = { order: "A-1", amount: 120 };
const WORKED = { code: 0, stderr: "" };
const SPEC = { openapi: "3.0.0", info: { title: "Billing", version: "1" }, paths: {} };
const succeeds = (program, ...args) => spawnSync(program, args).status === 0;

/** Every name under a folder, and each file's hash. */
const contentsOf = (folder) =>
  execFileSync("sh", ["-c", "(find . ; find . -type f -exec cksum {} +) | sort"], { cwd: folder }).toString();

async function backUp(world) {
  const folder = join(world.home.parent, "backup");
  const made = await cli(world, "backup", folder);
  expect(made).toMatchObject(WORKED);
  return { folder, said: made.stdout };
}

/** The same servers and model around a new home, in which Intray has been started once. */
async function newMachine(world) {
  const env = { ...world.env, ...(CLUSTER && { INTRAY_DATABASE_URL: await makeDatabase() }) };
  const machine = { ...world, env, home: makeHome() };
  const listen = { host: "127.0.0.1", port: 0 };
  const logTo = { write() {} };
  await (await startService({ home: machine.home.paths, env, clock: systemClock, logTo, listen })).stop();
  return machine;
}

test("on a new machine, after one start, a restore brings the rules and every file, and names what it left", async () => {
  const old = await startIntray({ config: { rules: [{ tool: "mcp:shop:refund", deny: "No refunds." }] } });
  const { home } = old;
  const apis = {
    near: { spec: "specs/near.json", baseUrl: "http://127.0.0.1:1" },
    far: { spec: "../far/api.json", baseUrl: "http://127.0.0.1:1" },
  };
  const files = {
    ".env": "SHOP_KEY=a-made-up-key\n",
    "specs/near.json": SPEC,
    "../far/api.json": { ...SPEC, components: { schemas: { Order: { $ref: "order.json" } } } },
    "../far/order.json": { type: "object" },
    "../vault/退款.md": "Refunds take a week.",
    "../private": "Not the workspace's.",
    "a-folder-of-the-future/kept\\\n.txt": "Kept",
    "workspace/plan.md": "The old plan",
    "memory-index/derived.db": "Derived",
  };
  for (const [name, content] of Object.entries(files)) home.write(name, content);
  old.configure({ apis });
  fs.mkdirSync(home.memory, { recursive: true });
  fs.symlinkSync(join(home.parent, "vault"), join(home.memory, "team"));
  fs.symlinkSync(home.parent, join(home.parent, "vault", "up"));
  fs.symlinkSync(join(home.parent, "private"), join(home.workspace, "link"));
  fs.utimesSync(join(home.parent, "vault", "退款.md"), 1e9, 1e9);
  const inGbk = ({ workspace }) =>
    Buffer.concat([Buffer.from(`${workspace}/`), Buffer.from("b1a8b8e6", "hex")]);
  fs.writeFileSync(inGbk(home), "A report");
  const socket = createServer().listen(join(home.workspace, "app.sock"));
  onTestFinished(() => void socket.close());
  await once(socket, "listening");

  const { folder, said } = await backUp(old);
  expect(said).toMatch(/Skipped:\n.*memory\/team\/up.*\n.*workspace\/app\.sock +It is a socket/);
  await old.stop();

  expect(fs.statSync(join(folder, ".env")).mode & 0o077).toBe(0);

  const machine = await newMachine(old);
  const there = machine.home;
  there.write("workspace/plan.md", "A new plan");
  const restored = await cli(machine, "restore", folder);
  expect(restored).toMatchObject(WORKED);
  expect(restored.stdout).toMatch(
    /Brought back:.*intray\.yaml.*memory\/ +1 file.*Left.*workspace\/plan\.md/s,
  );
  expect(restored.stdout).toMatch(/Not in the backup:.*app\.sock.*intray resume/s);
  const same = [
    "intray.yaml",
    ".env",
    "api-token",
    "memory/team/退款.md",
    "specs/near.json",
    "../far/order.json",
  ];
  for (const name of [...same, "a-folder-of-the-future/kept\\\n.txt"])
    expect(there.read(name), name).toBe(home.read(name));
  expect([
    there.read("workspace/plan.md"),
    fs.readFileSync(inGbk(there), "utf8"),
    fs.lstatSync(join(there.workspace, "link")).isSymbolicLink(),
    fs.statSync(join(there.memory, "team/退款.md")).mtimeMs,
    fs.existsSync(join(there.memoryIndex, "derived.db")),
  ]).toEqual(["A new plan", "A report", true, 1e12, false]);

  await approveServers(there, machine.env);
  const intray = await serve(machine);
  await intray.post("/resume");
  intray.model.script(call("shop__refund", REFUND), say("Done."));
  expect([(await intray.run("support")).calls, intray.shop.order()]).toMatchObject([
    [{ state: "refused" }],
    [],
  ]);
});

test("a webhook that was handled after the backup starts nothing when it comes again", async () => {
  const label = {
    steps: [{ id: "label", tool: "mcp:shop:label" }],
    interruptOn: { "mcp:shop:label": false },
  };
  const triggers = { hook: { skill: "label", webhook: { secret: "secret" } } };
  const intray = await startIntray({ skills: { label }, config: { triggers } });
  const deliver = (id) =>
    intray.after(
      fetch(`${intray.service().url}/hooks/hook`, {
        method: "POST",
        headers: { "X-Trigger-Secret": "secret", "X-GitHub-Delivery": id },
      }),
    );
  const { folder } = await backUp(intray);
  await deliver("first");
  intray.model.script(call("shop__refund", REFUND));
  const unfinished = await intray.run("support");
  await intray.stop();
  intray.home.write("api-token", "a-token-that-replaced-a-leaked-one");
  if (CLUSTER) await intray.useNewDatabase();
  const { stdout } = await cli(intray, "restore", folder);
  await approveServers(intray.home, intray.env);
  await intray.start();
  await intray.post("/resume");
  await deliver("first");
  expect(intray.shop.order()).toEqual(["label"]);
  await deliver("second");
  expect(intray.shop.order()).toEqual(["label", "label"]);
  expect(stdout).toMatch(new RegExp(`Left.*api-token.*had not ended.*${unfinished.id}`, "s"));
});

test("a restore that is refused, or fails part of the way, changes nothing", async () => {
  const intray = await startIntray();
  const { home } = intray;
  await intray.run("support");
  home.write("memory/note.md", "A note that was deleted on purpose.");
  home.write("workspace/large", Buffer.alloc(4_000_000));
  const { folder } = await backUp(intray);
  await intray.stop();
  for (const part of [home.skills, home.memory, home.workspace]) fs.rmSync(part, { recursive: true });
  const before = contentsOf(home.root);
  const expectRefusal = ({ stderr }, message) =>
    expect([stderr, contentsOf(home.root)]).toEqual([expect.stringMatching(message), before]);
  const withSpoilt = async (name, spoil, message) => {
    const whole = fs.readFileSync(join(folder, name));
    fs.writeFileSync(join(folder, name), spoil(Buffer.from(whole)));
    expectRefusal(await cli(intray, "restore", folder), message);
    fs.writeFileSync(join(folder, name), whole);
  };

  if (CLUSTER) {
    expectRefusal(await cli(intray, "restore", folder), /is in use already/);
    await intray.useNewDatabase();
  }
  await withSpoilt("intray.yaml", (bytes) => bytes.subarray(0, 20), /intray\.yaml.*Nothing was changed/s);
  // The first release made backups without checksums.
  fs.rmSync(join(folder, "backup-info"), { recursive: true, force: true });
  await withSpoilt("intray.db", (bytes) => bytes.fill(0xff, 40_960, 61_440), /backup\/intray\.db is damaged/);
  if (!succeeds("prlimit", "--version")) return;
  const limited = ["--fsize=3000000", process.execPath, MAIN, "restore", folder, "--home", home.root];
  const options = { encoding: "utf8", env: { PATH: process.env.PATH, ...intray.env } };
  expectRefusal(spawnSync("prlimit", limited, options), /workspace\/large.*Nothing was changed/);
});

test("a read-only backup of the first release restores, and is not altered", async () => {
  const world = await makeWorld();
  const folder = join(world.home.parent, "backup");
  world.home.write("../backup/memory/note.md", "A note.");
  const fixture = gunzipSync(fs.readFileSync(new URL("fixtures/format-1.db.gz", import.meta.url)));
  fs.writeFileSync(join(folder, "intray.db"), fixture);
  new Database(join(folder, "intray.db")).exec("insert into counters values ('backup', 1)").close();
  execFileSync("chmod", ["-R", "a-w", folder]);
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+w", folder]));
  const before = contentsOf(folder);

  expect(await cli(world, "restore", folder)).toMatchObject(WORKED);
  expect(contentsOf(folder)).toBe(before);
  if (!CLUSTER) {
    fs.renameSync(world.home.database, `${world.home.database}.away`);
    await expect(serve(world)).rejects.toThrow("intray.db is missing");
    fs.renameSync(`${world.home.database}.away`, world.home.database);
  }
  expect(fs.statSync(join(world.home.memory, "note.md")).mode & 0o200).toBeTruthy();
  await approveServers(world.home, world.env);
  world.model.script(say("All refunded."));
  const intray = await serve(world);
  await intray.decide((await intray.actions())[0], "approve");
  expect(world.shop.got("refund")).toEqual([REFUND]);
});

test.runIf(!CLUSTER && succeeds("unshare", "-rm", "mount", "-t", "tmpfs", "disk", "/tmp"))(
  "a home whose disk is full is backed up to a mount point",
  async () => {
    const intray = await startIntray();
    await intray.run("support");
    await intray.stop();
    const script = `mkdir full mounted
      mount -t tmpfs -o size=4m disk full && mount -t tmpfs disk mounted && mkdir mounted/lost+found
      cp -a home full/ && cat /dev/zero > full/filler 2>/dev/null
      "$0" "$1" backup mounted --home full/home && "$0" "$1" restore mounted --home new`;
    const options = { cwd: intray.home.parent, encoding: "utf8", env: { PATH: process.env.PATH } };
    expect(spawnSync("unshare", ["-rm", "sh", "-c", script, process.execPath, MAIN], options)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Brought back:.*1 run\b.*skills\//s),
    });
  },
);

test.skipIf(CLUSTER)("a used home whose database has gone does not start empty", async () => {
  const intray = await startIntray();
  const { database, checkpoints } = intray.home;
  await intray.run("support");
  await intray.stop();
  for (const file of [database, checkpoints]) fs.rmSync(file);
  const refusal = await intray.start().catch((error) => error.message);
  expect(refusal).toMatch(/intray\.db is missing.*intray restore/);
  expect([(await cli(intray, "mcp", "approve", "--all")).stderr, fs.existsSync(database)]).toEqual([
    `${refusal}\n`,
    false,
  ]);
  fs.rmSync(refusal.match(/delete (\S+)$/)[1]);
  await intray.start();
  expect(await intray.all()).toEqual([]);
});

test.skipIf(CLUSTER)("a database that has lost its last writes is treated as restored", async () => {
  const intray = await startIntray({ slack: true });
  const files = [intray.home.database, `${intray.home.database}-wal`];
  // Read by another process: closing a file here would drop SQLite's locks on it.
  const read = (file) => execFileSync("cat", [file], { maxBuffer: 1e8 });
  intray.model.script(call("shop__refund", REFUND), say("Done."));
  await intray.run("support");
  await intray.restart();
  expect((await intray.get("/status")).pausedByRestore).toBe(false);
  const cut = fs.statSync(files[1]).size + 100;
  await intray.decide((await intray.actions())[0], "approve");
  const [main, log] = files.map(read);
  await intray.stop();
  fs.writeFileSync(files[0], main);
  fs.writeFileSync(files[1], log.subarray(0, cut));

  await intray.start();
  expect((await intray.get("/status")).pausedByRestore).toBe(true);
  await intray.lead.sees("may have been done since");
  await intray.post("/digest");
  await intray.lead.sees("has lost its latest changes");
  await intray.post("/resume");
  await intray.restart();
  expect([(await intray.get("/status")).pausedByRestore, intray.shop.got("refund")]).toEqual([
    false,
    [REFUND],
  ]);
});

test("the first of two approvals, if it was in the backup, has to be given again", async () => {
  const rules = [{ tool: "mcp:shop:refund", approvers: ["lead", "ops"], approvals: 2 }];
  const intray = await startIntray({ config: { rules } });
  intray.model.script(call("shop__refund", REFUND), say("Refunded."));
  await intray.run("support");
  await intray.decide((await intray.actions())[0], "approve");
  const { folder } = await backUp(intray);
  await intray.stop();
  if (CLUSTER) await intray.useNewDatabase();
  expect(await cli(intray, "restore", folder)).toMatchObject(WORKED);
  await intray.start();
  expect(await intray.actions()).toMatchObject([{ approvals: [], stillNeeded: [{ count: 2 }] }]);
});
