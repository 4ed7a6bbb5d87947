// `intray report` as a real process.
import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { startProxy } from "../support/proxy.ts";
import { clientMachine, NIGHTLY } from "../support/shell-client.ts";

async function setUp() {
  const intray = await startIntray({ slack: true, config: NIGHTLY });
  return { ...(await clientMachine(intray.service().url)), intray, lead: intray.lead };
}

test("standard input becomes one letter for each key, and only the silent marker becomes none", async () => {
  const { report, lead, intray } = await setUp();
  const powerShell = Buffer.from("\ufeff\x1b[32m备份完成\x1b[0m\r\n", "utf16le");
  for (const _ of [1, 2])
    expect(await report(powerShell, "--key", "monday").ended).toEqual({ code: 0, stdout: "", stderr: "" });
  await lead.sees("备份完成");
  expect((await report("[SILENT]\n").ended).code).toBe(0);
  expect((await intray.all()).map(({ status }) => status).sort()).toEqual(["done", "silent"]);

  await report('\ufeff<meta charset="gbk"> \x1b[32m页面\x1b[0m已更新').ended;
  await lead.sees("页面已更新");
  await report('<meta charset="gbk"> 证书已续期').ended;
  await lead.sees("证书已续期");

  await report("").ended;
  expect(JSON.stringify(await intray.all())).toContain("the job printed nothing");
  await report(`first\n${"a line\n".repeat(500_000)}last\n`, "--failed").ended;
  const failed = (await intray.all()).find(({ status }) => status === "failed");
  expect((await intray.show(failed.runId)).text).toMatch(/^first\n.*The whole was 3,500,011 bytes.*\nlast$/s);
});

test("a mistake is named, with an exit code of its own, and a report that is refused is printed", async () => {
  const { start } = await setUp();
  const run = (env, ...args) => start(["intray", ...args], { env, input: "All done." }).ended;
  const said = (code, text) => ({ code, stderr: expect.stringContaining(text) });
  expect(await run({ INTRAY_CLIENT_TOKEN: "wrong" }, "report")).toEqual({
    ...said(78, "knows no client"),
    stdout: "All done.\n",
  });
  expect(await run({ INTRAY_URL: "localhost:80" }, "ask", "true")).toMatchObject(said(78, "Set INTRAY_URL"));
  expect(await run({}, "ask", "--timeout", "30", "true")).toMatchObject(said(64, "such as 90s"));
  expect(await run({}, "--home", "anywhere", "ask")).toMatchObject(said(64, "missing required argument"));
  expect((await run({}, "help", "ask")).stdout).toContain("--reason");
  expect((await run({}, "--help")).stdout).toMatch(/^ {2}ask .*^ {2}report /ms);
});

test("the proxy is used for another host, and never for loopback", async () => {
  const { start, intray } = await setUp();
  const proxy = await startProxy();
  const INTRAY_URL = intray.service().url.replace("127.0.0.1", "intray.invalid");
  const env = { HTTP_PROXY: proxy.url, NO_PROXY: "example.com" };
  await start(["intray", "report"], { env, input: "Direct." }).ended;
  await start(["intray", "report"], { env: { ...env, INTRAY_URL }, input: "By proxy." }).ended;
  expect(await intray.all()).toHaveLength(2);
  expect(proxy.seen).toEqual([`POST ${INTRAY_URL}/api/letters`]);
});
