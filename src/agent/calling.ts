// Hands a claimed call to whoever makes it: a server, or a tool of Intray's own.
import { argsOf } from "../inbox/ledger.ts";
import { getRun } from "../inbox/runs.ts";
import type { JsonObject } from "../lib/json.ts";
import type { CallRow } from "../store/tables.ts";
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
  const { toolbox, store, clock, config, home, catalogue } = job.deps;
  const builtin = findBuiltin(ref);
  if (!builtin) return toolbox.call(ref, args);
  return toolbox.callBuiltin(builtin, args, {
    store,
    clock,
    home,
    call,
    db: store.db,
    run: await getRun(store.db, call.runId),
    reach: job.skill.reach,
    config: config(),
    skillFolder: catalogue.folderOf(job.skill.id),
  });
}
