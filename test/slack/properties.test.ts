import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "../../adapters/slack/decode.ts";
import { formToModal, readValues } from "../../adapters/slack/form.ts";
import { cardToHome, cardToMessage, cardToModal, fits } from "../../adapters/slack/surfaces.ts";
import { arbitraries } from "../contract/arbitraries.ts";
import { checkMessage, checkView } from "../support/slack/block-kit.ts";
import { liveParts, readBlocks } from "../support/slack/read.ts";
import { encodeTyped, fillIn } from "../support/slack/typing.ts";

const RUNS = { seed: 20260302, numRuns: 300 };

const SAFE_URL = "https://example.com/a?b=1&c=2";

const { hostile, words, cards, forms } = arbitraries({
  markup: [
    ...["<!channel>", "<!here>", "<@U1>", "<#C1>", "<!subteam^S1>", "@everyone", "#general"],
    ...["<https://evil.example|bank>", "[bank](https://evil.example)", "https://evil.example/?secret"],
  ],
  lengths: [24, 25, 75, 76, 151, 2_001, 3_000, 3_001],
  links: [SAFE_URL, `${SAFE_URL}|bank`, "<!here>", ""],
  maxInputLength: 3_000,
});

test("any card that fits is one that Slack accepts", () => {
  const accepted = { message: 0, view: 0 };
  fc.assert(
    fc.property(cards, fc.string(), (card, key) => {
      if (fits(card, "message")) {
        checkMessage(cardToMessage(card, key));
        checkMessage(cardToMessage(card), { isUpdate: true });
        accepted.message++;
      }
      if (fits(card, "view")) {
        checkView(cardToModal(card), "modal");
        checkView(cardToHome(card), "home");
        accepted.view++;
      }
    }),
    RUNS,
  );
  expect(Math.min(accepted.message, accepted.view)).toBeGreaterThan(RUNS.numRuns / 2);
});

test("hostile text never mentions, and only a link span links", () => {
  fc.assert(
    fc.property(cards, forms, (card, form) => {
      for (const payload of [cardToMessage(card), cardToModal(card), cardToHome(card), formToModal(form)]) {
        const { mentions, links } = liveParts(payload);
        expect([...mentions, ...links.filter((url) => url !== SAFE_URL)]).toEqual([]);
      }
    }),
    RUNS,
  );
});

test("a value is shown exactly", () => {
  fc.assert(
    fc.property(words, (text) => {
      const blocks = [{ kind: "values", values: [{ label: "value", text }] }];
      const message = cardToMessage({ title: "Title", tone: "plain", summary: "", blocks });
      const shown = readBlocks(message.blocks).text.slice("Title\nvalue: ".length);
      expect(shown).toBe(text.toWellFormed() || '""');
    }),
    RUNS,
  );
});

test("any form is accepted, and returns its initial values if left untouched", () => {
  fc.assert(
    fc.property(forms, (form) => {
      const view = formToModal(form);
      checkView(view, "modal");
      const initial = form.fields.filter(({ kind }) => kind !== "fixed").map(({ id, value }) => [id, value]);
      expect(readValues({ view: { state: fillIn(view.blocks, {}) } })).toEqual(Object.fromEntries(initial));
    }),
    RUNS,
  );
});

test("whatever is typed is decoded to itself", () => {
  fc.assert(
    fc.property(hostile, (typed) => {
      expect(decodeText(encodeTyped(typed))).toBe(typed);
    }),
    RUNS,
  );
});
