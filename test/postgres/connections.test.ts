import { execFileSync } from "node:child_process";
import { appendFileSync, chownSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../src/lib/clock.ts";
import { Store } from "../../src/store/store.ts";
import { startNetwork } from "../support/database-network.ts";
import { makeDatabase, NOT_ROOT, program, query, startPostgres } from "../support/postgres.ts";

async function open(url) {
  const store = await Store.open(url, systemClock);
  onTestFinished(() => store.close());
  return store;
}

test("a slow query and a long wait for the write lock are not taken for a quiet connection", async () => {
  const url = await makeDatabase();
  const [slow, waiting] = [await open(url), await open(url)];
  let waited;
  await slow.write(async ({ db }) => {
    waited = waiting.write(async () => "written");
    await sql`select pg_sleep(4.5)`.execute(db);
  });
  expect(await waited).toBe("written");
});

test("a slow query is left alone when the server has no room for the connection that would check on it", async () => {
  const url = new URL(await makeDatabase());
  const role = `limited_${url.pathname.slice(1)}`;
  await query(
    url.href,
    `create role "${role}" login password 'limited'; grant all on schema public to "${role}"`,
  );
  const store = await open(Object.assign(new URL(url), { username: role, password: "limited" }).href);
  const slept = store.write(async ({ db }) => {
    await query(url.href, `alter role "${role}" connection limit 0`);
    return (await sql`select 'rested' as state from pg_sleep(4.5)`.execute(db)).rows;
  });
  expect(await slept).toEqual([{ state: "rested" }]);
});

test("an error from elsewhere in the program is not taken for the database's", async () => {
  const store = await open(await makeDatabase());
  const hungUp = Object.assign(new Error("aborted"), { code: "ECONNRESET" });
  await expect(store.write(async () => new URL("nope"))).rejects.toMatchObject({ code: "ERR_INVALID_URL" });
  await expect(store.write(() => readFile("/no/such/file"))).rejects.toMatchObject({ code: "ENOENT" });
  await expect(store.write(() => Promise.reject(hungUp))).rejects.toBe(hungUp);
});

test("a stranded session keeps neither the write lock nor a named one", async () => {
  const url = await makeDatabase();
  const network = await startNetwork(url);
  const [stranded, other] = [await open(network.url), await open(url)];
  await stranded.exclusively("repo", async () => {
    const write = stranded.write(({ db }) => {
      network.strand();
      return sql`select 1`.execute(db);
    });
    await expect(write).rejects.toThrow("it has stopped answering");
    await other.write(async () => {});
    expect(
      query(
        url,
        "select count(*) from pg_locks where locktype = 'advisory' and classid = 2 and database = (select oid from pg_database where datname = current_database())",
      ),
    ).toEqual([{ count: 1 }]);
  });
  expect(await other.exclusively("repo", async () => "taken")).toBe("taken");
});

test("sslmode, sslrootcert and application_name mean what they do to psql", async () => {
  const cluster = await startPostgres({ durable: false });
  onTestFinished(cluster.stop);
  const file = (name) => join(cluster.data, name);
  const certify = (name, ...more) => {
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes".split(" ");
    const files = ["-keyout", `${name}.key`, "-out", `${name}.crt`, "-subj", `/CN=${name}`];
    execFileSync("openssl", [...request, ...files, ...more], { cwd: cluster.data, stdio: "pipe" });
  };
  certify("ca");
  certify("other");
  certify("server", "-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "subjectAltName=DNS:localhost");
  if (NOT_ROOT.uid) chownSync(file("server.key"), NOT_ROOT.uid, NOT_ROOT.gid);

  const SESSION =
    "select ssl::text || ' ' || current_setting('application_name') as is from pg_stat_ssl where pid = pg_backend_pid()";
  const byPsql = (url) => {
    try {
      return execFileSync(program("psql"), ["-AtqX", url, "-c", SESSION], { stdio: "pipe" })
        .toString()
        .trim();
    } catch {
      return "refused";
    }
  };
  const byIntray = async (url) => {
    const store = await Store.open(url, systemClock).catch(() => {});
    if (!store) return "refused";
    return (
      await sql
        .raw(SESSION)
        .execute(store.db)
        .finally(() => store.close())
    ).rows[0].is;
  };
  const seen = new Set();
  const compareAll = async () => {
    for (const host of ["localhost", "127.0.0.1"])
      for (const mode of ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"])
        for (const root of ["", `&sslrootcert=${file("ca.crt")}`, `&sslrootcert=${file("other.crt")}`]) {
          const url = `${cluster.url.replace("127.0.0.1", host)}?application_name=x&sslmode=${mode}${root}`;
          const expected = byPsql(url);
          seen.add(expected);
          expect(await byIntray(url), url).toBe(expected);
        }
  };

  await compareAll();
  appendFileSync(file("postgresql.conf"), "ssl = on\n");
  await cluster.restart();
  await compareAll();
  writeFileSync(file("pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n");
  await cluster.restart();
  await compareAll();
  expect([...seen].sort()).toEqual(["false x", "refused", "true x"]);
  expect(await byIntray(cluster.url)).toBe("true intray");
  await expect(open(`${cluster.url}?sslmode=on`)).rejects.toThrow("sslmode must be one of disable, allow");
  await expect(open(`${cluster.url}?sslrootcert=${file("none.crt")}`)).rejects.toThrow(
    "none.crt does not exist",
  );
});
