// The clients' work. An errand is one effect that an agent outside Intray wants, by asking or through the gateway.
import { makeAskers } from "./askers.ts";
import { makeGatewayClients } from "./gateway-clients.ts";
import { LARGE } from "./skills.ts";
import { waitFor } from "./waiting.ts";

/** Each repeats its requests until they are answered, so with no limit a slow machine would never catch up. */
const MOST_UNDER_WAY = 5;

export const clientOf = ({ id }) => ({ name: `agent-${id}`, token: `the-token-of-agent-${id}` });

/** One for each of the staff. */
export function clientSettings(staff) {
  const entry = (person) => ({
    owner: person.id,
    token: clientOf(person).token,
    tools: ["mcp:shop:*"],
    // About as long as a restart, so that some outcomes come late.
    outcomeWithin: "2s",
    perMinute: 100_000,
  });
  return Object.fromEntries(staff.map((person) => [clientOf(person).name, entry(person)]));
}

export function makeErrands(chaos, dice) {
  const { stage, fleet, journal } = chaos;
  let isOver = false;

  /** Repeats `attempt` until it gives something, as a client does that waits through restarts. */
  async function persist(attempt) {
    const found = await waitFor(() => isOver || attempt(), Infinity, 50);
    if (isOver) throw new Error("The chaos ended first");
    return found;
  }

  /** The first answer that is not an outage. */
  const send = ({ client }, path, body, onSend) =>
    persist(async () => {
      if (fleet.live().length === 0) return undefined;
      onSend?.();
      const headers = { Authorization: `Bearer ${client.token}` };
      const response = await fleet.request(`/api${path}`, {
        body,
        headers,
        isClients: !path.includes("wait="),
      });
      return response?.status < 500 && response;
    });

  const tools = { persist, send };
  const ways = { ...makeAskers(chaos, dice, tools), ...makeGatewayClients(chaos, dice, tools) };
  const names = Object.keys(ways);
  return {
    hasRoom: () => [...journal.errands.values()].filter(({ isOver }) => !isOver).length < MOST_UNDER_WAY,
    /** `wish` may name its `way`, and say that it `isLabel`. */
    start(wish = {}) {
      const name = `errand-${journal.errands.size + 1}`;
      const amount = 10 + dice.below(400) + (dice.chance(0.3) ? LARGE : 0);
      // In turn, so that even a short run has each.
      const { way = names[journal.errands.size % names.length] } = wish;
      // Nobody is asked about a label, so only the gateway stands between it and a repeat.
      const { isLabel = way.startsWith("gateway") && dice.chance(0.25) } = wish;
      const key = `${isLabel ? "label" : "refund"} ${name}`;
      const errand = { name, amount, way, key, client: clientOf(dice.pick(stage.staff)) };
      journal.errands.set(name, errand);
      ways[way](errand)
        .catch((error) => (errand.fault = error.message))
        .finally(() => (errand.isOver = true));
    },
    /** Ends a session that would otherwise stay open until it has been idle for half an hour. */
    signOff: (errand) => send(errand, "/letters", { text: "[SILENT]", session: errand.session }),
    stop() {
      isOver = true;
    },
  };
}
