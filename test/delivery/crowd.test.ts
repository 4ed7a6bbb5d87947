// Many people's messages at once: what goes side by side, and what must not.
import { expect, onTestFinished, test } from "vitest";
import { MOST_AT_ONCE } from "../../src/delivery/throttle.ts";
import { onBothPlatforms, REFUND } from "../chat/platforms.ts";
import { addressOf, crowdOf, GIVE_CROWD_NEWS } from "../support/crowd.ts";
import { say } from "../support/model-server.ts";
import { deliver } from "../support/replicas.ts";

const SIZE = MOST_AT_ONCE + 8;
const DIGEST_TIME = "2026-06-02T09:00+02:00";

onBothPlatforms(({ start, platform, people, addresses, posting }) => {
  async function startCrowd(config = {}) {
    const intray = await start({ config: { people: { ...people, ...crowdOf(platform, SIZE) }, ...config } });
    await intray.stored(GIVE_CROWD_NEWS);
    const crowd = Array.from({ length: SIZE }, (_, index) =>
      intray.chat.user(addressOf(platform, index + 1)),
    );
    return { ...intray, counts: () => crowd.map(({ messages }) => messages.length) };
  }

  /** Keeps the calls that `which` picks from being carried out, until they are released. */
  function hold(chat, which) {
    const held = [];
    let release;
    const released = new Promise((resolve) => (release = resolve));
    chat.slowDown((call) => which(call) && held.push(call) && released);
    onTestFinished(release);
    return { held, release };
  }
  const toCrowd = ({ method, chat }) => method === posting && /_p\d/i.test(chat);

  test("digests go side by side, an urgent card passes them, and a stop finishes those under way", async () => {
    const { chat, lead, model, clock, counts, ...intray } = await startCrowd({
      triggers: { page: { skill: "support", webhook: { secret: "secret" }, urgent: true, owner: "lead" } },
    });
    model.script(REFUND);
    const { held, release } = hold(chat, toCrowd);
    await intray.whileBusy(async () => {
      clock.set(DIGEST_TIME);
      await expect.poll(() => held.length).toBeGreaterThanOrEqual(MOST_AT_ONCE);
      // The clock stands still from here on. Otherwise a held post that timed out on a busy machine would be made again.
      await deliver(intray.service(), "page", {});
      await lead.sees("Refund");
      const { url } = intray.service();
      const stopped = intray.stop();
      const isReady = () =>
        fetch(`${url}/readyz`).then(
          ({ ok }) => ok,
          () => false,
        );
      await expect.poll(isReady).toBe(false);
      release();
      await stopped;
    });
    // On a very busy machine a held post may time out by itself, which the stop has nothing to do with.
    expect(await intray.stored("select id from messages where state = 'unsure' and failures = 0")).toEqual(
      [],
    );
    expect(counts().filter(Boolean).length).toBeGreaterThanOrEqual(MOST_AT_ONCE);
    await intray.start();
    expect(counts()).toEqual(Array(SIZE).fill(1));
  });

  test("under a rate limit, with answers lost, everyone gets one digest and few calls are refused", async () => {
    const { chat, counts, ...intray } = await startCrowd();
    chat.limitRates({
      [posting]: [{ calls: 10, ms: 10_000 }],
      "conversations.open": [{ calls: 5, ms: 60_000 }],
    });
    chat.fail(posting, { loseReply: true, times: 5 });
    await intray.advance(DIGEST_TIME);
    expect(counts().filter(Boolean).length).toBeLessThanOrEqual(10);
    await intray.advance("5m");
    expect(counts()).toEqual(Array(SIZE).fill(1));
    expect(chat.limited.filter(({ method }) => method === posting).length).toBeLessThan(2 * MOST_AT_ONCE);
  });

  // Feishu needs no search, since it takes a repeated post for the first one.
  if (platform === "slack")
    test("a limit on searching for lost posts holds back no other post", async () => {
      const { chat, lead, model, counts, ...intray } = await startCrowd({
        triggers: { page: { skill: "support", cron: "1 9 * * *", urgent: true, owner: "lead" } },
      });
      model.script(REFUND);
      chat.limitRates({ "conversations.history": [{ calls: 1, ms: 120_000 }] });
      chat.fail(posting, { loseReply: true, times: 5 });
      await intray.advance(DIGEST_TIME);
      await intray.advance("1m");
      expect(lead.messages.at(-1)?.text).toContain("Refund");
      expect(chat.limited).not.toEqual([]);
      await intray.advance("10m");
      expect(counts()).toEqual(Array(SIZE).fill(1));
      expect(await intray.stored("select id from messages where state != 'sent'")).toEqual([]);
    });

  test("one chat's limit holds back nobody else, and its messages keep their order", async () => {
    const { chat, lead, ops, model, ...intray } = await start();
    chat.limitRates({ [posting]: [{ calls: 1, ms: 5000, perChat: true }] });
    model.script(({ input }) => say(`Answer to ${input.match(/job-\d/)}`));
    for (const job of [1, 2, 3]) await intray.after(lead.say(`run support job-${job}`));
    await intray.after(ops.say("inbox"));
    expect([lead.messages.length, ops.messages.length]).toEqual([1, 1]);
    await intray.advance("2m");
    const answers = lead.messages.flatMap(({ text }) => text.match(/Answer to job-\d/) ?? []);
    expect(answers).toEqual([1, 2, 3].map((job) => `Answer to job-${job}`));
  });

  test("a post that hangs holds back its own chat alone, and its card is edited only after it", async () => {
    const { chat, lead, ops, model, ...intray } = await start();
    model.script(REFUND, say("Finished."));
    const { held, release } = hold(chat, (call) => call.method === posting && call.chat === addresses.lead);
    await intray.whileBusy(async () => {
      await intray.run("support");
      await expect.poll(() => held).toHaveLength(1);
      await intray.decide((await intray.actions())[0], "reject");
      await intray.post("/digest");
      await ops.say("inbox");
      await expect.poll(() => ops.messages).toHaveLength(1);
      expect(held).toHaveLength(1);
      release();
    });
    expect(lead.messages[0].buttons).not.toContain("Approve");
  });
});
