// A team whose skills use the `perPerson` server of test/support/crm.ts.

import { fakeClock } from "../support/clock.ts";
import { addCrm, holderOf } from "../support/crm.ts";
import { MONDAY, serve } from "../support/intray.ts";
import { call } from "../support/model-server.ts";
import { makeWorld } from "../support/world.ts";

const inBerlin = (slack) => ({ slack, timezone: "Europe/Berlin" });

export const PEOPLE = {
  lead: { ...inBerlin("U_LEAD"), admin: true },
  amy: inBerlin("U_AMY"),
  bob: inBerlin("U_BOB"),
  cat: inBerlin("U_CAT"),
};

export const SKILLS = {
  brief: { tools: ["mcp:crm:*", "builtin:remember"] },
  deals: {
    tools: ["mcp:crm:list_deals"],
    steps: [{ id: "list", tool: "mcp:crm:list_deals" }],
    body: "{{ steps.list.text }}",
  },
  close: {
    tools: ["mcp:crm:*"],
    interruptOn: { "mcp:crm:close_deal": { preview: { tool: "mcp:crm:list_deals" } } },
    steps: [{ id: "close", tool: "mcp:crm:close_deal", args: { deal: "D-1" } }],
  },
  manage: { tools: ["builtin:delegate"], delegates: ["close", "deals"] },
};

export const closeDeal = call("crm__close_deal", { deal: "D-1" });

/** Each call that reached the server, with the holder of the token that it carried. */
export const carried = (crm) => crm.calls().map(({ tool, token }) => `${tool} ${holderOf(token)}`);

export async function startWithCrm(crm, config = {}, options = {}) {
  const clock = fakeClock(MONDAY);
  const world = await makeWorld({
    slack: true,
    config: { people: PEOPLE, ...config },
    skills: SKILLS,
    now: clock.now,
    ...options,
  });
  await addCrm(world, crm.entry);
  const intray = await serve(world, clock);
  return { ...intray, amy: world.slack.user("U_AMY"), bob: world.slack.user("U_BOB") };
}
