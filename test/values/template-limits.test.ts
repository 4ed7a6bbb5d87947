import { expect, onTestFinished, test, vi } from "vitest";
import { holds, renderArgs, renderText, renderUrl, valueOfExpression } from "../../src/lib/templates.ts";

const rows = Array.from({ length: 10_000 }, (_, id) => ({ id, name: `Customer ${id}` }));
const scope = { values: { text: "x".repeat(1_000_000), rows }, timezone: "UTC" };
const TOO_LONG = "A text or range in a template may be at most 2,000,000 long";
const TOO_MANY = "A list in a template may have at most 100,000 items";
const TOO_MUCH = "A template may take at most 300,000 operations";

test.each([
  ["{{ (1..40000000) | join }}", TOO_LONG],
  ["{{ text | append: text | append: text }}", TOO_LONG],
  ["{{ (1..100001) | sort }}", TOO_MANY],
  ['{{ text | split: "" | sort }}', TOO_MANY],
  ['{{ (1..100000) | has_exp: "n", "text contains n" }}', TOO_MUCH],
])("%s is refused wherever it is rendered", (template, refusal) => {
  for (const render of [renderText, renderUrl, holds, valueOfExpression])
    expect(() => render(template, scope)).toThrow(refusal);
  expect(() => renderArgs({ template }, scope)).toThrow(refusal);
});

test.each([
  ["{% assign all = (1..100000) %}{% for a in all %}{% for b in all %}{% endfor %}{% endfor %}", TOO_MUCH],
  ['{% for row in rows %}{{ rows | where: "id", row.id | size }}{% endfor %}', TOO_MUCH],
  ["{% for row in rows %}{{ text | lines | size }}{% endfor %}", "at most 50,000,000 characters and items"],
  ['{{ rows | where_exp: "row", "rows contains row.id" }}', TOO_MUCH],
  ["{% for n in (1..3) %}{{ text }}{% endfor %}", TOO_LONG],
  ["{% capture all %}{{ text }}{{ text }}!{% endcapture %}{{ all | lines | size }}", TOO_LONG],
])("%s is refused", (template, refusal) => {
  expect(() => renderText(template, scope)).toThrow(refusal);
});

test("a list at the limit, and the longest result of a tool, are rendered", () => {
  expect(renderArgs({ last: "{{ (1..100000) | last }}" }, scope)).toEqual({ last: 100_000 });
  expect(renderText("{{ text }}{{ text }}", scope)).toHaveLength(2_000_000);
});

test("a line for each of 10,000 rows is rendered, however busy the machine and the other threads are", () => {
  let ms = 0;
  const spies = [
    vi.spyOn(performance, "now").mockImplementation(() => (ms += 1000)),
    vi.spyOn(process, "cpuUsage").mockImplementation(() => ({ user: ms * 1000, system: 0 })),
  ];
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
  });
  const text = renderText("{% for row in rows %}{{ row.name | upcase }}: {{ row.id }};{% endfor %}", scope);
  expect(text.split(";").at(-2)).toBe("CUSTOMER 9999: 9999");
});
