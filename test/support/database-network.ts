// What can stand between a replica and its database, all on loopback: a slow or failing network, and PgBouncer.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { freePort, NOT_ROOT } from "./postgres.ts";

const atPort = (url, port) => Object.assign(new URL(url), { port }).href;

/** A proxy that adds `delayMs` to each round trip. */
export async function startNetwork(url, { delayMs = 0 } = {}) {
  const links = new Set();
  let loss;
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    const far = connect({ host: "127.0.0.1", port: new URL(url).port, allowHalfOpen: true, noDelay: true });
    const link = { near, far, sent: "", isQuiet: false };
    links.add(link);
    const unlessQuiet = (act) => () => link.isQuiet || act();
    const later = (act) => (delayMs ? setTimeout(unlessQuiet(act), delayMs) : unlessQuiet(act)());
    near.on("data", (bytes) => {
      if (link.isQuiet) return;
      const text = bytes.toString("latin1");
      const isCommit = /\bcommit\0/.test(text);
      const lost = isCommit && loss?.after.test(link.sent) && loss;
      link.sent = isCommit || !loss ? "" : link.sent + text;
      if (!lost || lost.what === "answer") far.write(bytes);
      if (!lost) return;
      link.isQuiet = true;
      loss = undefined;
      lost.resolve();
    });
    far.on("data", (bytes) => later(() => near.write(bytes)));
    near
      .on(
        "end",
        unlessQuiet(() => far.end()),
      )
      .on(
        "error",
        unlessQuiet(() => far.destroy()),
      );
    far.on("end", () => later(() => near.end())).on("error", () => later(() => near.destroy()));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close();
    for (const { near, far } of links) for (const socket of [near, far]) socket.destroy();
  });
  return {
    url: atPort(url, server.address().port),
    /** The connections that are open now pass nothing more either way, not even a hang-up. New ones work. */
    strand() {
      for (const link of links) link.isQuiet = true;
    },
    /** Strands the next transaction that has sent `after`, losing its "commit" or only the "answer". Resolves then. */
    loseAtCommit: (what, after) => new Promise((resolve) => (loss = { what, after, resolve })),
  };
}

/** With the settings of Debian's pgbouncer.ini, but for where it listens and keeps its files. */
export async function startPgBouncer(url) {
  const folder = mkdtempSync(join(tmpdir(), "intray-pgbouncer-"));
  chmodSync(folder, 0o755);
  const port = await freePort();
  const pooled = Object.assign(new URL(url), { port, password: "a-password-for-tests" });
  writeFileSync(join(folder, "userlist.txt"), `"${pooled.username}" "${pooled.password}"\n`);
  const settings = `[databases]
* = host=127.0.0.1 port=${new URL(url).port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = md5
auth_file = userlist.txt
`;
  writeFileSync(join(folder, "pgbouncer.ini"), settings);
  const program = process.env.PGBOUNCER ?? "/usr/sbin/pgbouncer";
  const child = spawn(program, ["pgbouncer.ini"], { ...NOT_ROOT, cwd: folder, env: {} });
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  await once(child, "spawn");
  onTestFinished(() => {
    child.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  });
  await expect.poll(() => log).toContain("process up");
  return { url: pooled.href };
}
