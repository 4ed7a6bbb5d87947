// The recipe `reconcile` on statements and ledgers that are not as they should be.
import { expect, test } from "vitest";
import { centsOf } from "../../skills/reconcile/scripts/money.mjs";
import { reconciliation, saveStatement } from "../support/ledger.ts";
import { startRecipe } from "../support/recipes.ts";

const DAY = "2026-05-29";
const entry = (reference, amount, date = DAY) => ({ id: `${reference} ${amount}`, reference, date, amount });

async function start() {
  const { ledger, config, prepare } = await reconciliation();
  config.people.finance.slack = "U_FINANCE";
  const intray = await startRecipe(config, prepare, { slack: true });
  async function reconcile(rows, foot) {
    if (rows) saveStatement(intray, rows, foot);
    const finance = intray.slack.user("U_FINANCE");
    await intray.after(finance.press(await finance.slash("schedule"), "Run now"));
    return intray.show((await intray.all("finance"))[0].id);
  }
  return { ...intray, ledger, reconcile };
}

test.each([
  ["1,030.30", 103030n],
  ["1.030,30", 103030n],
  ["(12.00)", -1200n],
  ["-￥1,200", -120000n],
  ["12.5-", -1250n],
  ["90071992547409.93", 9007199254740993n],
  ...["1.030", "0,125", "1,03,0", "(-12)", "1E+5", "12 CR", "#N/A", "-", ""].map((text) => [text, undefined]),
])("the amount %j is read as %s cents", (text, cents) => {
  expect(centsOf(text)).toBe(cents);
});

test("what is in doubt fails the run with its cause, and nothing is proposed", async () => {
  const { ledger, reconcile, ...intray } = await start();
  const fails = async (cause, rows, foot) =>
    expect(await reconcile(rows, foot)).toMatchObject({
      status: "failed",
      reason: expect.stringContaining(cause),
    });
  const row = ["B1", DAY, "5.00"];
  await fails("There is no file bank/statement.csv");
  await fails("The statement has no rows", []);
  await fails("The statement has B1 twice", [row, row]);
  await fails('The amount of B1 is "1.030"', [["B1", DAY, "1.030"]]);
  await fails('The date of B1 is "01/02/2026"', [["B1", "01/02/2026", "5"]]);
  await fails("rounded a reference to 2.02703E+18", [["2.02703E+18", DAY, "5"]]);
  await fails("total is 9.00, but its rows come to 5.00", [row], ["合计,,,9.00"]);

  ledger.entries = Array.from({ length: 201 }, (_, at) => entry(`L${at}`, "1.00"));
  await fails("There are 202 differences", [row]);
  ledger.fault = (url) => url.searchParams.get("page") === "2" && 500;
  await fails("HTTP 500");
  ledger.fault = (url) =>
    void (url.searchParams.get("page") === "2" && ledger.entries.unshift(entry("L", "2")));
  await fails("pages repeat or lack some entries");
  saveStatement({ ...intray, clock: { now: () => intray.clock.now() - 25 * 3_600_000 } }, [row]);
  await fails("bank/statement.csv is 25 hours old");
  expect([await intray.actions("finance"), ledger.posted]).toEqual([[], []]);
});

test("only a plain difference is adjusted, once, and a refusal by the ledger stops no other", async () => {
  const { ledger, reconcile, ...intray } = await start();
  ledger.entries = [
    entry("early", "1.00", "2026-05-27"),
    entry("twice", "2.00"),
    entry("twice", "2.50"),
    entry("0012", "3.00"),
    entry("short", "1030.20"),
  ];
  ledger.fault = (_, body) => body?.reference === "locked" && 409;
  const amounts = { early: "1", twice: "2", 12: "3", locked: "4", short: "1,030.30", missing: "(12.00)" };
  const { id } = await reconcile(
    Object.entries(amounts).map(([reference, amount]) => [reference, DAY, amount]),
  );
  const asked = Object.fromEntries(
    (await intray.actions("finance")).map((action) => [action.args.reference, action]),
  );
  expect(Object.keys(asked).sort()).toEqual(["locked", "missing", "short"]);
  const person = "finance";
  await intray.decide(asked.locked, "approve", { person });
  await intray.decide(asked.short, "approve", { person });
  await intray.decide(asked.missing, "edit", { person, args: { ...asked.missing.args, amount: "-10.00" } });
  expect(ledger.posted.map(({ amount }) => amount)).toEqual(["0.10", "-10.00"]);
  expect(await intray.show(id)).toMatchObject({
    status: "failed",
    text: expect.stringMatching(
      /Posted: 2, totalling -9.90\n- Failed: 1, totalling 4.00\n- To check by hand: 3/,
    ),
  });
  expect((await intray.all("finance"))[0].headline).toMatch(/^2 done, 1 failed\./);

  await reconcile();
  expect((await intray.actions("finance")).map(({ args }) => args.reference)).toEqual(["locked"]);
});
