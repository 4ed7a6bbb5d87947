import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { whyNotConfined } from "../../src/tools/sandbox/bubblewrap.ts";
import { makeHome, makeShop } from "../support/home.ts";
import { call, say } from "../support/model-server.ts";
import { cli, spawnIntray } from "../support/process.ts";
import { makeWorld } from "../support/world.ts";

test("an empty home is created for its owner alone, and the commands find its token", async () => {
  const world = { home: makeHome(), unbundled: true };
  await spawnIntray(world);
  const { root, workspace } = world.home;
  for (const name of ["", ...readdirSync(root)])
    expect([name, statSync(join(root, name)).mode & 0o077]).toEqual([name, 0]);

  const { actionIds } = (await cli(world, "run", "note", "Buy", "milk", "--wait", "--json")).json();
  expect((await cli(world, "inbox")).stdout).toMatch(
    new RegExp(`^${actionIds[0]}  note  high  mcp:files:write_file .*Buy milk`),
  );
  expect((await cli(world, "edit", actionIds[0], "path=milk.md")).code).toBe(0);
  await expect.poll(() => existsSync(join(workspace, "milk.md"))).toBe(true);
  expect((await cli(world, "digest")).stdout).toBe("The digest is on its way.\n");
  expect((await fetch((await cli(world, "link")).stdout, { redirect: "manual" })).status).toBe(302);
});

test("edit keeps types and catches a misspelt name; reject, cancel and show do as they say", async () => {
  const world = await makeWorld();
  world.model.script(call("shop__refund", { order: "A-1", amount: 120 }, "Why \u001b[2J"), say("Finished."));
  const intray = await spawnIntray(world);
  const { id } = (await cli(world, "run", "support", "--input-json", '{"order": 7}', "--json")).json();
  expect((await intray.show(id)).input).toEqual({ order: 7 });
  for (let index = 0; index < 2; index++) await intray.run("support");
  await expect.poll(() => intray.actions()).toHaveLength(3);
  const [first, second, third] = await intray.actions();

  expect((await cli(world, "show", first.id)).stdout).toMatch(
    /high risk.*Why ‹U\+001B›\[2J.*amount: 120.*approve, edit or reject/s,
  );
  expect(await cli(world, "edit", first.id, "amuont=60")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean "amount"?'),
  });
  expect((await cli(world, "approve", first.id, "--person", "ops", "--json")).json().error.code).toBe(
    "forbidden",
  );
  await cli(world, "edit", first.id, "amount=60", "order=7", "notify=true");
  expect((await cli(world, "reject", second.id, "Too", "much", "--json")).json()).toMatchObject({
    decision: "reject",
    message: "Too much",
  });
  expect((await cli(world, "cancel", third.runId)).stdout).toBe(`Cancelled run ${third.runId}.\n`);
  expect(world.shop.got("refund")).toEqual([{ order: "7", amount: 60, notify: true }]);
});

test("a server is neither launched nor contacted until it is approved, and a changed entry asks again", async () => {
  const home = makeHome();
  const shop = makeShop(home);
  const world = { home, env: { SHOP_KEY: "a-secret-key", INTRAY_API_TOKEN: "a-token-for-tests-only" } };
  const entry = { ...shop.entry, env: { KEY: "${SHOP_KEY}" } };
  home.write(".mcp.json", { mcpServers: { shop: entry } });
  home.writeSkill(
    "look",
    { tools: "mcp:shop:status", steps: [{ id: "look", tool: "mcp:shop:status" }] },
    "{{ steps.look.text }}",
  );
  const intray = await spawnIntray(world);
  expect((await cli(world, "check")).stdout).toContain("waits for approval: intray mcp approve shop");
  expect(shop.starts()).toBe(0);

  const { stdout } = await cli(world, "mcp", "approve", "shop");
  expect(stdout).toMatch(/runs .*shop-server\.blob.*with +KEY=\$\{SHOP_KEY\}.*Approved shop/s);
  expect(stdout).toContain(whyNotConfined() ? "with all of your rights" : "in a sandbox that hides");
  const look = async () => (await intray.get("/skills")).items.find(({ id }) => id === "look");
  await expect.poll(look).toMatchObject({ ready: true });

  home.write(".mcp.json", { mcpServers: { shop: { ...entry, args: [...entry.args, "--more"] } } });
  await expect.poll(look).toMatchObject({ ready: false, reason: expect.stringContaining("new or changed") });
  expect(shop.starts()).toBe(1);
});

