// `intray ask` and `intray report` while the real service is killed, or its answers are lost.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request as send } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { spawnIntray } from "../support/process.ts";
import { clientMachine, NIGHTLY } from "../support/shell-client.ts";
import { makeWorld } from "../support/world.ts";

/** One address for a service that gets a new port at each start. `loses` picks the answers that never arrive. */
async function startRelay(serviceUrl, loses = (_path) => false) {
  const server = createServer((request, response) => {
    const { method, headers, url } = request;
    const onward = send(serviceUrl() + url, { method, headers, agent: false }, (answer) => {
      if (loses(url)) response.destroy();
      answer
        .on("error", () => response.destroy())
        .pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("killed while the ask waits, and again while the command runs: it runs once, and every word arrives", async () => {
  const world = await makeWorld({ slack: true, config: NIGHTLY });
  let service = await spawnIntray(world);
  const { ask, report, folder } = await clientMachine(await startRelay(() => service.url));
  const kill = async () => {
    await service.signal("SIGKILL");
    await world.slack.disconnected();
  };
  const script = "echo once >>log; echo $((6 * 7))nd; until [ -e go ]; do sleep 0.05; done; exit 4";
  const asking = ask("--", "sh", "-c", script);
  await asking.says("Waiting for approval");
  const card = await world.lead.sees("Approve?");
  await expect.poll(async () => (await service.actions())[0].toldAt).not.toBeNull();
  await kill();
  await asking.says("Cannot get through");
  service = await spawnIntray(world);
  await world.lead.press(card, "Approve");
  await asking.says("42nd");

  await kill();
  writeFileSync(join(folder, "go"), "");
  const reporting = report("Sent while it was away.");
  await reporting.says("Cannot get through");
  service = await spawnIntray(world);
  expect([(await asking.ended).code, (await reporting.ended).code]).toEqual([4, 0]);
  expect(readFileSync(join(folder, "log"), "utf8")).toBe("once\n");
  await world.lead.sees("failed, with exit code 4.");
  await world.lead.sees("Sent while it was away.");
});

test("the first answer to every request is lost: one card, one run of the command, one letter", async () => {
  const intray = await startIntray({ slack: true, config: NIGHTLY });
  const lost = new Set();
  const url = await startRelay(
    () => intray.service().url,
    (path) => !lost.has(path) && !!lost.add(path),
  );
  const { ask, report } = await clientMachine(url);
  const asking = ask("--", "echo", "ran");
  await intray.lead.press(await intray.lead.sees("Approve?"), "Approve");
  expect(await asking.ended).toMatchObject({ code: 0, stdout: "ran\n" });
  expect((await report("One letter.").ended).code).toBe(0);
  expect([...lost].join()).toMatch(/claim.*outcome.*letters/);
  expect(await intray.all()).toHaveLength(2);
});

test("with Intray gone, a command that has run keeps its exit code, and no other runs", async () => {
  const rules = [{ tool: "client:command", risk: "low" }];
  const intray = await startIntray({ config: { ...NIGHTLY, rules } });
  const { url } = intray.service();
  const { ask, report, folder } = await clientMachine(await startRelay(() => url));
  const running = ask("--", "sh", "-c", "echo $((6 * 7))nd; until [ -e go ]; do sleep 0.05; done; exit 4");
  await running.says("42nd");
  await intray.stop();
  writeFileSync(join(folder, "go"), "");
  await running.says("Cannot get through");
  running.child.kill("SIGTERM");
  expect(await running.ended).toMatchObject({ code: 4, stderr: expect.stringContaining("was not told") });

  const [late, unsent] = [ask("--timeout", "1s", "echo", "ran"), report("Kept.", "--timeout", "1s")];
  expect(await late.ended).toMatchObject({ code: 69, stdout: "" });
  expect(await unsent.ended).toMatchObject({ code: 69, stdout: "Kept.\n" });
});
