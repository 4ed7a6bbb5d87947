// A nightly batch of 30 refunds, of which the 28th is large and needs a manager.
import { startTeam } from "../supervision/team.ts";
import { calls, say } from "../support/model-server.ts";

const member = (slack, rest) => ({ slack, timezone: "Europe/Berlin", ...rest });

export const PEOPLE = {
  lead: member("U_LEAD", { admin: true }),
  ops: member("U_OPS"),
  boss: member("U_BOSS"),
};

export const LARGE_NEEDS_BOSS = {
  tool: "mcp:shop:refund",
  args: { amount: { gt: 500 } },
  risk: "high",
  approvers: ["boss"],
};
const SMALL_RUNS = { tool: "mcp:shop:refund", args: { amount: { lt: 500 } }, risk: "low" };

export const refunds = (amounts) =>
  amounts.map((amount, at) => ["shop__refund", { order: `A-${at + 1}`, amount }]);
export const BATCH = refunds(Array.from({ length: 30 }, (_, at) => (at === 27 ? 900 : 10)));

/** It is Monday, 10:00. The schedule's first slot is at 02:00 on Tuesday. */
export async function startNightBatch({ config, ...options } = {}) {
  const intray = await startTeam({
    config: {
      people: PEOPLE,
      rules: [LARGE_NEEDS_BOSS, SMALL_RUNS],
      triggers: { nightly: { skill: "support", owner: "ops", cron: "0 2 * * *", expireAfter: "48h" } },
      ...config,
    },
    ...options,
  });
  intray.model.script(calls(...BATCH), say("The refunds are posted."));
  return {
    ...intray,
    ops: intray.slack.user("U_OPS"),
    orders: () => intray.shop.got("refund").map(({ order }) => order),
    heldUp: async (person = "ops") => (await intray.get(`/held-up?person=${person}`)).items,
  };
}
