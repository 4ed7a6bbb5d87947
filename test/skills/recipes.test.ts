// Each bundled skill, set up as docs/recipes.md says.
import { chmodSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findAlertmanager, startAlertmanager } from "../support/alertmanager.ts";
import { CHROMIUM_FLAGS, findChromium } from "../support/browser.ts";
import { LOOPBACK_GUARD } from "../support/home.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import {
  kubectl,
  PULL,
  recipe,
  recipeText,
  SECRET,
  startRecipe,
  withGitHub,
  withKubectl,
} from "../support/recipes.ts";
import { startSite } from "../support/site.ts";
import { HAS_GH, makeRepo } from "../worktree/repo.ts";

/** With `inChat`, lead reads English in Slack, and ops reads Chinese in Feishu. */
const start = (skill, prepare, { site = "", inChat = false } = {}) =>
  startRecipe(recipe(skill, site), prepare, { slack: inChat, feishu: inChat });

test("error-to-issue proposes one editable issue for each error, and none for one that is filed", async () => {
  const intray = await start("error-to-issue", withGitHub);
  const PLANTED = "ann@example.com ```";
  const crash = (order) => ({
    error: {
      message: `Order ${order} has no total`,
      stack: `TypeError\n    at total (cart.js:${order}:1)\n${PLANTED}`,
    },
    link: "https://example.com/1>\n@everyone",
  });
  const python = 'Traceback (most recent call last):\n  File "pay.py", line 3, in pay\nKeyError: card';
  for (const event of [crash(1), crash(2), python, { code: 7 }, crash(3)])
    await intray.deliver("errors", event);
  await intray.advance("10m");
  const actions = await intray.actions();
  expect(actions.map(({ args }) => args.title.replace(/ \[[\da-f]{12}\]$/, "")).sort()).toEqual([
    "An error was reported",
    "KeyError: card",
    "Order 1 has no total",
  ]);

  const action = actions.find(({ args }) => args.title.startsWith("Order"));
  expect(action.args.body.match(/```|ann@|@everyone/g)).toEqual(["```", "```"]);
  expect(action.args.body).toContain("3 times in all");
  expect(action.args.body).toContain("```\nOrder 1 has no total\nTypeError\n    at total (cart.js:1:1)");
  await intray.decide(action, "edit", { args: { ...action.args, labels: ["bug", "urgent"] } });
  expect(intray.github().made).toMatchObject([
    { method: "create", owner: "acme", repo: "shop", labels: ["bug", "urgent"] },
  ]);
  expect((await intray.show(action.runId)).text).toContain("https://github.com/acme/shop/issues/1");

  await intray.restart("2026-06-20T10:00:00+02:00");
  const statusAfter = async (event) => {
    const { runs } = await (await intray.deliver("errors", event)).json();
    await intray.advance("10m");
    return (await intray.show(runs[0])).status;
  };
  // That leaves the filed issue last on the third page.
  const newer = Array(299).fill({ title: "Another bug", labels: ["bug"] });
  intray.home.write("github.json", { made: [...intray.github().made, ...newer] });
  expect([await statusAfter(crash(4)), await statusAfter("Disk full")]).toEqual(["silent", "waiting"]);
  expect((await intray.run("error-to-issue", "By hand")).reason).toContain("Set it under the trigger's vars");
});

test("error-to-issue makes of Sentry's events an issue with the message, frames, count and link", async () => {
  const intray = await start("error-to-issue", withGitHub, { inChat: true });
  const web_url = `https://sentry.io/organizations/acme/issues/5112345678/events/${"e4874d66".repeat(4)}/`;
  const frames = [
    { filename: "server.js", function: "handle", lineno: 80 },
    { filename: "cart.js", function: "total", lineno: 12 },
    { module: "money" },
  ];
  const title = "TypeError: cart [guest] has no total";
  const event = { title, web_url, exception: { values: [{ type: "TypeError", stacktrace: { frames } }] } };
  for (let count = 0; count < 4; count++) {
    await intray.deliver("errors", { data: { event } });
    await intray.advance("3m");
  }
  const [action] = await intray.actions();
  expect(action.args.body.split("\n")).toEqual([
    expect.stringMatching(
      /^First seen 2026-06-01 \d\d:\d\d \+02:00, and 4 times in all when this was drafted.$/,
    ),
    `<${web_url}>`,
    "",
    "```",
    title,
    "    at ? (money)",
    "    at total (cart.js:12)",
    "    at handle (server.js:80)",
    "```",
    "",
    "Keep the code in the title, and the label bug: they are how this error is known again.",
  ]);
  await intray.advance("8h");
  const card = await intray.slack.user("U_LEAD").sees(`File an issue: ${title}`);
  expect(card.links).toContain(web_url);
});

test.skipIf(!HAS_GH)("error-to-fix makes one draft of an error, once npm's tests pass", async () => {
  let repo;
  const intray = await start("error-to-fix", async (home, { env }) => {
    repo = await makeRepo(home);
    home.write("app/package.json", { scripts: { test: "grep -q mended src/cart.js" } });
    home.write("app/package-lock.json", { lockfileVersion: 3, packages: { "": {} } });
    home.write("app/.npmrc", "offline=true\naudit=false\nupdate-notifier=false\nlogs-max=0\n");
    home.write("app/src/cart.js", "broken\n");
    repo.git("add", ".");
    repo.git("commit", "-m", "A cart");
    repo.git("push", "origin", "main");
    mkdirSync(join(home.parent, "src"));
    renameSync(repo.path, join(home.parent, "src/shop"));
    vi.stubEnv("HOME", home.parent);
    onTestFinished(() => vi.unstubAllEnvs());
    Object.assign(env, repo.env);
  });
  const words = { title: "Mend the cart", summary: "It had no total.", evidence: "A test." };
  intray.model.script(
    undefined,
    call("worktree_write", { path: "src/cart.js", content: "mended\n" }),
    call("worktree_hand_in", {
      ...words,
      owned: ["src"],
      changed: ["src/cart.js"],
      commands: [],
      gate: "passed",
    }),
  );
  for (const order of [1, 2])
    await intray.deliver("fixes", { error: { message: `Order ${order} has no total` } });
  for (const tool of ["builtin:worktree_start", "builtin:worktree_publish"]) {
    const actions = await intray.actions();
    expect(actions).toMatchObject([{ tool }]);
    await intray.decide(actions[0], "approve");
  }
  expect(repo.github.pulls).toMatchObject([{ draft: true, title: "Mend the cart" }]);
});

test("bundled skills' cards and letters are in their owner's language", async () => {
  const site = await startSite({ "/": "<p>API: up" });
  const intray = await startIntray({ feishu: true, files: true });
  const ops = intray.feishu.user("ou_ops");
  await intray.after(ops.say("run note 周五续签证书"));
  const card = await ops.sees("保存笔记：周五续签证书");
  expect(card.text).toMatch(/^笔记 · /m);
  await intray.after(ops.press(card, card.buttons[0]));
  await ops.sees("笔记已保存到");

  intray.model.script(call("files__create_directory", { path: "plans" }), say("好了"));
  await intray.after(ops.say("run assistant 建一个目录"));
  await ops.sees("新建文件夹");

  const copy = readFileSync("skills/site-watch/SKILL.md", "utf8");
  intray.home.write("skills/my-sites/SKILL.md", copy.replace(/^hosts: .*/m, `hosts: ["${site.host}"]`));
  await intray.reconfigure({});
  const look = async () => (await intray.run("my-sites", site.url, "ops")).text;
  expect(await look()).toBe(`已开始监控 ${site.url}`);
  site.pages["/"] = "<p>API: down";
  expect(await look()).toContain("有变化：新增 1 行，删除 1 行。\n\n```\n+ API: down");
});

test("site-watch reports the lines that changed, and a site that is down", async () => {
  const site = await startSite({ "/": "<main><p>API: up<p>Web: up</main><p>09:00" });
  const intray = await start("site-watch", (home) => {
    const copy = readFileSync("skills/site-watch/SKILL.md", "utf8").replace(
      /^hosts: .*/m,
      `hosts: ["${site.host}"]`,
    );
    home.write("skills/my-sites/SKILL.md", copy);
  });
  const look = () => intray.run("my-sites", { url: `${site.url}/`, select: "main" });
  expect((await look()).text).toBe(`Now watching ${site.url}/`);
  expect((await intray.run("my-sites", site.url)).status).toBe("done");
  site.pages["/"] = "<main><p>API: up<p>Web: up</main><p>09:30";
  expect((await look()).status).toBe("silent");
  site.pages["/"] = "<main><p>API: down<p>Web: up</main>";
  expect((await look()).text).toContain("has changed: 1 new, 1 gone.\n\n```\n+ API: down\n- API: up\n```");
  site.pages["/"] = "<main><p>API: down<p>Web: up<p>API: down</main>";
  expect((await look()).text).toContain("1 new, 0 gone");
  const inside = await intray.run("my-sites", { url: site.url, select: "main p:first-child, h1" });
  expect(inside.status).toBe("done");
  site.pages["/"] = { status: 503, body: "" };
  expect(await look()).toMatchObject({ status: "failed", reason: expect.stringContaining("answered 503") });
  expect(intray.model.requests).toEqual([]);
});

test("pr-brief makes one item of a push, is not started by comments, and asks again if the branch moves", async () => {
  const intray = await start("pr-brief", withGitHub, { inChat: true });
  const merge = call("github__merge_pull_request", { owner: "acme", repo: "shop", pullNumber: 7 });
  intray.model.script(merge, say(`Merged ${PULL.html_url}`));
  for (let push = 0; push < 12; push++)
    await intray.deliver(
      "github",
      { action: "synchronize", pull_request: PULL },
      { "X-GitHub-Event": "pull_request" },
    );
  await intray.deliver("github", { action: "created", issue: PULL }, { "X-GitHub-Event": "issue_comment" });
  await intray.advance("5m");
  expect(await intray.all()).toHaveLength(1);
  expect(JSON.stringify(intray.model.requests[0])).toContain("your letter in English");
  const card = await intray.feishu.user("ou_ops").sees("合并 acme/shop#7 “Faster checkout”");
  expect(card.links).toContain(PULL.html_url);

  intray.home.write("github.json", { made: [], pull: { ...PULL, head: { sha: "bbb" } } });
  const approve = async () => intray.decide((await intray.actions("ops"))[0], "approve", { person: "ops" });
  await approve();
  expect(intray.github().made).toEqual([]);
  await approve();
  expect(intray.github().made).toMatchObject([{ name: "merge_pull_request" }]);
});

test("alert-triage pages nobody over a refused flag, but does if it never saw what it was refused", async () => {
  const intray = await start("alert-triage", withKubectl);
  const endingOf = async (...commands) => {
    intray.model.script(...commands.map((words) => kubectl(words)), say("[SILENT]"));
    const alerts = [{ status: "firing", fingerprint: commands.join() }];
    const { runs } = await (await intray.deliver("alerts", { alerts })).json();
    await intray.advance("30s");
    return (await intray.show(runs[0])).status;
  };
  expect([
    await endingOf("get pods -n shop -owide", "get pods -n shop -o wide"),
    await endingOf("get pods -nshop --show-labels", "get pods --namespace=shop"),
    await endingOf("get pods -n shop --watch", "get pods --namespace=shop"),
  ]).toEqual(["silent", "silent", "silent"]);
  expect(await intray.unread("ops")).toEqual([]);
  expect([
    await endingOf("get pods -n shop -owide", "get pods -n mail -o wide"),
    await endingOf("get secrets -n shop", "get pods -n shop"),
  ]).toEqual(["failed", "failed"]);
});

test("alert-triage looks freely, is kept from secrets, and asks before it scales", async () => {
  const intray = await start("alert-triage", withKubectl, { inChat: true });
  const refused = [
    "get pods,Secrets",
    "get --raw /api",
    "get pods --context=other",
    "get ns -o go-template-file=../.env",
    "get ns --profile-output=../intray.yaml",
  ];
  intray.model.script(
    ...["get pods -n shop", ...refused, "scale deploy/get --replicas=10"].map((words) => kubectl(words)),
    say("Scaled."),
  );
  const alerts = Array.from({ length: 80 }, (_, pod) => ({
    status: "firing",
    fingerprint: `pod-${pod}`,
    labels: { alertname: "HighMemory", namespace: "shop" },
    annotations: { summary: "10.0.3.7 内存占用 8589934592 字节" },
    generatorURL: "http://10.0.0.9:9090/graph?g0.expr=memory",
  }));
  await intray.deliver("alerts", { alerts });
  await intray.advance("30s");
  const card = await intray.feishu.user("ou_ops").sees("10.0.3.7 内存占用 8589934592 字节 (shop)");
  expect(card.links).toEqual([alerts[0].generatorURL]);
  expect(card.text).toContain("告警排查");

  const [action, ...others] = await intray.actions("ops");
  expect(others).toEqual([]);
  await intray.decide(action, "edit", {
    person: "ops",
    args: { program: "kubectl", args: ["scale", "deploy/get", "--replicas=6"] },
  });
  expect(intray.home.read("workspace/commands")).toBe("get pods -n shop\nscale deploy/get --replicas=6\n");
});

test.skipIf(!findAlertmanager())("Alertmanager drives alert-triage from firing to resolved", async () => {
  const intray = await start("alert-triage", withKubectl, { inChat: true });
  const alertmanager = await startAlertmanager(intray.service().url, SECRET);
  const alert = (alertname, severity) => ({
    labels: { alertname, severity, namespace: "shop", instance: "10.0.3.7:9100" },
    annotations: { summary: "10.0.3.7 uses 8589934592 bytes", owner: "ann@example.com" },
    generatorURL: "http://10.0.0.9:9090/graph?g0.expr=memory",
    startsAt: new Date(Date.now() - 60_000),
  });
  const triggers = () => intray.stored("select trigger from runs order by seq").map(({ trigger }) => trigger);
  intray.model.script(kubectl("rollout restart deploy/shop -n shop"));
  await alertmanager.post(alert("HighMemory", "critical"));
  await expect.poll(triggers).toEqual(["alerts"]);
  await intray.advance("1m");
  const ops = intray.feishu.user("ou_ops");
  const card = await ops.sees("10.0.3.7 uses 8589934592 bytes (shop)");
  expect(card.links).toEqual(["http://10.0.0.9:9090/graph?g0.expr=memory"]);
  expect(intray.model.requests[0].input).toMatch(/10\.0\.3\.7:9100.*\[email\]/s);
  const [action] = await intray.actions("ops");
  const isOpen = () => ops.messages.find(({ id }) => id === card.id).buttons.includes("批准");
  expect(isOpen()).toBe(true);

  await alertmanager.post(
    { ...alert("HighMemory", "critical"), endsAt: new Date() },
    alert("DiskFilling", "warning"),
  );
  await expect.poll(async () => (await intray.show(action.runId)).status).toBe("cancelled");
  await expect.poll(triggers).toEqual(["alerts", "warnings"]);
  await intray.advance("5s");
  expect(await intray.actions("ops")).toEqual([]);
  await expect.poll(isOpen).toBe(false);
});

/** The recipe's own entry. The installed package stands in for the download that npx would make. */
function withBrowser(home, { env }) {
  const { browser } = JSON.parse(recipeText("browser", "json")).mcpServers;
  const [wanted, ...flags] = browser.args;
  const manifest = createRequire(import.meta.url).resolve("@playwright/mcp/package.json");
  const { name, version, bin } = JSON.parse(readFileSync(manifest, "utf8"));
  expect([browser.command, wanted]).toEqual(["npx", `${name}@${version}`]);

  // Chromium is no Node program, so it takes a flag to keep it to loopback.
  const fence = CHROMIUM_FLAGS.find((flag) => flag.startsWith("--host-resolver-rules"));
  home.write("chromium", `#!/bin/sh\nexec '${findChromium()}' --no-proxy-server '${fence}' "$@"\n`);
  env.BROWSER_PATH = join(home.root, "chromium");
  chmodSync(env.BROWSER_PATH, 0o755);
  const asTheRecipeSaysForRoot = process.getuid() === 0 ? ["--no-sandbox"] : [];
  const program = join(dirname(manifest), Object.values(bin)[0]);
  const args = [LOOPBACK_GUARD, program, ...flags, ...asTheRecipeSaysForRoot];
  return { browser: { ...browser, command: process.execPath, args } };
}

test.skipIf(!findChromium())(
  "browser reads a page in Chromium, and presses nothing until it is approved",
  async () => {
    const site = await startSite({
      "/": '<form action="/book"><button>Book</button></form>',
      "/book": "Booked",
    });
    const intray = await start("browser", withBrowser, { site: site.url });
    intray.model.script(
      call("browser__browser_navigate", { url: `${site.url}/` }),
      call("browser__browser_snapshot"),
      ({ results }) =>
        call("browser__browser_click", {
          element: "Book",
          target: results[1].text.match(/button "Book" \[ref=(\w+)/)[1],
        }),
      call("browser__browser_snapshot", { filename: "intray.yaml" }),
      call("browser__browser_take_screenshot", { type: "png", scale: "css" }),
      say("Booked."),
    );
    const { id } = await intray.run("browser", "Book it");
    const bookings = () => site.visits.filter((path) => path.startsWith("/book"));
    expect([await intray.actions(), bookings()]).toMatchObject([[{ tool: "mcp:browser:browser_click" }], []]);
    await intray.decide((await intray.actions())[0], "approve");
    expect(await intray.show(id)).toMatchObject({ status: "done" });
    expect(bookings()).toHaveLength(1);
    expect(intray.home.read("intray.yaml")).toContain("people:");
  },
);
