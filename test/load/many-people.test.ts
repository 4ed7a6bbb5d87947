import { expect, test } from "vitest";
import { parseDocument } from "yaml";
import { loadConfig, loadConfigInSlices } from "../../src/config/load.ts";
import { readSyntax } from "../../src/config/yaml-syntax.ts";
import { atOnce } from "../../src/lib/slices.ts";
import { makeHome } from "../support/home.ts";

const lines = Array.from({ length: 300 }, (_, index) => `  p${index}: { slack: U${index}, admin: true }\n`);
const PEOPLE = `people:\n${lines.join("")}`;

test("a long file reads the same in slices as at once", async () => {
  const { paths } = makeHome();
  const text = `${PEOPLE}groups: { all: [p1, p299] }\ntriggers:\n  brief: { skill: a, cron: 0 8 * * *, owner: "@all" }\n`;
  const config = await loadConfigInSlices(paths, {}, text);
  expect(config).toEqual(loadConfig(paths, {}, text));
  expect(config.triggers.map(({ owner, line }) => [owner, line])).toEqual([
    ["p1", 304],
    ["p299", 304],
  ]);
});

test.each([
  ["  p7: { slack: U_NEW }", "This key appears twice"],
  ["  late: { slack: U7 }", "p7 has this ID too"],
])("a clash between people who are far apart is found: %s", async (line, message) => {
  await expect(loadConfigInSlices(makeHome().paths, {}, PEOPLE + line)).rejects.toMatchObject({
    problems: [{ line: 302, message: expect.stringContaining(message) }],
  });
});

test.each([
  "",
  "# nothing",
  "a: 1\nb: { c: 1, c: 2 }\na: 3",
  "a: 1\na: 2\nb: [",
  "b: @\na: 1\na: 2",
  "1: a\n'1': b",
  "a: &x { b: 1 }\nc:\n  <<: *x\n  <<: *x\n  b: 2",
  "a: 1\n---\nb: 2",
  "a:\n\tb: 1",
])("%j gives the values and the first error that the parser itself gives", (text) => {
  const outcomeOf = (document) => {
    const [error] = document.errors;
    return error ? [error.code, error.pos[0]] : document.toJS();
  };
  expect(outcomeOf(atOnce(readSyntax(text)).document)).toEqual(
    outcomeOf(parseDocument(text, { merge: true })),
  );
});
