import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";

const member = (slack, rest) => ({ slack, timezone: "Europe/Berlin", ...rest });

export const PEOPLE = {
  lead: member("U_LEAD", { admin: true }),
  ops: member("U_OPS"),
  dep: member("U_DEP"),
  cat: member("U_CAT"),
};

/** Tests start on Monday at 10:00, which is in the last two hours of ops's week. */
export const HAND_OVER = "2026-06-01T12:00:00+02:00";
export const SRE = {
  people: ["ops", "dep", "cat"],
  every: "1w",
  from: "2026-05-25 12:00",
  timezone: "Europe/Berlin",
};
export const ALERTS = {
  skill: "support",
  owner: "@sre",
  webhook: { secret: "secret" },
  escalateAfter: "20h",
};

export const refund = (order = "A-1") => call("shop__refund", { order, amount: 120 });

/** In Slack, with a model that proposes one refund. */
export async function startRota(config = {}, options = {}) {
  const intray = await startIntray({
    slack: true,
    config: { people: PEOPLE, rotas: { sre: SRE }, triggers: { alerts: ALERTS }, ...config },
    ...options,
  });
  intray.model.script(refund(), say("Finished."));
  let events = 0;
  return {
    ...intray,
    dep: intray.slack.user("U_DEP"),
    cat: intray.slack.user("U_CAT"),
    fire: (trigger = "alerts") =>
      intray.after(
        fetch(`${intray.service().url}/hooks/${trigger}`, {
          method: "POST",
          headers: { "X-Trigger-Secret": "secret", "Content-Type": "application/json" },
          body: JSON.stringify({ id: ++events, alert: "Checkout is down" }),
        }),
      ),
    /** Who has something waiting for them. */
    async asked(people = Object.keys(PEOPLE)) {
      const boxes = await Promise.all(people.map((person) => intray.actions(person)));
      return people.filter((_, index) => boxes[index]?.length > 0);
    },
    onDuty: async () => (await intray.get("/rotas")).items[0].onDuty,
    audited: async (text) =>
      (await intray.stored("select * from audit order by seq")).filter(({ detail }) =>
        detail?.includes(text),
      ),
  };
}
