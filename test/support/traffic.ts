// What a stand-in does about traffic: the platform's rate limits, which are off until asked for, and slow answers.

/** So many calls in any `ms`. With `burst`, the allowance instead refills steadily, up to that many. */
export interface Rate {
  calls: number;
  ms: number;
  burst?: number;
  perChat?: boolean;
}

const perMinute = (calls) => ({ calls, ms: 60_000 });

/** Slack says only "several hundred" posts a minute. */
export const SLACK_LIMITS = {
  "chat.postMessage": [{ calls: 1, ms: 1000, burst: 3, perChat: true }, perMinute(300)],
  "chat.update": [perMinute(50)],
  "conversations.open": [perMinute(50)],
  "conversations.history": [perMinute(50)],
  "views.publish": [perMinute(100)],
};

const FEISHU_RATES = [{ calls: 5, ms: 1000, perChat: true }, { calls: 50, ms: 1000 }, perMinute(1000)];
export const FEISHU_LIMITS = { create: FEISHU_RATES, reply: FEISHU_RATES, patch: FEISHU_RATES };

/** `waitMs` is how long until a call would be allowed, and `take` counts one. */
export function allowance({ calls, ms, burst }: Rate) {
  const times = [];
  let fullAt = -Infinity;
  return {
    waitMs: (now) =>
      Math.max(0, (burst ? fullAt - ((burst - 1) * ms) / calls : (times.at(-calls) ?? -Infinity) + ms) - now),
    take(now) {
      times.push(now);
      fullAt = Math.max(fullAt, now) + ms / calls;
    },
  };
}

export function createTraffic(now: () => number, usualLimits: Record<string, Rate[]>) {
  let limits = {};
  let wait = (_call) => undefined;
  const allowances = new Map();
  const limited = [];
  return {
    settings: {
      /** Switches the rate limits on: the platform's own, or these, by method. */
      limitRates(rates = usualLimits) {
        limits = rates;
      },
      /** The calls that a rate limit refused, as `{ method, chat }`. */
      limited,
      /** Each call, as `{ method, chat }`, is carried out only once what `waitFor` returns has settled. */
      slowDown(waitFor) {
        wait = waitFor;
      },
    },
    wait: (method, chat) => wait({ method, chat }),
    /** Counts a call, or returns the limit that refuses it. */
    refusalOf(method, chat) {
      const applying = (limits[method] ?? []).map((rate, index) => {
        const key = `${method} ${index} ${rate.perChat ? chat : ""}`;
        if (!allowances.has(key)) allowances.set(key, allowance(rate));
        return { ...rate, ...allowances.get(key) };
      });
      const [longest] = applying.toSorted((a, b) => b.waitMs(now()) - a.waitMs(now()));
      if (!longest?.waitMs(now())) return void applying.map(({ take }) => take(now()));
      limited.push({ method, chat });
      return { perChat: longest.perChat, retryAfter: Math.ceil(longest.waitMs(now()) / 1000) };
    },
  };
}
