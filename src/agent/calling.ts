// Hands a claimed call to whoever makes it: a server, or a tool of Intray's own.

import { argsOf } from "../inbox/ledger.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Db } from "../store/store.ts";
import type { CallRow, RunRow } from "../store/tables/index.ts";
import type { Circumstances } from "../tools/builtins/builtin.ts";
import { findBuiltin } from "../tools/builtins/index.ts";
import type { CallOutcome } from "../tools/tool.ts";
import type { Job } from "./job.ts";

/** With `ref` and `args`, the call's preview. */
export async function send(
  job: Job,
  call: CallRow,
  ref = call.tool,
  args: JsonObject = argsOf(call),
): Promise<CallOutcome> {
  const { toolbox, store, clock, home, secrets } = job.deps;
  const builtin = findBuiltin(ref);
  if (!builtin) return toolbox.call(ref, args);
  const circumstances = circumstancesOf(job, store.db, job.run);
  return toolbox.callBuiltin(builtin, args, {
    ...circumstances,
    store,
    clock,
    home,
    secrets,
    call,
    tools: () => job.tools(),
  });
}

export function circumstancesOf({ skill, deps }: Job, db: Db, run: RunRow): Circumstances {
  return {
    db,
    run,
    reach: skill.reach,
    config: deps.config(),
    skillFolder: deps.catalogue.folderOf(skill.id),
  };
}
