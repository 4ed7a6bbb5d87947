// More digests than the platform takes at once, on the test's clock.
import { expect, test } from "vitest";
import { MOST_AT_ONCE } from "../../src/delivery/throttle.ts";
import { onBothPlatforms, REFUND } from "../chat/platforms.ts";
import { addressOf, crowdOf, GIVE_CROWD_NEWS } from "../support/crowd.ts";
import { deliver } from "../support/replicas.ts";

const SIZE = 150;
const LIMIT = { calls: 30, ms: 10_000 };

onBothPlatforms(({ start, platform, people, posting }) => {
  test("digests go at the platform's pace with few refusals, and a new Action does not wait for them", async () => {
    // People are planned for in the order of their keys, so this person's digest is the last.
    const approver = 99;
    const refunds = { skill: "support", webhook: { secret: "secret" }, owner: `p${approver}` };
    const { chat, model, ...intray } = await start({
      config: { people: { ...people, ...crowdOf(platform, SIZE) }, triggers: { refunds } },
    });
    const messagesTo = (number) => chat.user(addressOf(platform, number)).messages;
    const counts = () => Array.from({ length: SIZE }, (_, index) => messagesTo(index + 1).length);
    await intray.stored(GIVE_CROWD_NEWS);
    model.script(REFUND);
    chat.limitRates({ [posting]: [LIMIT] });

    await intray.advance("2026-06-02T09:00:01+02:00");
    await intray.after(deliver(intray.service(), "refunds", {}));
    expect(messagesTo(approver)).toEqual([]);
    // The platform takes posts again after ten seconds.
    await intray.advance("11s");
    expect(messagesTo(approver).map(({ text }) => text)).toEqual([expect.stringContaining("Refund")]);
    expect(counts().filter(Boolean).length).toBeLessThan(SIZE / 2);

    await intray.advance("2026-06-02T09:01+02:00");
    expect(counts()).toEqual(Array(SIZE).fill(1));
    // Those that were under way when the limit was first met, and a few as the pace is learned.
    expect(chat.limited.filter(({ method }) => method === posting).length).toBeLessThan(MOST_AT_ONCE + 20);
  });
});
