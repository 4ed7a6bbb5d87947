// What follows in each replica when a person gives or takes back an account.
import type { AgentDeps } from "../agent/run-context.ts";
import { whyBarred } from "../catalogue/users.ts";
import type { Pass } from "../lib/loop.ts";
import { isAnyLoginAwaited, type LoginCheck, releaseRunsAwaitingLogin } from "../lifecycle/awaiting-login.ts";
import { findAccount, stateOfAccount } from "../tools/mcp/accounts.ts";
import { isPerPerson } from "../tools/mcp/per-person.ts";
import { phrase } from "../words/phrase.ts";

export function followAccounts({ store, toolbox, config }: AgentDeps): Pass {
  const whyNotNeeded: LoginCheck = async (db, run, server) => {
    const entry = toolbox.entries.find(({ name }) => name === server);
    const launch = entry?.launch;
    // A slip in .mcp.json must not cost the runs their place, or ask their owners again once it is mended.
    if (!launch && !toolbox.isRemoved(server)) return undefined;
    if (!isPerPerson(launch) || !entry?.enabled) return phrase("loginNoLongerNeeded", server);
    const barred = whyBarred(
      config(),
      toolbox.entries,
      { id: run.skill, users: undefined, tools: [`mcp:${server}:*`] },
      run,
    );
    if (barred) return barred;
    const state = stateOfAccount(await findAccount(db, { person: run.owner, server, launch }), launch);
    return state === "ready" ? phrase("loginWasGiven", server) : undefined;
  };
  return async () => {
    await toolbox.reviewAccounts();
    if (await isAnyLoginAwaited(store.db))
      await store.write((tx) => releaseRunsAwaitingLogin(tx, whyNotNeeded));
    return undefined;
  };
}
