// A hook starts for every call that a coding agent makes, and scripts run short commands in loops. Neither may load the service.
import { expect, test } from "vitest";
import { loadedWith } from "../support/built-imports.ts";

const SERVICE = /^(adapters|src\/(service|http|operations|agent|gate|tools|words\/zh))\//;

test("a hook loads no library, and nothing of Intray's but the client's commands and small helpers", () => {
  const { modules, libraries } = loadedWith("hook");
  expect(modules).toContain("src/cli/outside/request.ts");
  const isLight = /^src\/(main\.ts|cli\/preflight\.ts|cli\/outside\/|lib\/)/;
  expect(modules.filter((name) => !isLight.test(name))).toEqual([]);
  expect(libraries).toEqual([]);
});

test("--help loads only the parser of the command line", () => {
  const { modules, libraries } = loadedWith("program");
  expect(modules).toContain("src/cli/program.ts");
  expect(modules.filter((name) => SERVICE.test(name))).toEqual([]);
  expect(libraries).toEqual(["commander"]);
});

test.each(["inbox", "status", "pausing", "held-up", "runs", "try", "take", "guidance"])(
  "the commands of cli/%s.ts add only what finds the service and its token",
  (name) => {
    const { files, modules, libraries } = loadedWith("program", name);
    expect(modules).toContain(`src/cli/${name}.ts`);
    expect(modules.filter((module) => SERVICE.test(module))).toEqual([]);
    expect(libraries).toEqual(["better-sqlite3", "commander", "dotenv"]);
    expect(files).toBeLessThan(10);
  },
);
