import { expect, test } from "vitest";
import { holds, renderArgs, renderText, renderUrl, valueOfExpression } from "../../src/lib/templates.ts";

const scope = { values: { text: "x".repeat(1_000_000) }, timezone: "UTC" };
const TOO_LONG = "A text or range in a template may be at most 2,000,000 long";
const TOO_MANY = "A list in a template may have at most 100,000 items";
const TOO_SLOW = "A template may compute for at most 200 ms";

test.each([
  ["{{ (1..40000000) | join }}", TOO_LONG],
  ["{{ text | append: text | append: text }}", TOO_LONG],
  ["{{ (1..100001) | sort }}", TOO_MANY],
  ['{{ text | split: "" | sort }}', TOO_MANY],
  // A hundred thousand searches of a megabyte, which no machine makes in time.
  ['{{ (1..100000) | has_exp: "n", "text contains n" }}', TOO_SLOW],
])("%s is refused wherever it is rendered", (template, refusal) => {
  for (const render of [renderText, renderUrl, holds, valueOfExpression])
    expect(() => render(template, scope)).toThrow(refusal);
  expect(() => renderArgs({ template }, scope)).toThrow(refusal);
});

test.each([
  ["{% assign all = (1..100000) %}{% for a in all %}{% for b in all %}{% endfor %}{% endfor %}", TOO_SLOW],
  ["{% for n in (1..3) %}{{ text }}{% endfor %}", TOO_LONG],
  ["{% capture all %}{{ text }}{{ text }}!{% endcapture %}{{ all | lines | size }}", TOO_LONG],
])("%s is refused", (template, refusal) => {
  expect(() => renderText(template, scope)).toThrow(refusal);
});

test("a list at the limit, and the longest result of a tool, are rendered", () => {
  expect(renderArgs({ last: "{{ (1..100000) | last }}" }, scope)).toEqual({ last: 100_000 });
  expect(renderText("{{ text }}{{ text }}", scope)).toHaveLength(2_000_000);
});
