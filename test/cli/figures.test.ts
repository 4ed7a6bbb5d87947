import fc from "fast-check";
import { expect, test } from "vitest";
import { figure } from "../../src/lib/text.ts";

test("a figure reads as Intl writes it, whole or not", () => {
  const amounts = fc.oneof(fc.maxSafeInteger(), fc.integer({ min: -2000, max: 2000 }), fc.double());
  fc.assert(
    fc.property(amounts, (amount) => {
      // Zero is written with no sign.
      fc.pre(!Object.is(amount, -0));
      expect(figure(amount)).toBe(amount.toLocaleString("en-US"));
    }),
  );
});
