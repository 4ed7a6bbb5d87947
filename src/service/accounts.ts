// What follows in each replica when a person gives or takes back an account.
import type { AgentDeps } from "../agent/run-context.ts";
import type { Pass } from "../lib/loop.ts";
import { isAnyLoginAwaited, type LoginCheck, releaseRunsAwaitingLogin } from "../lifecycle/awaiting-login.ts";
import { findAccount, stateOfAccount } from "../tools/mcp/accounts.ts";
import { isPerPerson } from "../tools/mcp/per-person.ts";
import { phrase } from "../words/phrase.ts";

export function followAccounts({ store, toolbox }: AgentDeps): Pass {
  const whyNotNeeded: LoginCheck = async (db, person, server) => {
    const launch = toolbox.entries.find(({ name }) => name === server)?.launch;
    // A slip in .mcp.json must not cost the runs their place, or ask their owners again once it is mended.
    if (!launch && !toolbox.isRemoved(server)) return undefined;
    if (!isPerPerson(launch)) return phrase("loginNoLongerNeeded", server);
    const state = stateOfAccount(await findAccount(db, { person, server, launch }), launch);
    return state === "ready" ? phrase("loginWasGiven", server) : undefined;
  };
  return async () => {
    await toolbox.reviewAccounts();
    if (await isAnyLoginAwaited(store.db))
      await store.write((tx) => releaseRunsAwaitingLogin(tx, whyNotNeeded));
    return undefined;
  };
}
