import { expect, test } from "vitest";
import { textProblems, toolsByName } from "../../src/catalogue/text-warnings.ts";
import { readSkillFile } from "../../src/skills/skill-file.ts";

const known = toolsByName({
  entries: [{ name: "shop" }],
  offer: () => ({
    tools: ["find_order", "cancel_order", "refund"].map((name) => ({ ref: `mcp:shop:${name}` })),
  }),
});

function warningsOf(body, settings = "") {
  const text = `---\ndescription: D.\ntools: [mcp:shop:find_*]${settings}\n---\n\n${body}`;
  const file = readSkillFile({ id: "one", file: "SKILL.md", layout: "skills", source: "home", text });
  expect(file.skill).toBeDefined();
  return textProblems(file, known).map(({ line, message }) => `${line}: ${message}`);
}

test.each([
  ["Look.\nAnswer {{ input }}, and {{ input.text }}.", /^7: \{\{ input \}\} is not filled in.*in words/],
  ["```\n{{input}}\n```", /^7: \{\{input\}\}/],
  ["Then call `cancel_order`.", /^6: The text names mcp:shop:cancel_order.*Add it to tools/],
  ["If it is not there, use send_mail.", /builtin:send_mail/],
  ["用 shop__refund 退款。", /mcp:shop:refund/],
  ["Use mcp:crm:search.", /mcp:crm:search/],
])("%j is warned of, once", (body, expected) => {
  expect(warningsOf(body)).toEqual([expect.stringMatching(expected)]);
});

test.each([
  "Call find_order, and refund what is due. Use builtin:ask if unsure.",
  "Never use cancel_order. 不要调用 send_mail。",
  "Read order_id from cancel_order.json, or scripts/send_mail.",
  "Greet {{ name }}. The workflow has ${{ vars.REGION }}.",
  "```liquid\nHello {{ input.name }}, from cancel_order\n```",
])("%j is no mistake", (body) => {
  expect(warningsOf(body)).toEqual([]);
});

test("a skill with steps is a template", () => {
  expect(warningsOf("{{ input }}", "\nsteps: [{ id: a, tool: mcp:shop:find_order }]")).toEqual([]);
});
