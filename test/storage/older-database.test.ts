// Whoever tries a new version beside the old one can still go back, until the new one has started.
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { databaseOf } from "../../src/config/home.ts";
import { formatOf } from "../../src/store/migrate.ts";
import { inAnyFormat } from "../../src/store/snapshot.ts";
import { CLUSTER } from "../support/postgres.ts";
import { cli } from "../support/process.ts";
import { unpack } from "./frozen-home.ts";

async function olderHome() {
  const { world } = await unpack("0.1.0");
  const inDatabase = (work) => inAnyFormat(databaseOf(world.home, world.env), work);
  return { world, inDatabase, format: () => inDatabase(formatOf) };
}

test("check and the commands for servers work on an older database, and leave its format", async () => {
  const { world, format } = await olderHome();
  const checked = await cli(world, "check");
  expect(checked).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/shop +approved/) });
  expect(checked.stdout).toMatch(/support +ready/);
  expect(await cli(world, "mcp", "revoke", "shop")).toMatchObject({ code: 0 });
  expect((await cli(world, "mcp", "list")).stdout).toMatch(/shop.+waits for approval/);
  expect(await format()).toBe(1);
});

test("a command that needs the present format says so, and a backup leaves the format", async () => {
  const { world, format } = await olderHome();
  const refused = { code: 1, stderr: expect.stringMatching(/An older Intray wrote .+intray serve/) };
  expect(await cli(world, "audit")).toMatchObject(refused);
  expect(await cli(world, "backup", join(world.home.parent, "backup"))).toMatchObject(
    CLUSTER ? refused : { code: 0 },
  );
  expect(await format()).toBe(1);
});

test("a start that is refused for its port or for a vanished intray.yaml upgrades nothing", async () => {
  const { world, format } = await olderHome();
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const { stderr } = await cli(world, "serve", "--listen", `127.0.0.1:${other.address().port}`);
  expect(stderr).toContain("another program has that port");
  world.home.write("intray.yaml", "");
  expect((await cli(world, "serve", "--listen", "127.0.0.1:0")).stderr).toContain("missing or empty");
  expect(await format()).toBe(1);
});

test.runIf(CLUSTER)("a new replica does not upgrade the database under an older one", async () => {
  const { world, inDatabase, format } = await olderHome();
  await inDatabase((db) =>
    db
      .insertInto("leader")
      .values({ id: "older", until: Date.now() + 600_000 })
      .execute(),
  );
  expect((await cli(world, "serve", "--listen", "127.0.0.1:0")).stderr).toContain(
    "an older Intray is serving it",
  );
  expect(await format()).toBe(1);
});
