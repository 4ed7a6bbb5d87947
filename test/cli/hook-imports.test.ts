// A hook starts for every call that a coding agent makes, so it must not load the service.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

test("a hook loads no package, and nothing of Intray's but the client's commands and small helpers", () => {
  const loaded = new Set(["src/main.ts", "src/cli/outside/hook.ts"]);
  for (const file of loaded) {
    if (!file.startsWith("src/")) continue;
    const imports = readFileSync(file, "utf8").matchAll(/^(?:import|export)\b(?! type\b)[^";=]*"([^"]+)";/gm);
    for (const [, name] of imports) loaded.add(name.startsWith(".") ? join(dirname(file), name) : name);
  }
  expect(loaded).toContain("src/cli/outside/request.ts");
  const isLight = /^(node:|src\/(main\.ts|cli\/preflight\.ts|cli\/outside\/|lib\/))/;
  expect([...loaded].filter((name) => !isLight.test(name))).toEqual([]);
});
