// A hook starts for every call that a coding agent makes, and scripts run short commands in loops. Neither may load the service.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadedWith } from "../support/built-imports.ts";

const SERVICE = /^(adapters|src\/(service|http|operations|agent|gate|tools|words\/zh))\//;

test("a hook loads no library, and nothing of Intray's but the client's commands and small helpers", () => {
  const { modules, libraries, joined } = loadedWith("hook");
  expect(modules).toContain("src/cli/outside/request.ts");
  const isLight =
    /^src\/(main\.ts|cli\/(preflight|connect\/kinds)\.ts|runs\/audit-types\.ts|cli\/outside\/|lib\/)/;
  expect(modules.filter((name) => !isLight.test(name))).toEqual([]);
  expect([...libraries, ...joined]).toEqual([]);
});

test("--help loads only the parser of the command line", () => {
  const { modules, libraries, joined } = loadedWith("program");
  expect(modules).toContain("src/cli/program.ts");
  expect(modules.filter((name) => !/^src\/(main|cli|lib|runs\/audit-types)\b/.test(name))).toEqual([]);
  expect({ libraries, joined }).toEqual({ libraries: [], joined: ["commander"] });
});

test.each(["inbox", "status", "pausing", "held-up", "runs", "try", "take", "guidance"])(
  "the commands of cli/%s.ts add only what finds the service and its token",
  (name) => {
    const { files, modules, libraries, joined } = loadedWith("program", "around-commands", name);
    expect(modules).toContain(`src/cli/${name}.ts`);
    expect(modules.filter((module) => SERVICE.test(module))).toEqual([]);
    expect({ libraries, joined }).toEqual({ libraries: ["better-sqlite3"], joined: ["commander", "dotenv"] });
    expect(files).toBeLessThan(12);
  },
);

test("each library that the build joins needs none that it leaves out, and is shipped with its licence", () => {
  const licences = readFileSync("dist/bundle/LICENSES.txt", "utf8");
  const { joined } = loadedWith("program", "serve");
  expect(joined).toContain("kysely");
  for (const name of joined) {
    const { dependencies = {} } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
    expect(joined, name).toEqual(expect.arrayContaining(Object.keys(dependencies)));
    expect(licences).toContain(`# ${name}\n`);
  }
});
