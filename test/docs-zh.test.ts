// The Chinese pages say what the product and the English pages say. docs.test.ts checks their examples and links.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { parseCommand } from "../src/commands/parse.ts";
import { recipeText } from "./support/recipes.ts";

const page = (name) => readFileSync(`docs/zh/${name}.md`, "utf8");

test.each([
  ["Intray", "yaml"],
  ["Alertmanager", "yml"],
])("the Chinese alert recipe configures %s as the English one does", (_, language) => {
  const [, chinese] = page("alerts").match(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "s"));
  const read = (text) => parse(text, { merge: true });
  expect(read(chinese)).toEqual(read(recipeText("alert-triage", language)));
});

test("each command in the Chinese table is the command that it is said to be", () => {
  const usages = [...page("daily-use").matchAll(/^\| `(.+?)` \|/gm)].map(([, usage]) => usage);
  const nameOf = (usage) => parseCommand(usage.replace(/ \[.*/, "").replace(/<.*>/, "a2b3c4")).name;
  const english =
    "inbox,skills,run <>,try <>,schedule,history,show <>,cancel <>,retry <>,nudge <>,status,pause";
  expect(usages.map(nameOf)).toEqual(english.split(",").map(nameOf));
});
