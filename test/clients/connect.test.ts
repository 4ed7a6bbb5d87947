// `intray connect` through the real CLI. What it prints is then run against the real service.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { parse as parseJsonc } from "jsonc-parser";
import { expect, onTestFinished, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { makeHome } from "../support/home.ts";
import { cli, MAIN, spawnIntray } from "../support/process.ts";
import { makeWorld } from "../support/world.ts";

/** As cron would run it: with a PATH that has no Node in it, and none of Intray's variables. */
function sh(home, command, input = "") {
  return new Promise((resolve) => {
    const options = { env: { PATH: "/nowhere", HOME: home.parent }, cwd: home.parent };
    const child = execFile("/bin/sh", ["-c", command], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

const commandOf = ({ hooks }, event = "PreToolUse") => hooks[event].at(-1).hooks[0].command;

async function callTool(home, settings, tool_name, tool_input, cwd) {
  const event = { hook_event_name: "PreToolUse", session_id: "s", tool_use_id: randomUUID() };
  const answer = await sh(
    home,
    commandOf(settings),
    JSON.stringify({ ...event, tool_name, tool_input, cwd }),
  );
  return answer.stdout ? JSON.parse(answer.stdout).hookSpecificOutput : answer;
}

function put(home, name, content) {
  const path = join(home.parent, name);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
  return path;
}

const read = (path) => fs.readFileSync(path, "utf8");
const modeOf = (path) => fs.statSync(path).mode & 0o777;

/** Every file under the user's home folder. */
const snapshot = ({ parent }) =>
  fs
    .readdirSync(parent, { recursive: true })
    .map((name) => [name, fs.statSync(join(parent, name)).isFile() && read(join(parent, name))]);

test("in a new home, one eval and one ask get a command approved", async () => {
  const world = { home: makeHome(), env: { INTRAY_API_TOKEN: "a-token-for-tests-only" } };
  const intray = await spawnIntray(world);
  const run = `'${process.execPath}' '${MAIN}'`;
  const connect = `INTRAY_API_TOKEN=a-token-for-tests-only ${run} --home '${world.home.root}' connect shell`;
  const asked = sh(world.home, `eval "$(${connect})" && ${run} ask -- /bin/echo hello`);

  await expect.poll(() => intray.actions()).toHaveLength(1);
  await intray.decide((await intray.actions())[0], "approve");
  expect(await asked).toMatchObject({ code: 0, stdout: "hello\n" });
});

test("the client is added beside what the operator wrote, and a second run changes nothing", async () => {
  const written = `# Ours.\npeople:\n    lead: {admin: true}   # the boss\n    ops: {}\nclients:\n    # none yet\n\nrules: []\n`;
  const home = makeHome({ "intray.yaml": written, ".env": "# Keys\nNIGHTLY_JOB_TOKEN=for-something-else\n" });
  const args = ["connect", "shell", "--name", "nightly-job"];
  const first = await cli(
    { home },
    ...args,
    "--owner",
    "ops",
    "--expect",
    "26h",
    "--url",
    "https://in.example/",
  );
  const [, token] = first.stdout.match(
    /^export INTRAY_URL=https:\/\/in.example\nexport INTRAY_CLIENT_TOKEN=([\w-]{43})\n$/,
  );

  expect(parseYaml(home.read("intray.yaml")).clients).toEqual({
    "nightly-job": { owner: "ops", expect: "26h", token: "${NIGHTLY_JOB_2_TOKEN}" },
  });
  for (const line of written.split("\n")) expect(home.read("intray.yaml")).toContain(line);
  expect(home.read(".env")).toBe(
    `# Keys\nNIGHTLY_JOB_TOKEN=for-something-else\nNIGHTLY_JOB_2_TOKEN=${token}\n`,
  );
  expect([home.env, join(home.clientTokens, "nightly-job.sh")].map(modeOf)).toEqual([0o600, 0o600]);
  expect(first.stderr).toContain("Intray is not running");
  expect(first.stderr).not.toContain(token);

  const before = snapshot(home);
  expect((await cli({ home }, ...args)).stdout).toBe(first.stdout);
  expect(snapshot(home)).toEqual(before);

  home.write(".env", "");
  const renewed = (await cli({ home }, ...args, "--json")).json();
  expect(renewed.token).not.toBe(token);
  expect(read(renewed.tokenFile)).toContain(renewed.token);
});

test.each([
  [
    ["shell", "--name", "note"],
    '"note" is the name of a skill, so a client cannot have it. Choose another, such as --name note-client.',
  ],
  [["shell", "--name", "hourly"], '"hourly" is the name of a trigger'],
  [["shell", "--name", "../up"], "--name: Use up to 64 letters"],
  [["shell", "--owner", "lede"], '--owner: "lede" is not listed under people.'],
  [["shell", "--expect", "daily"], "--expect: "],
  [["mcp", "--tools", "github"], "--tools: Write mcp:<server>:<tool>"],
  [["mcp", "--url", "localhost:7463"], "--url: Expected Intray's address"],
  [["shell", "--write"], "--write is for claude-code and codex"],
])("%j is refused, and nothing is written", async (args, message) => {
  const config = 'people: { lead: {} }\ntriggers: { hourly: { skill: note, cron: "0 * * * *" } }\n';
  const home = makeHome({ "intray.yaml": config, ".env": "" });
  const { code, stdout, stderr } = await cli({ home }, "connect", ...args);
  expect([code, stdout, home.read("intray.yaml"), home.read(".env")]).toEqual([1, "", config, ""]);
  expect(stderr).toContain(message);
});

test("a coding agent reads freely, but never in Intray's home, however it spells the way there", async () => {
  const world = await makeWorld();
  const { home } = world;
  const work = dirname(put(home, "work/a.txt", "a"));
  fs.symlinkSync(home.root, join(work, "link"));
  fs.symlinkSync(home.skills, join(work, "skills"));
  fs.symlinkSync(put(home, "dotfiles/mcp.json", home.read(".mcp.json")), `${home.mcp}.link`);
  fs.renameSync(`${home.mcp}.link`, home.mcp);
  const intray = await spawnIntray(world);
  const settings = (await cli(world, "connect", "claude-code")).json();

  const denied = [
    ["Read", { file_path: home.env }],
    ["Read", { file_path: "../home/.env" }],
    ["Read", { file_path: "~/home/api-token" }],
    ["Read", { file_path: ` ${home.env}`, reaches: [work] }],
    ["Read", { file_path: "link/.env" }],
    ["Read", { file_path: "skills/../.env" }],
    ["Read", { file_path: "~/dotfiles/mcp.json" }],
    ["Read", { file_path: `/proc/${intray.pid}/environ` }],
    ["Grep", { pattern: "TOKEN" }, home.parent],
    ["Grep", { pattern: "TOKEN", path: "" }, join(work, "link")],
    ["Grep", { pattern: "TOKEN", path: ".." }],
    ["Grep", { pattern: "TOKEN", path: "/" }],
    ["Glob", { pattern: "**/.env", path: "~" }],
    ["Glob", { pattern: `${home.parent}/h*/*` }],
    ["Glob", { pattern: "link/*" }],
    ["Glob", { pattern: "*/../../home/*" }],
    ["Glob", { pattern: `{src,${home.root}}/*` }],
  ];
  const allowed = [
    ["Read", { file_path: "a.txt" }],
    ["Read", { file_path: `${home.root}-notes/a.txt` }],
    ["Read", { file_path: join(work, "a.txt") }, home.parent],
    ["Grep", { pattern: home.env }],
    ["Glob", { pattern: "{src,test}/**/[...slug].ts" }],
    ["Glob", { pattern: `${work}/*` }, home.parent],
    ["TodoWrite", { todos: [] }, home.parent],
  ];
  const answerTo = ([tool, input, cwd = work]) => callTool(home, settings, tool, input, cwd);
  for (const call of denied)
    expect((await answerTo(call)).permissionDecisionReason, JSON.stringify(call)).toContain(
      "Intray's keys and data",
    );
  for (const call of allowed)
    expect(await answerTo(call), JSON.stringify(call)).toEqual({
      hookEventName: "PreToolUse",
      permissionDecision: "allow",
    });

  const command = answerTo(["Bash", { command: "ls" }]);
  await expect.poll(() => intray.actions()).toHaveLength(1);
  await intray.decide((await intray.actions())[0], "approve");
  expect((await command).permissionDecision).toBe("allow");
});

test("settings that clients share by a YAML alias are neither changed nor lost", async () => {
  const config = `clients:
  a: &a { token: one, expect: 1h, interruptOn: { "client:Bash": { risk: medium } } }
  b: { <<: *a, token: two }
`;
  const home = makeHome({ "intray.yaml": config });
  for (const args of [
    ["shell", "--name", "a", "--expect", "2h"],
    ["codex", "--name", "b"],
  ])
    expect((await cli({ home }, "connect", ...args)).stderr).toContain("by a YAML alias");
  expect((await cli({ home }, "connect", "shell", "--name", "b")).stdout).toContain("TOKEN=two\n");
  expect(home.read("intray.yaml")).toBe(config);
});

test("a read tool that the operator has set to ask stays so", async () => {
  const home = makeHome();
  await cli({ home }, "connect", "claude-code");
  const edited = home.read("intray.yaml").replace(/ *client:Read: false\n/, "");
  expect(edited).not.toBe(home.read("intray.yaml"));
  home.write("intray.yaml", edited);
  await cli({ home }, "connect", "claude-code");
  expect(home.read("intray.yaml")).toBe(edited);
});

test("a hook whose program or token is missing blocks the call, and never keeps the agent from stopping", async () => {
  const home = makeHome();
  const root = join(home.parent, "it's a $home");
  const printed = (await cli({ home }, "--home", root, "connect", "codex", "--json")).json();
  const settings = JSON.parse(printed.files[0].text);
  expect(printed.files[0].text).not.toContain(printed.token);
  expect((await sh(home, commandOf(settings), "{}")).stderr).not.toContain("hook is missing");

  for (const part of [process.execPath, MAIN, "codex.sh"]) {
    const blocked = await sh(home, commandOf(settings).replaceAll(part, `${part}.gone`));
    expect(blocked).toMatchObject({ code: 2, stderr: expect.stringContaining("the Intray hook is missing") });
    const atStop = await sh(home, commandOf(settings, "Stop").replaceAll(part, `${part}.gone`));
    expect(atStop.code).not.toBe(2);
  }
});

test("the gateway's entries reach the tools that were named", async () => {
  const world = await makeWorld();
  await spawnIntray(world);
  const toolsAt = async (url, headers) => {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
    onTestFinished(() => client.close());
    return (await client.listTools()).tools
      .map(({ name }) => name)
      .filter((name) => name.startsWith("shop__"));
  };
  const { url, headers } = (await cli(world, "connect", "mcp", "--tools", "mcp:shop:refund")).json()
    .mcpServers.intray;
  expect(await toolsAt(url, headers)).toEqual(["shop__refund"]);

  const { files } = (await cli(world, "connect", "claude-code", "--tools", "mcp:shop:*", "--json")).json();
  const entry = JSON.parse(files[1].text).mcpServers.intray;
  const helped = JSON.parse((await sh(world.home, entry.headersHelper)).stdout);
  expect((await toolsAt(entry.url, helped)).length).toBeGreaterThan(1);
});

const THEIRS = `{
\t// Mine.
\t"model": "opus",
\t"hooks": {
\t\t"PreToolUse": [
\t\t\t{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] }
\t\t],
\t\t"Notification": [
\t\t\t{ "hooks": [{ "type": "command", "command": "intray hook claude-code" }, { "type": "command", "command": "bell" }] }
\t\t]
\t},
\t"env": { "Z": "1", "A": "2" }
}
`;

test("--write keeps what is in Claude Code's files, and a second run replaces only Intray's entries", async () => {
  const home = makeHome();
  const real = put(home, "dotfiles/settings.json", `\uFEFF${THEIRS.replaceAll("\n", "\r\n")}`);
  fs.chmodSync(real, 0o644);
  const state = put(
    home,
    "claude/.claude.json",
    JSON.stringify({ history: "x".repeat(2e6), mcpServers: { a: {} } }),
  );
  const link = join(home.parent, "claude/settings.json");
  fs.symlinkSync(real, link);
  const world = { home, env: { CLAUDE_CONFIG_DIR: dirname(link) } };

  const original = read(real);
  const printed = (await cli(world, "connect", "claude-code", "--tools", "mcp:a:*", "--json")).json();
  expect(read(real)).toBe(original);
  expect(await cli(world, "connect", "claude-code", "--write")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(`${link}:2: Claude Code ignores a file that has a comment`),
  });

  const { hooks: ours } = JSON.parse(printed.files[0].text);
  const { hooks: theirs } = parseJsonc(THEIRS);
  const text = read(real);
  expect(parseJsonc(text).hooks).toEqual({
    ...ours,
    PreToolUse: [...theirs.PreToolUse, ...ours.PreToolUse],
    Notification: [{ hooks: [{ type: "command", command: "bell" }] }],
  });
  expect(text).toMatch(
    /^\{\r\n\t\/\/ Mine.\r\n\t"model": "opus",\r\n.*\t"env": \{ "Z": "1", "A": "2" \}\r\n\}\r\n$/s,
  );
  expect([fs.lstatSync(link).isSymbolicLink(), modeOf(real)]).toEqual([true, 0o644]);
  expect(Object.keys(JSON.parse(read(state)).mcpServers)).toEqual(["a", "intray"]);
  expect(text + read(state)).not.toContain(printed.token);

  await cli(world, "connect", "claude-code", "--write", "--name", "laptop");
  expect(read(real)).toBe(text.replaceAll("claude-code.sh", "laptop.sh"));
});

test("--write keeps every line of Codex's config.toml that is not Intray's", async () => {
  const home = makeHome();
  const before = `# Mine\nnotes = """\n[mcp_servers.intray]\n"""\nlist = [\n  ["a"], # one\n  { b = 1979-05-27 07:32:00 },\n]\n\n`;
  const after = `\n# Theirs\n[mcp_servers.docs]\ncommand = 'docs'`;
  const stale = `[mcp_servers."intray"]\nurl = "http://old"\n[mcp_servers.intray.http_headers]\nAuthorization = "old"\n`;
  const path = put(home, ".codex/config.toml", before + stale + after);
  const { code, stderr, json } = await cli(
    { home },
    "connect",
    "codex",
    "--tools",
    "mcp:a:*",
    "--write",
    "--json",
  );
  const [hooks, server] = json().files;

  expect([code, read(path)]).toEqual([0, before + server.text + after]);
  expect(server.text).toContain('default_tools_approval_mode = "approve"');
  expect(server.text).toContain("required = true");
  expect(JSON.parse(read(join(home.parent, ".codex/hooks.json")))).toEqual(JSON.parse(hooks.text));
  expect(stderr).toContain("/hooks");
});

test.each([
  ["codex", "codex/hooks.json", '{ "hooks": {,', "hooks.json:1: This is not valid JSON"],
  ["codex", "codex/hooks.json", '{ "hooks": [] }', "hooks.json: hooks: "],
  ["codex", "codex/config.toml", 'a = 1\nmodel = gpt"', "config.toml:2: This is not valid TOML"],
  [
    "codex",
    "codex/config.toml",
    "mcp_servers = { a = {} }",
    "config.toml:1: mcp_servers is written in braces",
  ],
  ["claude-code", ".claude/settings.json", '{ "disableAllHooks": true }', "no call would ask Intray"],
  ["claude-code", ".claude", "a file where the folder should be", "Cannot write"],
])("--write for %s changes no file at all if %s has %j", async (kind, name, content, message) => {
  const home = makeHome();
  const world = { home, env: { CODEX_HOME: join(home.parent, "codex") } };
  await cli(world, "connect", "shell");
  put(home, name, content);
  const before = snapshot(home);
  const { code, stderr } = await cli(world, "connect", kind, "--tools", "mcp:a:*", "--write");
  expect([code, snapshot(home)]).toEqual([1, before]);
  expect(stderr).toContain(message);
});
