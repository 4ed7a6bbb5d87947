// `intray ask` as a real process, with a person in chat.
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { startIntray } from "../support/intray.ts";
import { draw } from "../support/pictures.ts";
import { CLIENT_TOKEN, clientMachine, NIGHTLY } from "../support/shell-client.ts";

const PAGE = readFileSync("docs/ask-and-report.md", "utf8");
const example = (start) => PAGE.split(/^```\w*\n/m).find((block) => block.startsWith(start));
const UNASKED = { rules: [{ tool: "client:command", risk: "low" }] };

async function setUp(config = {}, options = {}) {
  const intray = await startIntray({ slack: true, config: { ...NIGHTLY, ...config }, ...options });
  const waiting = async (person) => {
    await expect.poll(() => intray.actions(person)).toHaveLength(1);
    await intray.settle();
    return (await intray.actions(person))[0];
  };
  const card = async () => (await waiting()) && intray.lead.messages.at(-1);
  return { ...(await clientMachine(intray.service().url)), intray, lead: intray.lead, waiting, card };
}

test("an approved command gets its arguments and input untouched, and its output and exit code pass through", async () => {
  const { start, lead, card, folder } = await setUp();
  const script = 'printf "[%s]" "$@"; cat; echo oops >/dev/stderr; exit 3';
  const words = ["$HOME", "*", "it's", "", "a  b"];
  const asking = start(
    ["intray", "ask", "--reason", "Disk is full", "--", "sh", "-c", script, "sh", ...words],
    {
      input: "piped\n",
    },
  );
  const shown = await card();
  for (const part of [`'$HOME' '*' "it's" '' 'a  b'`, `Host: ${hostname()}`, folder, "Disk is full"])
    expect(shown.text).toContain(part);
  await lead.press(shown, "Approve");
  expect(await asking.ended).toEqual({
    code: 3,
    stdout: "[$HOME][*][it's][][a  b]piped\n",
    stderr: expect.stringMatching(/^intray: Waiting for approval, .* of: sh -c .*\noops\n$/),
  });
  await lead.sees(/failed, with exit code 3\..*piped/s);
});

test("the form refuses an edit that needs a shell or that a rule denies, and the edit that it takes is what runs", async () => {
  const { ask, lead, card, waiting, intray } = await setUp(parse(example("rules:")));
  expect(await ask("--", "terraform", "destroy", "-auto-approve").ended).toMatchObject({
    code: 77,
    stderr: expect.stringContaining("Nothing is destroyed from a script."),
  });

  const asking = ask("--", "printf", "[%s]", "all");
  const action = await waiting();
  const moved = await intray.decide(action, "edit", { args: { ...action.args, folder: "/" } });
  expect(moved.body.error.message).toMatch(/^folder: /);
  await lead.press(await card(), "Edit");
  const faults = async (Command) => Object.values(await lead.submit({ Command })).join();
  expect(await faults("printf x > file")).toContain("No shell runs this command");
  expect(await faults("'terraform'   destroy")).toContain("Nothing is destroyed from a script.");
  expect(await faults(`printf [%s] "only two" '$HOME'`)).toBe("");
  expect(await asking.ended).toMatchObject({ code: 0, stdout: "[only two][$HOME]" });
});

test("an edit through the API that needs a shell runs nothing", async () => {
  const { ask, waiting, intray, lead, folder } = await setUp();
  const asking = ask("--", "true");
  const action = await waiting();
  await intray.decide(action, "edit", { args: { ...action.args, command: "touch a; touch b" } });
  expect((await asking.ended).code).toBe(65);
  expect(readdirSync(folder)).toEqual(["bin"]);
  await lead.sees("The command was not run. No shell runs this command");
});

test("nothing runs if it is rejected, expires, times out or is interrupted, and no card stays open", async () => {
  const { ask, lead, card, waiting, intray, folder } = await setUp();
  const rejected = ask("touch", "made");
  await lead.press(await card(), "Reject");
  await lead.submit({ Reason: "Not today" });
  expect(await rejected.ended).toMatchObject({ code: 77, stderr: expect.stringContaining("Not today") });

  for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
    const interrupted = ask("touch", "made");
    await waiting();
    interrupted.child.kill(signal);
    expect((await interrupted.ended).code).toBe(code);
    expect(await intray.actions()).toEqual([]);
  }

  expect((await ask("--timeout", "3s", "touch", "made").ended).code).toBe(75);
  expect(await intray.actions()).toEqual([]);

  const expired = ask("touch", "made");
  await waiting();
  await intray.advance("8d");
  expect(await expired.ended).toMatchObject({ code: 75, stderr: expect.stringContaining("expired") });
  expect(existsSync(join(folder, "made"))).toBe(false);
});

test("two processes with one key share a card, and one of them runs the command", async () => {
  const { ask, lead, card } = await setUp();
  const both = [1, 2].map(() => ask("--key", "release-7", "--", "echo", "ran"));
  for (const one of both) await one.says("Waiting");
  await lead.press(await card(), "Approve");
  const endings = await Promise.all(both.map(({ ended }) => ended));
  expect(endings.map(({ code, stdout }) => `${code} ${stdout}`).sort()).toEqual(["0 ran\n", "73 "]);
  expect((await ask("--key", "release-7", "--", "echo", "other").ended).code).toBe(78);
});

test("a signal reaches the running command, and the outcome says so", async () => {
  const { ask, lead, card } = await setUp();
  const asking = ask("--", "sh", "-c", "echo $((6 * 7))nd; exec sleep 600");
  await lead.press(await card(), "Approve");
  await asking.says("42nd");
  asking.child.kill("SIGTERM");
  expect((await asking.ended).code).toBe(143);
  await lead.sees("stopped by SIGTERM");
});

test("in a pipeline it behaves as the command alone would", async () => {
  const { start, ask } = await setUp(UNASKED);
  const shell = async (line) => (await start(["sh", "-c", line]).ended).stdout;
  expect(await shell("intray ask -- head -c 5000000 /dev/zero | wc -c")).toMatch(/^ *5000000\n/);
  expect(await shell("intray ask -- yes | head -1")).toBe("y\n");
  expect(await shell("intray ask -- sh -c 'echo 1; echo 2 >&2; echo 3' 2>&1")).toBe("1\n2\n3\n");
  const daemon = "(until [ -e go ]; do sleep 0.05; done; echo later) &";
  expect(await shell(`intray ask -- sh -c '${daemon}'; echo back; touch go`)).toBe("back\nlater\n");
  expect(await ask("--", "true").ended).toEqual({ code: 0, stdout: "", stderr: "" });
  expect((await ask("--", "no-such-program").ended).code).toBe(127);
  expect((await ask("--", "./bin").ended).code).toBe(126);
});

test("the manual's cron job runs as it is written", async () => {
  const { start, lead, card, folder, intray } = await setUp();
  const variables = example("INTRAY_URL=")
    .replace(/(?<=URL=).*/, intray.service().url)
    .replace(/(?<=TOKEN=).*/, CLIENT_TOKEN);
  writeFileSync(join(folder, "nightly.env"), variables);
  writeFileSync(join(folder, "prune-backups"), example("#!/bin/sh"), { mode: 0o755 });
  mkdirSync(join(folder, "backups"));
  for (const name of ["old.tar.gz", "new.tar.gz"]) writeFileSync(join(folder, "backups", name), "");
  utimesSync(join(folder, "backups/old.tar.gz"), 0, 0);

  const line = example("0 3 * * *").replace("0 3 * * * ", "");
  const job = start(["sh", "-c", line], { env: { INTRAY_URL: undefined, INTRAY_CLIENT_TOKEN: undefined } });
  await lead.press(await card(), "Approve");
  expect(await job.ended).toMatchObject({ code: 0, stdout: "./old.tar.gz\n" });
  expect(readdirSync(join(folder, "backups"))).toEqual(["new.tar.gz"]);
  await lead.sees("Backups now take");
  expect(await intray.all()).toHaveLength(1);
});

test("the card and its form are in the reader's language", async () => {
  const clients = {
    ...NIGHTLY.clients,
    deploy: { owner: "ops", token: `${CLIENT_TOKEN}-2`, deliver: "now" },
  };
  const { start, lead, card, waiting, intray } = await setUp({ clients }, { feishu: true });
  const command = ["sh", "-c", "echo 'Apply complete! Resources: 2 added.'"];
  const english = start(["intray", "ask", "--reason", "Release 4.2 needs the new queue.", "--", ...command]);
  const en = await card();
  const chinese = start(["intray", "ask", "--reason", "4.2 版本需要新的队列。", "--", ...command], {
    env: { INTRAY_CLIENT_TOKEN: clients.deploy.token, LANG: "zh_CN.UTF-8" },
  });
  await waiting("ops");
  const zh = intray.ops.messages.at(-1);
  expect(zh.text).toMatch(/主机.*目录/s);
  await lead.press(en, "Edit");
  const form = await lead.form();
  await lead.submit();
  await intray.ops.press(zh, "批准");
  await Promise.all([english.ended, chinese.ended]);
  const letters = {
    "ask-letter-en": await lead.sees("finished"),
    "ask-letter-zh": await intray.ops.sees("执行完成"),
  };
  if (process.env.PICTURES) await draw({ "ask-en": en, "ask-zh": zh, "ask-form": form, ...letters });
});
