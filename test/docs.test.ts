import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { SCHEMAS } from "../src/cli/schemas.ts";
import { loadConfig } from "../src/config/load.ts";
import { parseSkill } from "../src/skills/skill.ts";
import { makeHome } from "./support/home.ts";

const PAGES = [
  "README.md",
  "README.zh-CN.md",
  ...readdirSync("docs", { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];

function examples(language) {
  const fenced = new RegExp(`^( *)\`\`\`${language}\\n(.*?)^ *\`\`\``, "gms");
  return PAGES.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(fenced)].map(([, indent, text]) => [
      page,
      text.replace(new RegExp(`^${indent}`, "gm"), ""),
    ]),
  );
}

test.each(examples("yaml"))("the intray.yaml in %s loads", (_, text) => {
  const home = makeHome({ "intray.yaml": text });
  mkdirSync(join(home.workspace, "reports"), { recursive: true });
  const variables = [...text.matchAll(/\$\{(\w+)/g)].map(([, name]) => [name, "an-example"]);
  const people = /^people:/m.test(text) ? "" : "people: { lead: { admin: true }, ops: {} }\n";
  expect(loadConfig(home.paths, Object.fromEntries(variables), people + text).unlisted).toEqual([]);
});

test.each(examples("markdown"))("the skill in %s loads without a warning", (_, text) => {
  expect(parseSkill("example", "SKILL.md", text).warnings).toEqual([]);
});

test("every link between pages leads to a page and a heading", () => {
  const anchorsOf = (page) =>
    [...readFileSync(page, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https:)([^)#]+)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const target = join(dirname(page), path);
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page} ${link}`),
  );
  expect(broken).toEqual([]);
});

const faultsBy = (name) => {
  const fits = new Ajv({ allowUnionTypes: true, validateFormats: false }).compile(SCHEMAS[name]());
  return (text) => (fits(parse(text, { merge: true })) ? [] : fits.errors);
};

test("the JSON Schemas accept every example and bundled skill, and refuse a misspelt key", () => {
  const [inConfig, inSkill] = [faultsBy("config"), faultsBy("skill")];
  const skills = [
    ...examples("markdown").map(([, text]) => text),
    ...readdirSync("skills").map((id) => readFileSync(`skills/${id}/SKILL.md`, "utf8")),
  ];
  expect(skills.flatMap((text) => inSkill(text.split(/^---$/m)[1]))).toEqual([]);
  expect(examples("yaml").flatMap(([, text]) => inConfig(text))).toEqual([]);
  expect(inConfig("people:\nlimits:\n  steps: ${STEPS}")).toEqual([]);
  expect(inConfig("people: { lead: { timezome: UTC } }")).not.toEqual([]);
  expect(inSkill("interruptOn: { mcp:a:b: { risk: hihg } }")).not.toEqual([]);
});
