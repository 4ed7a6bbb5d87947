import { expect, onTestFinished, test, vi } from "vitest";
import { holds, renderArgs, renderText, renderUrl, valueOfExpression } from "../../src/lib/templates.ts";

const rows = Array.from({ length: 10_000 }, (_, id) => ({ id, name: `Customer ${id}` }));
const numbers = Array.from({ length: 100_000 }, (_, index) => index);
const values = {
  text: "x".repeat(1_000_000),
  rows,
  numbers,
  nested: [[numbers]],
  byName: Object.fromEntries(rows.map((row) => [row.name, row])),
  few: rows.slice(0, 300),
};
const scope = { values, timezone: "UTC" };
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
  [
    "{% for row in rows %}{{ text | append: 1 | size }}{% endfor %}",
    "at most 50,000,000 characters and items",
  ],
  ['{{ rows | where_exp: "row", "rows contains row.id" }}', TOO_MUCH],
  ["{% for n in (1..3) %}{{ text }}{% endfor %}", TOO_LONG],
  ["{% capture all %}{{ text }}{{ text }}!{% endcapture %}{{ all | lines | size }}", TOO_LONG],
])("%s is refused", (template, refusal) => {
  expect(() => renderText(template, scope)).toThrow(refusal);
});

// Fifty rounds are a few hundred steps, so only the size of what each goes through can refuse these.
test.each([
  "{{ numbers }}",
  "{{ nested | raw }}",
  "{% echo nested %}",
  "{% assign x = few | without: numbers %}",
  "{% assign x = nested | append: 1 %}",
  "{% assign x = nested | sum %}",
  "{% assign x = text | url_encode %}",
  "{% assign x = (1..1000000) %}",
  "{% assign x = few[nested] | default: 1 %}",
  "{% if nested == nested %}{% endif %}",
  "{% if nested > 1 %}{% endif %}",
  "{% if nested contains nested[0] %}{% endif %}",
  "{% case nested %}{% when nested %}{% endcase %}",
  "{{ byName.size }}",
  "{% for entry in byName limit: 1 %}{% endfor %}",
  "{% tablerow entry in byName limit: 1 %}{% endtablerow %}",
  "{% if byName == empty %}{% endif %}",
  "{% assign x = text | remove: 'x' %}",
])("%s is charged for the size of its values", (step) => {
  expect(() => renderText(`{% capture all %}${step}{% endcapture %}`, scope)).not.toThrow();
  expect(() => renderText(`{% for n in (1..50) %}${step}{% endfor %}`, scope)).toThrow(TOO_MUCH);
});

test("so is what is written into an address", () => {
  expect(() => renderUrl("{% for n in (1..50) %}{{ numbers }}{% endfor %}", scope)).toThrow(TOO_MUCH);
});

test("a list that holds itself twice, forty times over, is refused before it is written", () => {
  const doubled =
    "{% assign a = few %}{% for n in (1..40) %}{% assign a = nil | push: a | push: a %}{% endfor %}";
  expect(() => renderText(`${doubled}{{ a }}`, scope)).toThrow(TOO_MUCH);
});

test.each([
  [
    '{% for row in few %}{% assign same = few | find: "id", row.id %}{% endfor %}{{ same.name }}',
    "Customer 299",
  ],
  ['{% for row in few %}{% assign same = few | where: "id", row.id %}{% endfor %}{{ same.size }}', "1"],
  ["{% for row in rows %}{% assign same = byName[row.name] %}{% endfor %}{{ same.id }}", "9999"],
  [
    '{% assign names = rows | map: "name" | slice: 0, 5000 %}{{ few | where_exp: "row", "names contains row.name" | size }}',
    "300",
  ],
  [
    '{% for row in rows limit: 2000 %}{% assign all = all | default: "" | append: row.name %}{% endfor %}{{ all.size }}',
    "24890",
  ],
  [
    "{% for row in rows %}{% if byName and byName != nil and byName[row.name] %}{% assign id = row.id %}{% endif %}{% endfor %}{{ id }}",
    "9999",
  ],
  ['{{ text | replace: "zz", "y" | remove: "q" | strip_html | strip_newlines | escape | size }}', "1000000"],
  ['{{ rows | sort: "name" | without: few | json | size | at_most: 1 }}', "1"],
  ['{{ text | strip | upcase | replace: "XX", "y " | lines | first | truncate: 5 }}', "y ..."],
])("%s is rendered", (template, text) => {
  expect(renderText(template, scope)).toBe(text);
});

test("two of the longest results of a tool can be compared by their lines", () => {
  const before = Array.from({ length: 40_000 }, (_, line) => `This is line ${line}`.padEnd(24)).join("\n");
  const results = { ...scope, values: { before, after: `${before}\nNew` } };
  const template = "{% assign old = before | lines %}{{ after | lines | without: old }}";
  expect(renderText(template, results)).toBe("New");
});

test("a text with a very long gap is split into its words", () => {
  const spaced = { ...scope, values: { text: ` a${" ".repeat(900_000)}b\n` } };
  expect(renderArgs({ words: '{{ text | split: " " }}' }, spaced)).toEqual({ words: ["a", "b"] });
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
