// Several Actions at once, as a person meets them on each platform: the list, its ticks, and Review.
import { expect, test } from "vitest";
import { calls, say } from "../support/model-server.ts";
import { CLUSTER } from "../support/postgres.ts";
import { onBothPlatforms } from "./platforms.ts";

const numbers = (amount) => Array.from({ length: amount }, (_, index) => index + 1);
const draft = (number) =>
  `Dear customer ${number},\n\n${"We are sorry that your parcel is late, and have asked the carrier. ".repeat(8)}\n\nThe end of draft ${number}.`;
const drafts = (amount) => numbers(amount).map((number) => ["shop__reply", { body: draft(number) }]);
const refunds = (amount, rest = {}) =>
  numbers(amount).map((number) => ["shop__refund", { order: `A-${number}`, amount: 10.1, ...rest }]);

onBothPlatforms(({ start, platform }) => {
  async function waiting(proposed, options) {
    const intray = await start(options);
    const { lead } = intray;
    const propose = async (some) => {
      intray.model.script(calls(...some), say("Finished."));
      await intray.run("support");
      await intray.advance("1m");
    };
    await propose(proposed);
    const place = lead.messages.findLastIndex(({ buttons }) => buttons.includes("Review one by one"));
    const list = () => lead.messages[place];
    const apart = () =>
      CLUSTER && lead.messages.findLast(({ buttons }) => /Back to the list|Cancel/.test(buttons));
    /** What is in front of the person: a modal in Slack. In Feishu the card itself or, among replicas, a card of its own. */
    const front = () => (platform === "slack" ? lead.modal : apart()) || list();
    const shows = (text) =>
      expect.poll(() => `${front().title}\n${front().text}`, { interval: 5 }).toContain(text);
    return {
      ...intray,
      propose,
      list,
      front,
      shows,
      press: (label, how) => lead.press(front(), label, how),
      async made(tool, argument) {
        await intray.settle();
        return intray.shop.got(tool).map((args) => args[argument]);
      },
    };
  }

  test("twelve drafts are each read whole and decided in thirteen taps, and none from its row", async () => {
    const { lead, list, press, shows, made } = await waiting(drafts(12));
    expect(list().summary).toBe("12 Actions waiting: 12 × Reply");
    if (platform === "slack") expect(list().blocks[0].text.text).toContain("12 Actions waiting: 12 × Reply");
    expect(list()).toMatchObject({ ticks: [], buttons: ["Review one by one", "Reject these"] });
    expect(list().text).toContain("12. Reply · Dear customer 12,");

    await press("Review one by one");
    for (const number of numbers(12)) {
      await shows(`${number} of 12`);
      await shows(draft(number));
      await press("Approve");
      // The list's own updates must not take the place of the Review.
      if (number === 2) await made("reply", "body");
    }
    await lead.sees("That was the last one.");
    expect(await made("reply", "body")).toEqual(numbers(12).map(draft));
    await expect.poll(() => list().text).toContain("All decided");
  });

  test("Review goes on after an edit, a rejection, a skip, a restart and someone else's decision", async () => {
    const { lead, press, shows, made, front, list, stored, restart } = await waiting(refunds(6));
    await press("Review one by one");
    await shows("1 of 6");
    await press("Edit");
    const amount = Object.keys((await lead.form()).fields).find((label) => /amount/i.test(label));
    expect(Object.keys(await lead.submit({ [amount]: "5000" }))).toEqual([amount]);
    await lead.submit({ [amount]: "7" });
    await shows("2 of 6");

    await press("Reject");
    await lead.form();
    if (platform === "slack") lead.closeModal();
    else await press("Cancel");
    await shows("2 of 6");
    await press("Reject");
    await lead.submit({ [Object.keys((await lead.form()).fields)[0]]: "Too soon" });
    await shows("3 of 6");
    if (platform === "slack") expect(lead.modals).toHaveLength(1);
    await press("Skip");
    await shows("4 of 6");

    const fourth = front();
    const ids = (await stored("select id from actions order by seq")).map(({ id }) => id);
    await lead.say(`reject ${ids[3]}`);
    await made("refund", "order");
    await restart();
    await made("refund", "order");
    await lead.press(fourth, "Approve");
    await shows("5 of 6");
    await shows("No. 4: This was already rejected");
    await press("More");
    await shows("asks because");
    await press("Approve");
    await shows("6 of 6");
    await press("Back to the list");
    await lead.sees("2 Actions still waiting.");
    await expect.poll(() => list().text).toContain("Row 2: Rejected by lead");
    expect(list().text).toContain("Too soon");
    await expect
      .poll(() => list().ticks)
      .toEqual([expect.stringContaining("A-3"), expect.stringContaining("A-6")]);
    await lead.press(list(), "Approve ticked", { ticked: "all" });
    await expect.poll(() => made("refund", "amount")).toEqual([7, 10.1, 10.1, 10.1]);
    expect((await made("refund", "order")).toSorted()).toEqual(["A-1", "A-3", "A-5", "A-6"]);
  });

  test("fourteen say once what they share, and are approved in two taps", async () => {
    const { list, press, shows, made } = await waiting(refunds(14, { cause: "late" }));
    expect(list().summary).toBe("14 Actions waiting: 14 × Refund (141.4 in all)");
    expect(list().text.match(/cause: late|high risk/g)).toEqual(["high risk", "cause: late"]);
    expect(list().text).toContain("Total amount of these 14: 141.4");
    expect(list().ticks).toEqual(numbers(14).map((number) => `${number}. Refund · order: A-${number}`));
    await press("Tick all");
    await shows("14 ticked");
    await press("Approve ticked");
    await expect.poll(() => made("refund", "order")).toEqual(numbers(14).map((number) => `A-${number}`));
    await expect.poll(() => list().text).toContain("All decided");
  });

  test("Tick all goes through thirty in one place, and approves only rows that it has shown", async () => {
    const { list, front, press, shows, made, stored, decide } = await waiting(refunds(30));
    const orders = (from, to) =>
      numbers(to)
        .slice(from - 1)
        .map((number) => `A-${number}`);
    await press("Tick all");
    await shows("Once you approve these, you will see 16 more.");
    const [rejectedMeanwhile] = await stored(`select id from actions where args like '%"A-15"%'`);
    await decide(rejectedMeanwhile, "reject");
    await press("Approve ticked");
    await shows("Once you approve these, you will see 1 more.");
    expect(front().text).toContain("Approved 14 Actions.");
    expect(front().ticks.map((row) => row.match(/A-\d+/)[0])).toEqual(orders(16, 29));
    expect(await made("refund", "order")).toEqual(orders(1, 14));
    await press("Approve ticked");
    await shows("1 ticked");
    await press("Approve ticked");
    await expect.poll(() => made("refund", "order")).toEqual([...orders(1, 14), ...orders(16, 30)]);
    await expect.poll(() => list().text).toContain("All decided");
  });

  test("Tick all goes on past a whole list of rows that are too long for a box", async () => {
    const short = refunds(16);
    const long = numbers(14).map((number) => ["shop__refund", { order: draft(number), amount: 10.1 }]);
    const { press, shows, made } = await waiting([...short.slice(0, 14), ...long, ...short.slice(14)]);
    await press("Tick all");
    await shows("14 ticked");
    await press("Approve ticked");
    await shows("2 ticked");
    await shows("A-16");
    expect(await made("refund", "order")).toEqual(numbers(14).map((number) => `A-${number}`));
  });

  test("of thirty, the list counts those that it leaves out, and its buttons do not touch them", async () => {
    const { lead, list, press, shows, made, stored } = await waiting(refunds(30));
    expect(list().summary).toBe("30 Actions waiting: 30 × Refund (303.0 in all)");
    expect(list().text).toContain("16 more waiting.");
    expect(await stored('select id from actions where "toldAt" is null')).toEqual([]);
    await press("Reject the rest", { ticked: ["2. "] });
    expect((await lead.form()).text).not.toContain("A-2,");
    await lead.submit();
    await expect.poll(() => list().text).toContain("17 Actions waiting");
    await press("Review one by one");
    await shows("1 of 17");
    await press("Approve");
    await shows("A-15");
    await press("Back to the list");
    await lead.sees("16 Actions still waiting.");
    await expect.poll(() => list().buttons).toContain("Show what waits");
    await lead.press(list(), "Show what waits");
    await expect.poll(() => lead.messages.at(-1).ticks.length).toBe(14);
    await lead.press(lead.messages.at(-1), "Approve ticked", { ticked: "all" });
    await expect
      .poll(() => made("refund", "order"))
      .toEqual([2, ...numbers(30).slice(14, 28)].map((number) => `A-${number}`));
  });

  test("a button acts on the rows that were beside it, and not on one that was added since", async () => {
    const { lead, list, propose, shows, press, settle } = await waiting(refunds(3));
    const seen = list();
    await propose([["shop__refund", { order: "UNSEEN", amount: 5 }]]);
    await expect.poll(() => lead.messages.some(({ text }) => text.includes("UNSEEN"))).toBe(true);
    await lead.press(seen, "Tick all");
    await shows("3 ticked");
    await press("Reject ticked", { ticked: platform === "slack" ? undefined : "all" });
    expect((await lead.form()).text).toContain("A-3");
    if (platform === "slack") lead.closeModal();
    await lead.press(seen, "Reject the rest");
    await expect
      .poll(async () => (await lead.form()).buttons.concat(lead.modal?.submit))
      .toContain("Reject 3 Actions");
    await lead.submit();
    await settle();
    await expect.poll(() => list().text).toContain("Rows 1, 2, 3: Rejected by lead");
    expect(list().ticks).toEqual([expect.stringContaining("UNSEEN")]);
  });
});
