// Where two-person approval, rotas and held-up calls meet.

import { expect, test } from "vitest";
import { mostAtOnce } from "../../src/config/teams.ts";
import { ALERTS, HAND_OVER, PEOPLE, SRE, startRota } from "./rota.ts";

const REFUND = { tool: "mcp:shop:refund" };
const approve = async (intray, person) =>
  intray.decide((await intray.actions(person))[0], "approve", { person });

test("an urgent call that lacks an approval climbs to its owner and an admin, and expires as half approved", async () => {
  const { lead, ops, dep, cat, shop, ...intray } = await startRota({
    triggers: { alerts: { ...ALERTS, owner: "ops", urgent: true, escalateAfter: "10m", expireAfter: "45m" } },
    rules: [{ ...REFUND, approvers: ["dep", "cat"], approvals: 2 }],
  });
  await intray.fire();
  await approve(intray, "dep");
  await intray.advance("9m");
  expect([ops.messages, lead.messages]).toEqual([[], []]);
  await intray.advance("22m");
  for (const person of [ops, lead])
    expect(person.messages[0].text).toContain(
      "waits for approval, and nobody can stand in. Still needs cat.",
    );
  expect(await intray.asked()).toEqual(["cat"]);

  await intray.after(lead.press(lead.messages[0], "I have it"));
  const told = lead.messages.length;
  await intray.advance("13m");
  expect(lead.messages).toHaveLength(told);
  await intray.advance("3m");
  expect(dep.messages[0].text).toContain("Expired: only dep approved in time, so this call was not made.");
  expect(ops.messages.at(-1).text).toContain("Too few people approved mcp:shop:refund in time");
  expect(shop.got("refund")).toEqual([]);
});

test("a hand-over voids the approval of the person relieved, whose card says who is needed now", async () => {
  const { ops, shop, ...intray } = await startRota({
    rules: [{ ...REFUND, approvers: ["lead", "@sre"], approvals: 2 }],
  });
  await intray.fire();
  await approve(intray, "ops");
  await intray.advance(HAND_OVER);
  await intray.advance("1m");
  expect(ops.messages[0].text).toContain("no longer yours to decide. Needs the approval of lead and dep.");
  expect(ops.messages[0].text).not.toContain("Withdrawn");
  expect(ops.messages[0].buttons).toEqual([]);
  await approve(intray, "lead");
  expect(shop.got("refund")).toEqual([]);
  await approve(intray, "dep");
  expect(shop.got("refund")).toHaveLength(1);
});

test("a call that waits for a manager is shown to whoever is on duty, and no longer to the person relieved", async () => {
  const { ops, dep, ...intray } = await startRota({ rules: [{ ...REFUND, approvers: ["lead"] }] });
  await intray.fire();
  await intray.after(ops.slash("inbox"));
  expect(ops.messages[0].text).toContain("With lead since");
  await intray.advance("2026-06-02T09:01+02:00");
  expect(ops.messages).toMatchObject([{ text: expect.not.stringContaining("With lead") }]);
  const digest = dep.messages.at(-1);
  expect(digest.text).toContain("With lead since");
  await intray.after(dep.press(digest, "Withdraw"));
  expect(await intray.asked()).toEqual([]);
});

test("an owner who is one of the approvers can nudge the other before approving", async () => {
  const intray = await startRota({ rules: [{ ...REFUND, approvers: ["ops", "dep"], approvals: 2 }] });
  const { id } = await intray.run("support", "", "ops");
  const { body } = await intray.post(`/runs/${id}/nudge`, { person: "ops" });
  expect(body.items).toMatchObject([{ person: "dep" }]);
  await intray.advance("2h");
  expect(intray.dep.messages.at(-1).text).toContain("ops is waiting for this");
});

test("when an outsider wants a cut-off call made again, no card counts their word or says that it was held back", async () => {
  const { lead, dep, shop, ...intray } = await startRota({
    people: { ...PEOPLE, dep: { ...PEOPLE.dep, escalateTo: "lead" } },
    rules: [{ ...REFUND, approvers: ["dep", "cat"], approvals: 2 }],
  });
  await intray.run("support", "", "ops");
  await approve(intray, "dep");
  await intray.whileBusy(async () => {
    const release = shop.hold();
    await approve(intray, "cat");
    await expect.poll(() => shop.got("refund")).toHaveLength(1);
    shop.kill();
    release();
  });
  await intray.advance("4h");
  await intray.decide((await intray.actions("lead"))[0], "rerun", { person: "lead" });
  await intray.advance("1m");
  expect(lead.messages[0].text).toContain("Needs the approval of dep and cat.");
  expect(lead.messages[0].text).not.toContain("Approved by lead");
  expect(dep.messages[0].text).toContain("The call was cut off, and may have taken effect.");
  expect(dep.messages[0].text).not.toContain("held back");
  await approve(intray, "dep");
  expect(shop.got("refund")).toHaveLength(1);
  await approve(intray, "cat");
  expect(shop.got("refund")).toHaveLength(2);
});

test("a rota whose members are all named anyway adds no approver", async () => {
  const intray = await startRota();
  const rules = [{ ...REFUND, approvers: [...SRE.people, "@sre"], approvals: 4 }];
  expect(await intray.reconfigure({ rules })).toMatchObject([
    {
      line: expect.any(Number),
      message: expect.stringContaining("4 approvals, and approvers names 3 people"),
    },
  ]);
});

test.each([
  [["@sre", "ops"], undefined, 2],
  [["@sre", "@other", "ops"], undefined, 2],
  [["@sre", "ops"], "dep", 1],
  [["ops", "dep"], "ops", 1],
])("%j, leaving out %s, are at most %i people at once", (names, leftOut, most) => {
  const rota = { ...SRE, people: ["ops", "dep"] };
  const rotas = new Map(Object.entries({ sre: rota, other: rota }));
  expect(mostAtOnce({ rotas }, names, leftOut)).toBe(most);
});
