// A home as a release left it, in the middle of its work: how it is put away, and how it is opened again.
// freeze-home.test.ts makes one, and released-home.test.ts goes on from it.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { gunzipSync, gzipSync } from "node:zlib";
import pg from "pg";
import { expect } from "vitest";
import { fakeClock } from "../support/clock.ts";
import { serve } from "../support/intray.ts";
import { CLUSTER, makeDatabase, program } from "../support/postgres.ts";
import { makeWorld } from "../support/world.ts";
import { followStories } from "./stories.ts";

const fixture = (release, name) => new URL(`fixtures/home-${release}/${name}.gz`, import.meta.url);
const read = (release, name) => gunzipSync(readFileSync(fixture(release, name)));

/** All that is kept beside the database. Ids are random, so each kind of database has its own. */
const RECORD = CLUSTER ? "postgres.json" : "sqlite.json";

export const isFrozen = (release) => existsSync(fixture(release, RECORD));

/**
 * A server is approved together with its command line, and the shop's has paths that differ in each test.
 * Here they come from variables, so that the approval which the release stored is the one that has to hold.
 */
export async function makePortableWorld(setup, clock) {
  const world = await makeWorld({ ...setup, slack: true, feishu: true, now: clock.now });
  const { command, args } = world.shop.entry;
  const names = ["SHOP_NODE", "SHOP_GUARD", "SHOP_SERVER", "SHOP_FOLDER"];
  for (const [index, value] of [command, ...args].entries()) world.env[names[index]] = value;
  world.home.write("shop.sh", `exec ${names.map((name) => `"$${name}"`).join(" ")}\n`);
  const env = Object.fromEntries(names.map((name) => [name, `\${${name}}`]));
  const { mcpServers } = JSON.parse(world.home.read(".mcp.json"));
  world.home.write(".mcp.json", {
    mcpServers: { ...mcpServers, shop: { command: "sh", args: ["shop.sh"], cwd: ".", env } },
  });
  return world;
}

/** Stops the service, and writes its databases, its chat messages and `record` to the fixtures. */
export async function freeze(release, intray, record) {
  await intray.stop();
  const { home, env, slack, feishu, clock } = intray;
  const messages = {
    slack: slack.workspace.member("U_LEAD").messages,
    feishu: [...feishu.tenant.messages.values()],
  };
  const lastIds = { slack: slack.workspace.nextId(""), feishu: feishu.tenant.newId("") };
  const files = {
    ...(CLUSTER
      ? { "postgres.sql": dump(env.INTRAY_DATABASE_URL) }
      : { "intray.db": whole(home.database), "checkpoints.db": whole(home.checkpoints) }),
    [RECORD]: JSON.stringify({ ...record, stoppedAt: clock.now(), messages, lastIds }, null, 2),
  };
  const local = [
    home.parent,
    process.cwd(),
    process.execPath,
    ...(hostname().length > 7 ? [hostname()] : []),
  ];
  for (const [name, content] of Object.entries(files))
    expect([name, local.filter((text) => content.includes(text))]).toEqual([name, []]);
  mkdirSync(new URL(".", fixture(release, RECORD)), { recursive: true });
  for (const [name, content] of Object.entries(files))
    writeFileSync(fixture(release, name), gzipSync(content, { level: 9 }));
}

function whole(database) {
  // SQLite keeps its latest changes in a second file until it is closed.
  expect(existsSync(`${database}-wal`)).toBe(false);
  return readFileSync(database);
}

/** Every schema, LangGraph's and the job queue's too, as SQL that any client can send. */
function dump(url) {
  const options = ["--inserts", "--no-owner", "--no-privileges"];
  // Only psql knows the first two of these lines, and PostgreSQL before 17 does not know the third.
  return execFileSync(program("pg_dump"), [...options, url], { encoding: "utf8", maxBuffer: 1e9 }).replace(
    /^(\\restrict|\\unrestrict|SET transaction_timeout) .*\n/gm,
    "",
  );
}

/** The home as `release` left it, which the present code has not opened yet. */
export async function unpack(release) {
  const frozen = JSON.parse(String(read(release, RECORD)));
  const clock = fakeClock(frozen.stoppedAt + 60_000);
  const world = await makePortableWorld(frozen.setup, clock);
  if (CLUSTER) {
    world.env.INTRAY_DATABASE_URL = await makeDatabase();
    const client = new pg.Client(world.env.INTRAY_DATABASE_URL);
    await client.connect();
    await client.query(String(read(release, "postgres.sql"))).finally(() => client.end());
  } else {
    writeFileSync(world.home.database, read(release, "intray.db"));
    writeFileSync(world.home.checkpoints, read(release, "checkpoints.db"));
  }
  return { frozen, clock, world };
}

/** Starts the present code on what `release` left, a minute after it stopped. The shop and the model are new. */
export async function thaw(release, editFirst = (_world) => {}) {
  const { frozen, clock, world } = await unpack(release);

  // The chat platforms were not upgraded: they still show what was posted.
  const { slack, feishu } = structuredClone(frozen.messages);
  const [{ workspace }, { tenant }] = [world.slack, world.feishu];
  workspace.member("U_LEAD").messages.push(...slack);
  for (const message of feishu) tenant.messages.set(message.id, message);
  // The stand-ins count their ids from 1. An event with the id of an old one would be dropped as a repeat.
  while (workspace.nextId("") < frozen.lastIds.slack);
  while (tenant.newId("") < frozen.lastIds.feishu);
  // Read now, as the release wrote them: the present code might draw them again with buttons of its own.
  const posted = [...world.lead.messages, ...world.ops.messages];

  const asked = followStories(world.model);
  editFirst(world);
  const intray = await serve(world, clock);
  await Promise.all([world.slack.connected(), world.feishu.connected()]);
  return { ...withGestures(intray), frozen, posted, asked };
}

export function withGestures(intray) {
  return {
    ...intray,
    /** Presses a button, and lets all that follows happen. */
    async press(user, shown, label, options) {
      await user.press(shown, label, options);
      // Slack is answered before the press is carried out.
      await new Promise(setImmediate);
      await intray.settle();
    },
    async hook(name, event) {
      const response = await fetch(`${intray.service().url}/hooks/${name}`, {
        method: "POST",
        headers: { "X-Trigger-Secret": "secret", "Content-Type": "application/json" },
        body: JSON.stringify(event),
      });
      return intray.after(response.json());
    },
  };
}
