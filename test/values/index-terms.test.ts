// What is in a text can be looked up in its terms.
import fc from "fast-check";
import { expect, test } from "vitest";
import { joinMasked } from "../../src/inbox/run-texts.ts";
import { searchFor, termsOfText } from "../../src/lib/index-terms.ts";
import { Secrets } from "../../src/lib/secrets.ts";

function finds(typed, text) {
  const [search, terms] = [searchFor(typed), new Set(termsOfText(text))];
  return search.terms.every((term) => terms.has(term)) && search.isIn(text);
}

test("any text finds itself, by terms that no database takes for syntax", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 60 }), (text) => {
      fc.pre(searchFor(text) !== undefined);
      expect(finds(text, text)).toBe(true);
      for (const term of termsOfText(text)) expect(term).toMatch(/^[\p{L}\p{M}\p{N}§]+$/u);
    }),
    { numRuns: 500 },
  );
});

test("any three or more characters of an order number find it", () => {
  const order = "SO20260601X48213000917265540031";
  for (let from = 0; from < order.length; from++)
    for (let to = from + 3; to <= order.length; to++)
      expect(finds(order.slice(from, to), `Order ${order}.`), order.slice(from, to)).toBe(true);
});

test("a long text keeps all its whole words, and only so many parts", () => {
  const text = Array.from({ length: 5000 }, (_, number) => `x${number * 7_919_113}`).join(" ");
  expect(finds(text.split(" ").at(-1), text)).toBe(true);
  expect(termsOfText(text).length).toBeLessThan(21_000);
});

test("a secret that lies across the end of what is indexed leaves no part of itself", () => {
  const secrets = new Secrets();
  secrets.add("walrus-tusk-7741");
  expect(joinMasked([`${"x".repeat(29_990)} walrus-tusk-7741 more`], secrets)).not.toContain("walrus");
});
