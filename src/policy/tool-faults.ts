// Tells a tool that does not work from one that works and says no, as to an order that does not exist.

import type { CallRow } from "../store/tables/index.ts";
import { BUILTIN_REF } from "../tools/builtin-refs.ts";
import { parseRef } from "../tools/tool.ts";

type Judged = Pick<CallRow, "tool" | "state" | "result" | "effect">;

// MCP has no code for either of these, so a server can only say them in words. A bare number may be an order's.
const REFUSES_CREDENTIALS =
  /(^|\b(HTTP|status|code|error)\W{0,3})401\b|\bunauthori[sz]ed\b|\bunauthenticated\b|\b(not_authed|invalid_auth|invalid_grant)\b|\bauthentication (failed|required)\b|\b(bad|invalid|expired|revoked|incorrect)[ _](api[ _]key|(access[ _]|auth[ _])?token|credentials)\b|\b(token|api[ _]key|credentials)[ _]((has|have|is|was) )?(been )?(expired|revoked|invalid)\b/i;
const IS_DOWN =
  /(^|\b(HTTP|status|code)\W{0,3})(403|429|50[0234])\b|\b(ECONNREFUSED|ENOTFOUND|ETIMEDOUT)\b|\bcannot be reached\b|^No answer came within/i;

/** A built-in tool has no credentials of its own, and what it fetches is not Intray's to mend. */
function failedWith(pattern: RegExp, { tool, state, result }: Judged): boolean {
  return state === "failed" && parseRef(tool).server !== "" && pattern.test((result ?? "").slice(0, 400));
}

export function refusedCredentials(call: Judged): boolean {
  return failedWith(REFUSES_CREDENTIALS, call);
}

/** Its result says whom to invite or which scope to add, which must reach the person however the model puts it. */
function couldNotReadChat({ tool, state }: Judged): boolean {
  return tool === BUILTIN_REF.readChat && state === "failed";
}

/** The call that kept a run from doing anything at all, if one did. Such a run has failed, however well it explains that. */
export function callThatBlocked<Call extends Judged>(calls: Call[]): Call | undefined {
  if (calls.some(({ state }) => state === "done" || state === "happened")) return undefined;
  return calls.findLast(
    (call) =>
      refusedCredentials(call) || couldNotReadChat(call) || (!call.effect && failedWith(IS_DOWN, call)),
  );
}
