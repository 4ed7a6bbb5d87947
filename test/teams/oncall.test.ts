// Seeing the rota, taking a shift and giving it back, by each way in.
import { expect, test } from "vitest";
import { signIn } from "../support/page.ts";
import { draw } from "../support/pictures.ts";
import { ALERTS, HAND_OVER, PEOPLE, SRE, startRota } from "./rota.ts";

const turns = async (intray) =>
  (await intray.get("/rotas")).items[0].shifts.slice(0, 3).map(({ person }) => person);

test("a member takes the present shift in Slack with what waits, and gives it back", async () => {
  const { ops, cat, lead, ...intray } = await startRota({
    people: { ...PEOPLE, lead: { ...PEOPLE.lead, timezone: "Asia/Shanghai" } },
  });
  await intray.fire();
  await intray.after(lead.say("oncall"));
  expect(await lead.sees("On duty: ops, until Mon 1 Jun, 18:00")).toMatchObject({
    text: expect.stringContaining("cat, from Mon 8 Jun, 18:00"),
    buttons: [],
  });
  await intray.after(lead.say("oncall take"));
  await lead.sees("Only a member of sre can take its shifts.");
  await intray.after(lead.say("oncall srr"));
  await lead.sees(/There is no rota "srr". Did you mean.*sre/);

  await intray.after(cat.say("oncall"));
  const card = await cat.sees("On duty: ops");
  await intray.after(cat.press(card, "Take"));
  const taken = await cat.sees("On duty: cat (in place of ops)");
  expect(await intray.asked()).toEqual(["cat"]);
  await intray.post("/digest", { person: "ops" });
  const digest = await ops.sees(
    "cat has taken your shift in sre, from Mon 1 Jun, 10:00 to Mon 1 Jun, 12:00.",
  );
  if (process.env.PICTURES)
    await draw({ "oncall-en": card, "oncall-taken-en": taken, "relieved-en": digest });

  await intray.after(cat.press(taken, "Give back"));
  expect(await intray.asked()).toEqual(["ops"]);
  expect(await intray.audited("the shift in @sre")).toMatchObject([
    { by: "cat", via: "chat", detail: expect.stringMatching(/^Took .* from ops.$/) },
    { by: "cat", via: "chat", detail: expect.stringMatching(/^Gave .* back to ops.$/) },
  ]);
});

test("in Feishu and Chinese, a coming shift is taken, and its urgent Action arrives at the hand-over", async () => {
  const people = { ...PEOPLE, cat: { feishu: "ou_cat", locale: "zh", timezone: "Asia/Shanghai" } };
  const triggers = { alerts: { ...ALERTS, urgent: true } };
  const intray = await startRota({ people, triggers }, { feishu: true });
  const cat = intray.feishu.user("ou_cat");
  await intray.fire();
  await intray.after(cat.say("值班"));
  const card = structuredClone(await cat.sees("当前值班：ops"));
  await intray.after(cat.press(await cat.sees("当前值班：ops"), "我来替班", { nth: 1 }));
  const taken = structuredClone(await cat.sees("cat（替 dep）"));
  expect([await turns(intray), await intray.asked()]).toEqual([["ops", "cat", "cat"], ["ops"]]);
  await intray.advance(HAND_OVER);
  const handOver = await cat.sees(/你已接替 ops 在 sre 值班，至 6月8日.*18:00。1 项待办已转交给你。/);
  expect(handOver.buttons).toContain("批准");
  if (process.env.PICTURES)
    await draw({ "oncall-zh": card, "oncall-taken-zh": taken, "hand-over-zh": handOver });
  await intray.after(cat.say("值班 取消替班"));
  expect(await intray.asked()).toEqual(["dep"]);
});

test("a shift taken by the API outlasts a restart and new names, and lapses when its taker leaves the rota", async () => {
  const { dep, ...intray } = await startRota();
  const change = async (verb, person, at, rota = "sre") =>
    (await intray.post(`/rotas/${rota}/${verb}`, { person, at })).status;
  const NEXT_WEEK = "2026-06-03T00:00:00Z";
  expect([
    await change("take", "lead"),
    await change("take", "cat", NEXT_WEEK, "dba"),
    await change("take", "cat", "tomorrow"),
    await change("take", "cat", "2030-01-01T00:00:00Z"),
    await change("give-back", "dep", NEXT_WEEK),
    await change("take", "cat", NEXT_WEEK),
    await change("take", "cat", NEXT_WEEK),
  ]).toEqual([403, 404, 422, 422, 409, 200, 200]);
  expect(await intray.audited("Only a member")).toMatchObject([{ type: "refusal", by: "lead" }]);
  await intray.post("/digest", { person: "dep" });
  await dep.sees("cat has taken your shift in sre, from Mon 1 Jun, 12:00 to Mon 8 Jun, 12:00.");

  const { cat: kit, ...others } = PEOPLE;
  const renamed = (people) => ({
    people: { ...others, kit },
    rotas: { platform: { ...SRE, people } },
    triggers: { alerts: { ...ALERTS, owner: "@platform" } },
  });
  await intray.reconfigure(renamed(["ops", "dep", "kit"]));
  await intray.restart("2026-06-02T10:00:00+02:00");
  expect(await turns(intray)).toEqual(["kit", "kit", "ops"]);
  expect(await change("take", "dep", "2026-05-30T00:00:00Z", "platform")).toBe(409);
  await intray.reconfigure(renamed(["ops", "dep"]));
  expect(await turns(intray)).toEqual(["dep", "ops", "dep"]);
});

test("the page shows the rota and takes a shift, and a button from before the rota was retimed takes nothing", async () => {
  const intray = await startRota();
  const page = await signIn(intray, "cat");
  const [present, next] = (await page.read("/oncall")).match(/take-shift:[\w.]+/g);
  expect((await page.act({ intent: next })).status).toBe(303);
  expect(await page.read("/oncall")).toContain("cat (in place of dep), from Mon 1 Jun, 12:00");
  await intray.reconfigure({ rotas: { sre: { ...SRE, from: "2026-05-25 11:00" } } });
  await page.act({ intent: present });
  expect(await turns(intray)).toEqual(["ops", "dep", "cat"]);
});
