import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withHooks, withServer } from "../../src/cli/connect/json-settings.ts";
import { hookSettings } from "../../src/cli/outside/hook-settings.ts";
import { makeHome } from "../support/home.ts";

const addHooks = (path) => withHooks(path, "codex", hookSettings("codex", "intray hook codex"));
const addServer = (path) => withServer(path, { type: "http" });

function fileWith(text) {
  const path = join(makeHome().parent, "settings.json");
  writeFileSync(path, text);
  return path;
}

test.each([
  ["hooks", '{ "hooks": {},\n"hooks": {} }', addHooks],
  ["hooks.PreToolUse", '{ "hooks": { "PreToolUse": [],\n"PreToolUse": [] } }', addHooks],
  ["mcpServers", '{ "mcpServers": {},\n"mcpServers": {} }', addServer],
])(
  "settings that have %s twice are refused, since the agent would not read Intray's part",
  (key, text, add) => {
    expect(() => add(fileWith(text))).toThrow(`settings.json:2: ${key} is written twice`);
  },
);

test("a key that is written twice elsewhere is left as it is", () => {
  expect(addHooks(fileWith('{\n  "model": "a",\n  "model": "b"\n}'))).toMatch(/"a".*"b".*PreToolUse/s);
});
