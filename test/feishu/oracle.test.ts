// The stand-in and the adapter share an author. Satori's types for card JSON 2.0 were written by others.
import { fileURLToPath } from "node:url";
import Ajv from "ajv";
import fc from "fast-check";
import { createGenerator } from "ts-json-schema-generator";
import { expect, test } from "vitest";
import { drawCard, drawWords } from "../../adapters/feishu/card.ts";
import { drawForm } from "../../adapters/feishu/form.ts";
import { checkCard } from "../support/feishu/index.ts";
import { cards, forms } from "./arbitraries.ts";
import { APPROVAL, BATCH, cardOf, EVERY_BLOCK, FORM, table } from "./samples.ts";

const RUNS = { seed: 20260302, numRuns: 100 };

// By default the generator would also read every package of types that is installed, which takes seconds.
const tsconfig = fileURLToPath(new URL("oracle.tsconfig.json", import.meta.url));
const schema = createGenerator({ tsconfig, skipTypeCheck: true }).createSchema("MessageContent.Card");
const validate = new Ajv({ strict: false }).compile(schema);

/** Of the card as it is sent, without its undefined properties. */
const faultsOf = (json) => (validate(JSON.parse(JSON.stringify(json))) ? [] : validate.errors);

test.each([
  ["an approval", drawCard(APPROVAL).json],
  ["a batch in a group", drawCard({ ...BATCH, shared: true, locale: "zh" }).json],
  ["every block", drawCard(EVERY_BLOCK).json],
  ["every block in disguise", drawCard(EVERY_BLOCK).disguised()],
  ["more tables than a card takes", drawCard(cardOf(...[..."abcde"].map(table))).json],
  ["a few words", drawWords("Done.").json],
  ["a form", drawForm(FORM).json],
  ["a form with errors", drawForm(FORM, { f0: "bob" }, { f0: "Unknown.", f3: "" }).json],
])("%s passes both the oracle and the stand-in", (_, json) => {
  expect(faultsOf(json)).toEqual([]);
  checkCard(json);
});

test("any card and any form passes the oracle", () => {
  fc.assert(
    fc.property(cards, forms, (card, form) => {
      expect([drawCard(card), drawForm(form)].flatMap(({ json }) => faultsOf(json))).toEqual([]);
    }),
    RUNS,
  );
});

test.each([
  { tag: "action", actions: [] },
  { tag: "note", elements: [] },
  { tag: "hr", colour: "red" },
  { tag: "button", text: { tag: "plain_text", content: "Go" }, value: { intent: "go" } },
])("both refuse %j", (element) => {
  const json = { ...drawCard(APPROVAL).json, body: { elements: [element] } };
  expect(faultsOf(json)).not.toEqual([]);
  expect(() => checkCard(json)).toThrow("ErrCode");
});

test("a table's rows may grow as tall as Feishu allows, since it cuts them short by default", () => {
  const { elements } = drawCard(cardOf(table("Ada"))).json.body;
  expect(elements).toMatchObject([{ row_height: "auto", row_max_height: "999px" }]);
});
