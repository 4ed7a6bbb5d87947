// An urgent run that asks nothing still has to reach someone who is awake.
import { expect, test } from "vitest";
import { say } from "../support/model-server.ts";
import { onBothPlatforms, REFUND } from "./platforms.ts";

const REPORT = say("The log fills the disk.");
const FAILURE = { status: 401, message: "Bad key" };

onBothPlatforms(({ start, people, addresses }) => {
  const chain = { ...people, ops: { ...people.ops, escalateTo: "guest" } };

  /** It is a minute past three at night. The chain is ops, guest, and last the admin. */
  async function alert(turns, changes = {}, team = chain) {
    const trigger = { skill: "support", owner: "ops", cron: "0 3 2 6 *", input: "Disk full on db1" };
    const intray = await start({
      at: "2026-06-02T02:59:00+02:00",
      config: {
        people: team,
        triggers: { disk: { ...trigger, urgent: true, escalateAfter: "10m", ...changes } },
      },
    });
    intray.model.script(...turns);
    await intray.advance("2m");
    const told = async (wait) => {
      await intray.advance(wait);
      return [intray.ops, intray.guest, intray.lead].map(({ messages }) => messages.length);
    };
    return { ...intray, told };
  }

  test("an unanswered report climbs the chain a step at a time, through downtime, and tells each person once", async () => {
    const { ops, guest, lead, told, ...intray } = await alert([REPORT]);
    expect([await told("8m"), await told("1m")]).toEqual([
      [1, 0, 0],
      [1, 1, 0],
    ]);
    expect(guest.messages[0].text).toMatch(/ops has not taken up the report.*The log fills the disk/);
    await intray.restart("2026-06-02T04:00:00+02:00");
    expect([await told("1m"), await told("2h")]).toEqual([
      [1, 1, 1],
      [1, 1, 1],
    ]);
    expect([ops, guest, lead].flatMap(({ messages }) => messages[0].buttons)).not.toContain("I have it");
    const steps = (await intray.events()).filter(({ type }) => type === "run.escalated");
    expect(steps.map(({ to }) => to)).toEqual([["guest"], ["lead"]]);
  });

  test("whoever takes up a failure stops it there, and every copy says who", async () => {
    const { ops, guest, told } = await alert([FAILURE]);
    await told("10m");
    expect(guest.messages[0].text).toContain("Disk full on db1");
    await guest.press(guest.messages[0], "I have it");
    expect((await ops.sees("Taken up by guest.")).buttons).not.toContain("I have it");
    expect(await told("2h")).toEqual([1, 1, 0]);
  });

  test.each(["I have it", "Mark read", "Useful"])("the owner's %s is an answer", async (label) => {
    const { ops, told, ...intray } = await alert([REPORT]);
    await ops.press(ops.messages[0], label);
    await ops.sees("Taken up by ops.");
    expect([await told("2h"), await intray.unread("ops")]).toEqual([[1, 0, 0], []]);
  });

  test.each([
    ["a report stays with the owner", REPORT, 0],
    ["a failure goes up the chain", FAILURE, 1],
  ])("after an approval, %s", async (_, ending, others) => {
    const { told, ...intray } = await alert([REFUND, ending]);
    await told("5m");
    await intray.decide((await intray.actions("ops"))[0], "approve", { person: "ops" });
    expect([await told("9m"), await told("2m")]).toEqual([
      [2, 0, 0],
      [2, others, 0],
    ]);
  });

  test("in a channel, a bystander cannot take it up", async () => {
    const { ops, guest, channel, told } = await alert([REPORT], { channel: addresses.channel }, people);
    await guest.press(channel.messages[0], "I have it");
    await guest.sees("Only ops or an admin");
    expect((await told("10m"))[2]).toBe(1);
    await ops.press(channel.messages[0], "I have it");
    expect((await channel.sees("Taken up by ops.")).buttons).not.toContain("I have it");
  });

  test.each([{ owner: "lead" }, { escalateAfter: "never" }])(
    "with %o there is nothing to take up",
    async (changes) => {
      const { ops, lead, told } = await alert([REPORT], changes);
      const [letter] = [...ops.messages, ...lead.messages];
      expect(letter.buttons).not.toContain("I have it");
      expect((await told("2h")).filter(Boolean)).toEqual([1]);
    },
  );
});
