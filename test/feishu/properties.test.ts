import fc from "fast-check";
import { expect, test } from "vitest";
import { drawCard, fits, isWithinLimits } from "../../adapters/feishu/card.ts";
import { drawForm, readValues } from "../../adapters/feishu/form.ts";
import { checkCard, readCard, SHAPES } from "../support/feishu/index.ts";
import { fillIn } from "../support/feishu/typing.ts";
import { cards, forms, SAFE_URL, spans, words } from "./arbitraries.ts";
import { cardOf } from "./samples.ts";

const RUNS = { seed: 20260302, numRuns: 150 };

const shapes = fc.record(
  Object.fromEntries(Object.entries(SHAPES).map(([name, values]) => [name, fc.constantFrom(...values)])),
);
const read = (block) => readCard(drawCard(cardOf(block)).json);
const bodyOf = ({ title, text }) => text.slice(title.length + 1);

test("any card that fits is one that Feishu accepts", () => {
  let accepted = 0;
  fc.assert(
    fc.property(cards, fc.boolean(), (card, shared) => {
      if (!fits({ ...card, shared })) return;
      checkCard(drawCard({ ...card, shared }).json);
      checkCard(drawCard(card, "view").json);
      accepted++;
    }),
    RUNS,
  );
  expect(accepted).toBeGreaterThan(RUNS.numRuns / 2);
});

test("outside text never mentions, and only a link span links, to where it reads", () => {
  fc.assert(
    fc.property(cards, forms, (card, form) => {
      const { json, disguised } = drawCard(card);
      for (const { mentions, links } of [json, disguised(), drawForm(form).json].map((one) =>
        readCard(one),
      )) {
        expect(mentions).toEqual([]);
        for (const [target, label = target] of links.map((link) => link.split("|"))) {
          expect(decodeURI(target)).toBe(label);
          expect(label.slice(0, SAFE_URL.length)).toBe(SAFE_URL);
        }
      }
    }),
    RUNS,
  );
});

test("spans are shown literally, in no style that they did not ask for", () => {
  const STYLES = { strong: "bold", em: "italic", del: "strike", codespan: "code" };
  fc.assert(
    fc.property(fc.constantFrom("text", "quote"), spans, (kind, spans) => {
      const shown = read({ kind, spans });
      expect(bodyOf(shown)).toBe(spans.map(({ text }) => text).join(""));
      const unasked = shown.markup.filter((type) => !spans.some((span) => span[STYLES[type]]));
      expect(unasked).toEqual(kind === "quote" && bodyOf(shown) ? ["blockquote"] : []);
    }),
    RUNS,
  );
});

test("a value is shown exactly", () => {
  fc.assert(
    fc.property(words, (text) => {
      const shown = read({ kind: "values", values: [{ label: "value", text }] });
      expect(bodyOf(shown).replace(/^value(: |\n)/, "")).toBe(text || '""');
    }),
    RUNS,
  );
});

test("any form within the limits is accepted, and returns its initial values if left untouched", () => {
  let accepted = 0;
  fc.assert(
    fc.property(forms, shapes, (form, shapes) => {
      const { json } = drawForm(form);
      if (!isWithinLimits(json)) return;
      checkCard(json);
      const sent = JSON.stringify(fillIn(readCard(json, shapes).controls, {}, shapes).values);
      const initial = form.fields.filter(({ kind }) => kind !== "fixed").map(({ id, value }) => [id, value]);
      expect(readValues(form, JSON.parse(sent))).toEqual(Object.fromEntries(initial));
      accepted++;
    }),
    RUNS,
  );
  expect(accepted).toBeGreaterThan(RUNS.numRuns / 2);
});
