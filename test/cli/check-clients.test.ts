import { expect, onTestFinished, test, vi } from "vitest";
import { runCli } from "../../src/cli/program.ts";
import { makeWorld } from "../support/world.ts";

async function check(config) {
  const { home, env } = await makeWorld({ config });
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  let output = "";
  const spy = vi.spyOn(process.stdout, "write").mockImplementation((text) => {
    output += text;
    return true;
  });
  onTestFinished(() => void vi.unstubAllEnvs());
  await runCli(["node", "intray", "--home", home.root, "check"]).finally(() => spy.mockRestore());
  const code = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { output, code };
}

const token = "a-client-token-for-tests-only";

test("check lists a client, and finds no fault with it or with the rules about it", async () => {
  const { output, code } = await check({
    clients: { nightly: { token, tools: ["mcp:shop:*"], interruptOn: { "client:Read": false } } },
    rules: [{ skill: "nightly", tool: "client:Bash", args: { command: "rm *" }, deny: "No." }],
  });
  expect(output).toMatch(/Clients\n +nightly +owned by lead +mcp:shop:\*/);
  expect(output).not.toMatch(/(warning|error): .*(nightly|rule)/);
  expect(code).toBe(0);
});

test("check refuses a client with a skill's name, and names the tools and servers that do not exist", async () => {
  const tools = ["mcp:shpo:*", "mcp:shop:no_such_tool"];
  const { output, code } = await check({
    clients: { support: { token, tools, interruptOn: { "mcp:shop:nor_this": false } } },
  });
  expect(output).toContain("clients.support: A skill has this name too");
  expect(output).toContain('There is no server "shpo" in .mcp.json. Did you mean');
  expect(output).toContain("clients.support.tools: mcp:shop:no_such_tool matches no tool");
  expect(output).toContain("clients.support.interruptOn: mcp:shop:nor_this matches no tool");
  expect(code).toBe(1);
});