test("check needs no service, lists every entry and skill with its problem, and exits 1", async () => {
  const world = await makeWorld({ skills: { typo: { interruptOn: { "mcp:shop:refnud": true } } } });
  const servers = {
    shop: world.shop.entry,
    remote: { url: "http://127.0.0.1:1/mcp" },
    unset: { command: "${NOT_SET}" },
    off: { command: "x", disabled: true },
  };
  world.home.write(".mcp.json", { mcpServers: servers });
  const { code, json } = await cli(world, "check", "--json");
  expect(code).toBe(1);
  expect(json().servers).toEqual([
    { name: "shop", transport: "stdio", enabled: true, approved: true },
    { name: "remote", transport: "http", enabled: true, approved: false },
    { name: "unset", transport: "stdio", enabled: true, approved: false },
    { name: "off", transport: "stdio", enabled: false, approved: false },
  ]);
  expect(json().problems.filter(({ level }) => level === "error")).toEqual([
    {
      level: "error",
      file: world.home.mcp,
      line: 15,
      message: expect.stringContaining("NOT_SET is not set"),
    },
    {
      level: "error",
      file: expect.stringContaining("typo"),
      line: 6,
      message: expect.stringContaining("matches no granted tool"),
    },
  ]);
  const support = json().skills.find(({ id }) => id === "support");
  expect(support).toMatchObject({ name: "support", ready: true, reason: null });
  expect(support.tools.slice(0, 5).map(({ risk }) => risk)).toEqual([
    "high",
    "high",
    "medium",
    "high",
    "low",
  ]);
});

test("check finds nothing wrong with a home that does not exist, and does not create it", async () => {
  const world = { home: makeHome() };
  const { code, json } = await cli(world, "check", "--json");
  expect([code, existsSync(world.home.root)]).toEqual([0, false]);
  const named = (isReady) => json().skills.flatMap(({ id, ready }) => (ready === isReady ? id : []));
  expect(named(true)).toEqual(["folder-watch", "note", "site-watch"]);
  expect(named(false)).toEqual([
    "alert-triage",
    "assistant",
    "browser",
    "channel-summary",
    "concierge",
    "error-to-fix",
    "error-to-issue",
    "mail-triage",
    "pr-brief",
    "reconcile",
    "send-reminder",
  ]);
});

test("serve refuses a broken intray.yaml with its line, and other machines without an explicit token", async () => {
  const home = makeHome({ "intray.yaml": "attention:\n  pingPerDay: 5\n" });
  expect(await cli({ home }, "serve")).toMatchObject({
    code: 1,
    stderr: `${home.config}:2: attention: Unknown key "pingPerDay". Did you mean "pingsPerDay"?\n`,
  });
  home.write("intray.yaml", "listen: 0.0.0.0:0\n");
  expect(await cli({ home }, "serve")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Set INTRAY_API_TOKEN"),
  });
});

test("check points out files that would be passed over, and what serve would refuse", async () => {
  const home = makeHome({
    "intray.yaml": "listen: 0.0.0.0:7463",
    "intray.yml": "",
    "mcp.json": "{}",
    "skills/loose.md": "",
    "skills/x/SKILL.md.txt": "",
  });
  const problemsOf = async (subject) =>
    (await cli({ home: subject }, "check", "--json"))
      .json()
      .problems.map(({ level, file }) => `${level} ${basename(file)}`);
  expect(await problemsOf(home)).toEqual([
    "error intray.yaml",
    "warning intray.yml",
    "warning mcp.json",
    "warning loose.md",
    "warning x",
  ]);
  expect(await problemsOf(makeHome({ skills: "a file" }))).toEqual(["error skills"]);
});
