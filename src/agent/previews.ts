import { makePreview } from "../gate/previews.ts";
import type { CallRow } from "../store/tables/index.ts";
import type { RunContext } from "./run-context.ts";
import { send } from "./send.ts";
import { TransientFault } from "./stops.ts";

/** Makes the call's preview, if its skill gives it one. */
export async function readPreview(ctx: RunContext, call: CallRow): Promise<string | null> {
  const preview = await makePreview(ctx.atGate(ctx.run), call, {
    tool(ref) {
      ctx.requireAccess();
      return ctx.tool(ref);
    },
    write: (work) => ctx.proceed(work),
    send: (ref, args) => send(ctx, call, ref, args),
  });
  if ("unanswered" in preview) throw new TransientFault(preview.unanswered);
  return preview.text;
}
