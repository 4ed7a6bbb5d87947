// Groups in intray.yaml: their mistakes, and the edits that Intray makes to them.
import { expect, test } from "vitest";
import { setPerson } from "../../src/config/edit.ts";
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

test.each([
  [
    "groups: {sales: [amy,lead,], all: [amy]}  # Ours\n",
    "groups: {sales: [amy,lead, ada,], all: [amy]}  # Ours\n",
  ],
  ["groups:\n  sales: amy   # One\n", "groups:\n  sales: [amy, ada]   # One\n"],
  ["groups:\n  sales: [\n    amy # First\n  ]\n", "groups:\n  sales: [\n    amy, ada # First\n  ]\n"],
  [
    "groups:\n  sales:\n  -   amy # First\n  # - bob\n",
    "groups:\n  sales:\n  -   amy # First\n  - ada\n  # - bob\n",
  ],
  ["groups:\n  'sales':\n      - 'amy'", "groups:\n  'sales':\n      - 'amy'\n      - ada"],
])("a newcomer is added to %j, and the rest stays as typed", (before, after) => {
  const home = makeHome({ "intray.yaml": PEOPLE + before });
  setPerson(home.paths, {}, "ada", { slack: "U_ADA", groups: ["sales"] });
  expect(home.read("intray.yaml").slice(-after.length)).toBe(after);
  expect(loadConfig(home.paths, {}).groups.get("sales")).toContain("ada");
});

test.each([
  [`${PEOPLE}groups: { sales: &both [amy], board: *both }`, "ada", { groups: ["sales"] }],
  [`${PEOPLE}groups: { board: &both [amy], sales: *both }`, "ada", { groups: ["sales"] }],
  ["people: { lead: { admin: true }, amy: &usual { locale: zh }, bob: *usual }", "amy", { disabled: true }],
])("an edit that an alias would carry to others is refused: %j", (text, id, entry) => {
  const home = makeHome({ "intray.yaml": text });
  expect(() => setPerson(home.paths, {}, id, entry)).toThrow(/alias.*by hand/);
  expect(home.read("intray.yaml")).toBe(text);
});
