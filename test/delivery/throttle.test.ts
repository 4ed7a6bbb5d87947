import { expect, test } from "vitest";
import { MOST_AT_ONCE, Throttle } from "../../src/delivery/throttle.ts";
import { allowance } from "../support/traffic.ts";

/** Sends one message to each of `count` chats, in made-up time. An answer takes 200 ms. */
function sendAll(count, rates) {
  const throttle = new Throttle();
  const allowances = rates.map(allowance);
  const waiting = Array.from({ length: count }, (_, chat) => `${chat}`);
  const underWay = [];
  let [now, refused] = [0, 0];
  for (; waiting.length + underWay.length > 0; now += 5) {
    while (underWay[0]?.endsAt <= now) {
      const { chat, retryAfterMs } = underWay.shift();
      throttle.end();
      if (!retryAfterMs) throttle.noteAccepted(chat, now);
      else {
        throttle.noteRefused(chat, now, retryAfterMs, retryAfterMs);
        waiting.push(chat);
        refused++;
      }
    }
    if (waiting.length === 0 || throttle.opensAt(false) > now || throttle.chatOpensAt(waiting[0]) > now)
      continue;
    throttle.start(now);
    const waitMs = Math.max(0, ...allowances.map(({ waitMs }) => waitMs(now)));
    if (!waitMs) for (const { take } of allowances) take(now);
    underWay.push({
      chat: waiting.shift(),
      endsAt: now + 200,
      retryAfterMs: Math.ceil(waitMs / 1000) * 1000,
    });
  }
  return { seconds: now / 1000, refused };
}

const perMinute = (calls, burst) => ({ calls, ms: 60_000, burst });

test.each([
  ["no limit", [], 160],
  ["300 in any minute", [perMinute(300)], 5],
  ["300 a minute, in bursts of 300", [perMinute(300, 300)], 5],
  ["300 a minute, in bursts of 10", [perMinute(300, 10)], 5],
  ["50 in any minute", [perMinute(50)], 50 / 60],
  ["50 a minute, in bursts of 5", [perMinute(50, 5)], 50 / 60],
  ["50 a second and 1,000 a minute", [{ calls: 50, ms: 1000 }, perMinute(1000)], 1000 / 60],
])("with %s, calls go at nearly the limit and few are refused", (_, rates, perSecond) => {
  const { seconds, refused } = sendAll(5000, rates);
  expect(5000 / seconds).toBeGreaterThan(0.9 * perSecond);
  expect(refused).toBeLessThan(5000 * 0.06);
});

test("chats that meet their own limits hold back no other", () => {
  const throttle = new Throttle();
  for (const chat of ["a", "b"]) throttle.noteAccepted(chat, 0);
  for (const chat of ["a", "b", "c"]) throttle.noteRefused(chat, 200, 30_000, 30_000);
  expect(["a", "c", "d"].map((chat) => throttle.chatOpensAt(chat))).toEqual([30_200, 30_200, -Infinity]);
  expect(throttle.opensAt(false)).toBe(-Infinity);
});

test("when the whole app is refused, even an urgent call waits, and then one call tries the way", () => {
  const throttle = new Throttle();
  for (const chat of ["a", "b"]) throttle.noteRefused(chat, 0, 30_000, 30_000);
  expect([throttle.opensAt(true), throttle.opensAt(false)]).toEqual([30_000, 30_000]);
  throttle.start(30_000);
  expect(throttle.opensAt(false)).toBe(Infinity);
  throttle.noteAccepted("a", 30_200);
  expect(throttle.opensAt(false)).toBeLessThanOrEqual(30_200);
});

test("ordinary calls leave room for urgent ones", () => {
  const throttle = new Throttle();
  for (let call = 0; call < MOST_AT_ONCE; call++) throttle.start(0);
  expect([throttle.opensAt(false), throttle.opensAt(true)]).toEqual([Infinity, -Infinity]);
});
