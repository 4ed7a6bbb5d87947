import { lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";
import { expect, test } from "vitest";
import { setPerson, setVariables } from "../../src/config/edit.ts";
import { loadEnvironment } from "../../src/config/environment.ts";
import { createHome } from "../../src/config/home.ts";
import { loadConfig } from "../../src/config/load.ts";
import { Secrets } from "../../src/lib/secrets.ts";
import { makeHome } from "../support/home.ts";

const admins = (home) => Object.fromEntries(loadConfig(home, {}).people.map(({ id, admin }) => [id, admin]));

test("a variable takes its live line, or else its commented one, or else the end", () => {
  const home = makeHome({ ".env": '# A=\nexport A=old # why\n# B=\nPEM="x\nC=inner\n"\nE= # none\nLAST=1' });
  setVariables(home, { A: "1", B: "2", C: "3", E: "4" });
  expect(home.read(".env")).toBe(
    '# A=\nexport A=1 # why\nB=2\nPEM="x\nC=inner\n"\nE=4 # none\nLAST=1\nC=3\n',
  );
  expect(statSync(home.env).mode & 0o777).toBe(0o600);
});

test.each(["a#b", " a b ", "it's", `'"`, "$&$1", "a\\nb", "a\nb", ""])(
  "the value %j is read back",
  (value) => {
    const home = makeHome({ ".env": "A=old\r\nB=kept\r\n" });
    setVariables(home, { A: value });
    expect(loadEnvironment(home, {}, new Secrets())).toEqual({ A: value, B: "kept" });
    expect(home.read(".env")).toMatch(/\r\nB=kept\r\n$/);
  },
);

test("a value that .env cannot hold is refused without being shown", () => {
  const home = makeHome({ ".env": "A=old\n" });
  expect(() => setVariables(home, { A: "'\"`#" })).toThrow(/^The value of A has characters that .env cannot/);
  expect(parse(home.read(".env"))).toEqual({ A: "old" });
});

test("the starter file keeps every comment", () => {
  const home = makeHome();
  createHome(home);
  const starter = home.read("intray.yaml");
  setPerson(home, {}, "ada", { slack: "U1", admin: true });
  expect(home.read("intray.yaml")).toBe(`${starter}\npeople:\n  ada: { slack: U1, admin: true }\n`);
});

test("amending a person changes their lines alone, and leaves them one chat ID", () => {
  const around = (lines) =>
    `# top\nattention:   {gap: 5m}   # odd\n\n\npeople:\n    # boss\n    ada:\n${lines}\n\n# next\nlimits:\n  steps:   3\n`;
  const home = makeHome({ "intray.yaml": around("        locale: en # hers\n        slack: U1") });
  setPerson(home, {}, "ada", { feishu: "ou_1", locale: "zh", timezone: undefined });
  expect(home.read("intray.yaml")).toBe(around("        locale: zh # hers\n        feishu: ou_1"));
});

test.each([
  ["", "me"],
  ["people: # c\n  # ada: {}\nlimits: {}", "me"],
  ["people: {} # c", "me"],
  ["--- # c\n", "me"],
  ['{"limits": {"steps": 3}}', "me"],
  ["limits: {} # c\n...\n", "me"],
  ["  people:\n    ada: {} # c\n", "ada"],
  ["people:\n  1001: { slack: U1 } # c", "1001"],
  ["attention: &a { gap: 5m }\npeople:\n  ada: { attention: *a }\n", "ada"],
])("adding somebody to %j keeps %s an admin", (text, admin) => {
  const home = makeHome({ "intray.yaml": text });
  setPerson(home, {}, "bob", { slack: "U2" });
  expect(admins(home)).toEqual({ [admin]: true, bob: false });
  expect(home.read("intray.yaml").match(/#.*/g)).toEqual(text.match(/#.*/g));
});

test("a person written as an alias is amended without the original", () => {
  const home = makeHome({ "intray.yaml": "people:\n  ada: &a { admin: true }\n  bob: *a\n" });
  setPerson(home, {}, "bob", { slack: "U2" });
  expect(loadConfig(home, {}).people.map(({ slack, admin }) => [slack, admin])).toEqual([
    [undefined, true],
    ["U2", true],
  ]);
});

test.each([
  [{ slack: "U1" }, "ada has this ID too"],
  [{ timezone: "Mars" }, "not a time zone"],
  [{ slack: "U2", feishu: "ou_2" }, "one chat ID"],
])("%j is refused, and nothing is written", (entry, cause) => {
  const text = "people:\n  ada: { slack: U1 }\n";
  const home = makeHome({ "intray.yaml": text });
  expect(() => setPerson(home, {}, "bob", entry)).toThrow(cause);
  expect([readdirSync(home.root), home.read("intray.yaml")]).toEqual([["intray.yaml"], text]);
});

test("a link stays a link, and a place that cannot be written is named", () => {
  const home = makeHome({ ".env": "" });
  const target = join(home.parent, "real.yaml");
  writeFileSync(target, "", { mode: 0o640 });
  symlinkSync(target, home.config);
  setPerson(home, {}, "ada", { admin: true });
  expect(lstatSync(home.config).isSymbolicLink()).toBe(true);
  expect([readFileSync(target, "utf8"), statSync(target).mode & 0o777]).toEqual([
    "people:\n  ada: { admin: true }\n",
    0o640,
  ]);
  rmSync(home.root, { recursive: true });
  expect(() => setPerson(home, {}, "ada", {})).toThrow(`Cannot write ${home.config}: ENOENT`);
});
