// The real Claude Code and Codex, each with an empty home, a made-up key and a scripted model.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { startStreamingModel } from "./streaming-model.ts";

const KEY = "made-up-key";

/** Their tools are allowed beforehand, so that only Intray stands in a call's way. */
const AGENTS = {
  "claude-code": {
    kind: "claude-code",
    command: ["claude", "-p", "Go.", "--output-format", "json"],
    env: (modelUrl) => ({
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
      // A scripted model calls a server's tool in its first turn, however busy the machine is.
      ENABLE_TOOL_SEARCH: "false",
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "60000",
    }),
    files: () => ({
      ".claude/settings.json": JSON.stringify({
        permissions: { allow: ["Bash", "Read", "Write", "Edit", "Glob", "Grep", "mcp__intray"] },
      }),
    }),
    shell: (command) => ({ tool: { name: "Bash", args: { command } } }),
    mcp: (name, args) => ({ tool: { name: `mcp__intray__${name}`, args } }),
  },
  codex: {
    ...codex("scripted"),
    shell: (cmd) => ({ tool: { name: "exec_command", args: { cmd } } }),
    mcp: (name, args) => ({ tool: { namespace: "mcp__intray", name, args } }),
  },
  // With the models that Codex offers by default, the model writes a script, and the script calls the tools.
  "codex in code mode": {
    ...codex("gpt-6.2-sol"),
    shell: (cmd) => inScript("exec_command", { cmd }),
    mcp: (name, args) => inScript(`mcp__intray__${name}`, args),
  },
};

function codex(model) {
  return {
    kind: "codex",
    // A person trusts a hook once, with /hooks. Without that, or this flag, Codex skips it.
    command: ["codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "Go."],
    env: () => ({ SCRIPTED_KEY: KEY }),
    files: (modelUrl) => ({
      ".codex/config.toml": `model = "${model}"
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "${modelUrl}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`,
    }),
  };
}

/** Codex goes back to the model after `waitMs`, while the script runs on. */
export function inScript(tool, args, waitMs = 200_000) {
  const script = `// @exec: {"yield_time_ms": ${waitMs}}\ntext(await tools.${tool}(${JSON.stringify(args)}));`;
  return { tool: { name: "exec", args: script } };
}

export const NAMES = Object.keys(AGENTS);

/** An agent with its own `home`, and a folder to `work` in. `shell` and `mcp` make turns for its model's script. */
export async function makeAgent(name) {
  if (!process.env.AGENTS_FOLDER) throw new Error("Run these tests with `npm run test:agents`.");
  const { kind, command, env: envFor, files, shell, mcp } = AGENTS[name];
  const model = await startStreamingModel();
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "intray-agent-")));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true, maxRetries: 3 }));
  const [home, work, temporary] = ["home", "work", "tmp"].map((name) => join(parent, name));
  for (const folder of [home, work, temporary]) mkdirSync(folder);
  const write = (name, content) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content);
  };
  for (const [name, content] of Object.entries(files(model.url))) write(name, content);
  const programs = [join(process.env.AGENTS_FOLDER, "node_modules/.bin"), dirname(process.execPath)];
  const env = {
    PATH: [...programs, "/usr/bin", "/bin"].join(delimiter),
    HOME: home,
    TMPDIR: temporary,
    ...envFor(model.url),
  };

  /** Runs any program as the agent's user would. Resolves when it has ended. */
  async function exec(program, ...args) {
    const child = spawn(program, args, { cwd: work, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    onTestFinished(() => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    });
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { code, stdout, stderr };
  }

  return {
    kind,
    home,
    work,
    /** All of its environment. A test may add to it. */
    env,
    model,
    shell,
    mcp,
    exec,
    /** Writes a file in its home. */
    write,
    removeHooks: () =>
      kind === "codex"
        ? rmSync(join(home, ".codex/hooks.json"))
        : write(".claude/settings.json", files()[".claude/settings.json"]),
    /** What a file in its working folder holds, if there is one. */
    read: (name) => (existsSync(join(work, name)) ? readFileSync(join(work, name), "utf8") : undefined),
    /** One headless session, in which the model takes these turns. */
    run(...turns) {
      model.script(...turns);
      return exec(...command);
    },
  };
}
