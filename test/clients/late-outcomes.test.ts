import { expect, test } from "vitest";
import { startWithClient } from "../support/clients.ts";

test("an outcome that contradicts what a person answered is in their next digest, once", async () => {
  const { client, lead, ...intray } = await startWithClient({ outcomeWithin: "10m" }, { slack: true });
  const cases = [
    ["refund", "not-happened", true],
    ["scale", "happened", false],
    ["restart", "happened", true],
    ["deploy", "not-happened", false],
  ];
  for (const [tool, answer, ok] of cases) {
    const ask = await client.ask(tool, { order: "A-1" });
    await intray.decide((await intray.actions())[0], "approve");
    await client.claim(ask);
    await intray.advance("11m");
    await intray.decide((await intray.actions())[0], answer);
    for (const _ of ["sent", "sent again"]) expect((await client.outcome(ask, ok)).status).toBe(200);
  }
  await intray.advance("1d");
  const { text } = await lead.sees("Digest for");
  expect(text.match(/now reports that [^.]*/g).toSorted()).toEqual([
    "now reports that its call of refund succeeded, though you had answered that it did not happen",
    "now reports that its call of scale failed, though you had answered that it happened",
  ]);
});
