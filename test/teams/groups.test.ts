// Groups in intray.yaml: their mistakes, and the edits that Intray makes to them.
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { problemsOf } from "../../src/config/problems.ts";
import { makeHome } from "../support/home.ts";

const PEOPLE = "people: { lead: { admin: true }, amy: {} }\n";

function errorsIn(text) {
  try {
    return loadConfig(makeHome().paths, {}, PEOPLE + text).unlisted.map(({ problem }) => problem);
  } catch (error) {
    return problemsOf(error);
  }
}

test.each([
  ["groups:\n  sales:\n    - lead\n    - amie", 5, '"amie" is not listed under people. Did you mean "amy"?'],
  [
    "groups:\n  sales: [amy]\n  all: ['@sale']",
    4,
    'There is no group or rota "@sale". Did you mean "@sales"?',
  ],
  ["groups:\n  a: [amy, '@b']\n  b: ['@a']", 4, "@a would be a member of itself."],
  ["groups:\n  a: ['@a']", 3, "@a would be a member of itself."],
  ["groups:\n  a: [amy]\n  b: []", 4, "List at least one person"],
  [
    "groups: { a: [amy] }\ntriggers:\n  hook:\n    skill: s\n    webhook: { secret: s }\n    owner: '@a'",
    7,
    "@a is a group. Name one person, or a rota.",
  ],
])("%j is an error on line %i", (text, line, message) => {
  expect(errorsIn(text)).toEqual([
    expect.objectContaining({ level: "error", line, message: expect.stringContaining(message) }),
  ]);
});
