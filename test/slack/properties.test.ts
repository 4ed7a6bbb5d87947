import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "../../adapters/slack/decode.ts";
import { formToModal, readValues } from "../../adapters/slack/form.ts";
import { cardToHome, cardToMessage, cardToModal, fits } from "../../adapters/slack/surfaces.ts";
import { checkMessage, checkView } from "../support/slack/block-kit.ts";
import { liveParts, readBlocks } from "../support/slack/read.ts";
import { encodeTyped, fillIn } from "../support/slack/typing.ts";

const RUNS = { seed: 20260302, numRuns: 300 };

const HOSTILE = [
  ...["<!channel>", "<!here>", "<@U1>", "<#C1>", "<!subteam^S1>", "@everyone", "#general"],
  ...["<https://evil.example|bank>", "[bank](https://evil.example)", "https://evil.example/?secret"],
  ...["```", "*", "_", "&lt;", "&", "<", ">", "|", ":smile:", " ", "\n", "\u2028", "\ud83d", "😀", "批准"],
];
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...HOSTILE), fc.string()), { maxLength: 4 })
  .map((parts) => parts.join(""));
const nearLimit = fc
  .tuple(fc.constantFrom("x", "&", "😀", " "), fc.constantFrom(24, 25, 75, 76, 151, 2_001, 3_000, 3_001))
  .map(([unit, length]) => unit.repeat(length).slice(0, length));
const words = fc.oneof({ arbitrary: hostile, weight: 15 }, nearLimit);

const few = (item, maxLength = 3) => fc.array(item, { maxLength, size: "max" });
const sometimes = (value) => fc.option(value, { nil: undefined, freq: 2 });
const kind = (name, fields = {}) => fc.record({ kind: fc.constant(name), ...fields });

const SAFE_URL = "https://example.com/a?b=1&c=2";
const flag = fc.boolean();
const spans = few(
  fc.oneof(
    fc.record({ text: words, bold: flag, italic: flag, strike: flag, code: flag }),
    fc.record({
      text: fc.constantFrom(SAFE_URL, `${SAFE_URL}|bank`, "<!here>", ""),
      link: fc.constant(true),
      bold: flag,
    }),
  ),
);
const button = fc.record({
  label: words,
  intent: fc.string({ maxLength: 100 }),
  style: sometimes(fc.constant("danger")),
});
const option = fc.record({
  value: fc.oneof({ arbitrary: fc.string({ minLength: 1 }), weight: 20 }, words),
  label: words,
});

const prose = fc.oneof(
  ...["text", "quote"].map((name) => kind(name, { spans })),
  ...["note", "heading", "code"].map((name) => kind(name, { text: words })),
  kind("list", { items: few(fc.record({ spans, depth: fc.nat(12), number: sometimes(fc.nat(4)) })) }),
  kind("table", { header: few(spans), rows: few(few(spans), 2) }),
  kind("values", { values: few(fc.record({ label: words, text: words })) }),
  kind("divider"),
);
const controls = fc.oneof(
  kind("line", { text: words, button }),
  kind("buttons", { buttons: fc.oneof(few(button), few(button, 30)) }),
  kind("ticks", { options: few(option, 11), button }),
);
const cards = fc.record({
  title: words,
  summary: words,
  tone: fc.constantFrom("high", "medium", "good", "bad", "plain"),
  blocks: few(fc.oneof({ arbitrary: prose, weight: 3 }, controls), 8),
});

const editable = words.filter(({ length }) => length <= 3_000);
const field = fc.oneof(
  kind("text", { value: editable, multiline: flag }),
  kind("number", {
    value: fc.oneof(fc.constant(""), fc.integer().map(String), fc.double().map(String)),
    integer: flag,
  }),
  kind("switch", { value: flag }),
  few(option, 5).chain((options) => {
    const listed = options.map(({ value }) => value).filter(({ length }) => length <= 3_000);
    return kind("choice", {
      options: fc.constant(options),
      value: fc.constantFrom("", "unlisted", ...listed),
    });
  }),
  ...["list", "json"].map((name) => kind(name, { value: editable })),
  kind("fixed", { value: words }),
);
const forms = fc.record({
  title: words,
  intro: few(prose),
  submit: button,
  fields: fc
    .array(fc.tuple(field, fc.record({ label: words, hint: sometimes(words), required: flag })), {
      minLength: 1,
      maxLength: 40,
    })
    .map((pairs) => pairs.map(([own, shared], index) => ({ ...own, ...shared, id: `f${index}` }))),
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
