// Starts runs by every way in, and keeps what it was told about each.
import { MINUTE } from "../../src/lib/clock.ts";
import { LARGE } from "./skills.ts";
import { isAcknowledged, repeat } from "./waiting.ts";

const EVERY_MS = 200;
/** With more than this waiting for people, no work is added. */
const BACKLOG = 12;

export function startLoad({ stage, fleet, journal, tally }, dice, backlog, errands) {
  const undelivered = [];

  const ways = {
    async api(order, input) {
      const body = { skill: order.skill, person: order.owner.id, input };
      const response = await fleet.request("/api/runs", { body });
      if (response?.status === 202) Object.assign(order, { isAccepted: true, runId: response.body.id });
    },
    // A sender tries until it is answered, and sometimes once more.
    async webhook(order, input) {
      const headers = { "Idempotency-Key": order.name };
      const response = await fleet.request(`/hooks/${order.skill}-${order.owner.id}`, {
        body: input,
        headers,
      });
      if (response?.status === 202) order.isAccepted = true;
      order.runId ??= response?.body.runs?.[0];
      if (response?.status !== 202 || dice.chance(0.2)) undelivered.push(() => ways.webhook(order, input));
    },
    // The platform's acknowledgement promises nothing; the message that says it has started does.
    chat: ({ owner, skill, name, amount }) =>
      isAcknowledged(owner.command(`${skill} ${name} amount ${amount}`)),
  };

  function place(owner, skill, way) {
    const name = `order-${journal.orders.size + 1}`;
    const amount = 10 + dice.below(400) + (dice.chance(0.3) ? LARGE : 0);
    const order = { name, amount, owner, skill, way, placedAt: Date.now() };
    journal.orders.set(name, order);
    journal.track(ways[way](order, { name, amount }));
  }

  // A digest needs news, and so would a second one.
  function nextReader() {
    const near = stage.readers.filter(({ digestAt }) => Math.abs(digestAt - Date.now()) < MINUTE);
    return dice.pick(near);
  }

  return repeat(() => {
    if (fleet.live().length === 0) return;
    for (const deliver of undelivered.splice(0)) {
      tally("faults", "webhooks sent again");
      journal.track(deliver());
    }
    const reader = dice.chance(0.25) && nextReader();
    if (reader) place(reader, "report", "api");
    if (backlog() > BACKLOG) return;
    if (dice.chance(0.4) && errands.hasRoom()) return errands.start();
    const way = dice.pick(Object.keys(ways));
    place(dice.pick(stage.staff), dice.pick([way === "chat" ? "typed" : "stepwise", "modelled"]), way);
  }, EVERY_MS);
}
