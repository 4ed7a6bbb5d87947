import { DAY } from "../../src/lib/clock.ts";

/** Numbers from 0 to 1, the same for the same seed. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Gated calls at random moments of each day, between two hours after `start`'s. A fifth are high risk. */
export function workload({ seed, start, days, perDay, hours: [from, until] = [0, 24] }) {
  const random = seeded(seed);
  return Array.from({ length: days * perDay }, () => ({
    at: start + Math.floor((Math.floor(random() * days) + (from + random() * (until - from)) / 24) * DAY),
    risk: random() < 0.2 ? "high" : "medium",
  })).sort((a, b) => a.at - b.at);
}
