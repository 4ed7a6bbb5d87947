// A private PostgreSQL cluster on loopback, and a database of its own for each test.
import { execFile, execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { onTestFinished } from "vitest";

const DEBIAN = "/usr/lib/postgresql";

export function program(name) {
  const version = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a)[0] : undefined;
  return version ? join(DEBIAN, version, "bin", name) : name;
}

/** PostgreSQL and PgBouncer refuse to run as root. */
export const NOT_ROOT = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** One that is not `durable` lives in memory, and waits for no disk. */
export async function startPostgres({ durable = true } = {}) {
  const folder = mkdtempSync(join(!durable && existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "intray-pg-"));
  chmodSync(folder, 0o777);
  const port = await freePort();
  const run = (name, ...args) =>
    promisify(execFile)(program(name), ["-D", join(folder, "data"), ...args], { ...NOT_ROOT, cwd: folder });
  const settings = `-p ${port} -h 127.0.0.1 -k ${folder} -c max_connections=300 -c fsync=${durable ? "on" : "off"}`;
  const control = (...args) => run("pg_ctl", "-w", "-l", join(folder, "log"), "-o", settings, ...args);
  await run("initdb", "-U", "intray", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
  await control("start");
  return {
    url: `postgres://intray@127.0.0.1:${port}/postgres`,
    /** As a crash: it recovers from its log. */
    restart: () => control("-m", "immediate", "restart"),
    /** Crashes, and is away until `meanwhile` has finished. */
    async whileAway(meanwhile) {
      await control("-m", "immediate", "stop");
      await meanwhile().finally(() => control("start"));
    },
    data: join(folder, "data"),
    async stop() {
      await control("-m", "immediate", "stop");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Set by `npm run test:postgres`. */
export const CLUSTER = process.env.TEST_CLUSTER_URL;

/** For a test that has to be on SQLite, wherever the rest are. */
export const ON_SQLITE = { INTRAY_DATABASE_URL: "" };

export async function makeDatabase(cluster = CLUSTER) {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  const order = async (statement) => {
    const client = new pg.Client(cluster);
    await client.connect();
    await client.query(statement).finally(() => client.end());
  };
  await order(`create database ${name}`);
  onTestFinished(() => order(`drop database ${name} with (force)`));
  return cluster.replace(/\/postgres$/, `/${name}`);
}

/** Takes SQL as SQLite does, with names that need no quotes. */
export function query(url, statement) {
  const quoted = statement.replace(/'[^']*'|"[^"]*"|\b([a-z]+[A-Z]\w*)/g, (all, name) =>
    name ? `"${name}"` : all,
  );
  const asJson = /^select/.test(quoted)
    ? `select coalesce(json_agg(found), '[]') from (${quoted}) found`
    : quoted;
  return JSON.parse(
    execFileSync(program("psql"), ["-AtqX", url, "-c", asJson], { maxBuffer: 1e9 }).toString() || "[]",
  );
}
