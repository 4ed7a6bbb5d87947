// Before a call: ask Intray, wait for the decision, and claim it.
import { SECOND } from "../../lib/clock.ts";
import type { JsonObject } from "../../lib/json.ts";
import { type Ask, CallFailure } from "./answers.ts";
import type { Caller } from "./caller.ts";
import { allow, DEFER, deny, ONE_DEFERRED_ALREADY } from "./hook-answers.ts";
import { approvedArgs, askFor, findShellAsk } from "./hook-asks.ts";
import type { ToolCall } from "./hook-events.ts";
import { goesToGateway } from "./hook-gateway.ts";
import { REPORTED, SessionMarker } from "./hook-marker.ts";
import type { HookKind } from "./hook-settings.ts";
import { noteWaiting, withdraw } from "./hook-waiting.ts";

export interface Permitting {
  kind: HookKind;
  caller: Caller;
  signal: AbortSignal;
  /** When the call is blocked if Intray has not taken the ask in. */
  reachBy: number;
  /** When the call is blocked if nobody has decided. */
  deadline: number;
  mayDefer: boolean;
}

/** Time enough for someone who is looking at their phone, without holding a cron job up. */
const DEFER_AFTER_MS = 5 * SECOND;

/** The agent's answer. Throws if there is none to give, and the call is then blocked. */
export async function permit(call: ToolCall, permitting: Permitting): Promise<JsonObject> {
  const { kind, caller, signal, reachBy, mayDefer } = permitting;
  const reaching = { signal, deadline: reachBy };
  const marker = new SessionMarker(call.session);
  const marked = marker.read();
  if (marked === REPORTED || marked === call.key) marker.clear();
  // Claude Code resumes only one deferred call. A card for a second would be approved for nothing.
  else if (marked !== undefined && mayDefer) return ONE_DEFERRED_ALREADY;
  if ((await goesToGateway(call, caller, reaching)) || (await findShellAsk(call, caller, reaching)))
    return allow(kind);

  let asked: Ask | undefined;
  const defer = async (): Promise<JsonObject> => {
    if (marker.place(call.key)) return DEFER;
    await withdraw(caller, call.key, asked);
    return ONE_DEFERRED_ALREADY;
  };
  const removeNote = noteWaiting(call);
  try {
    asked = await caller.ask(askFor(call, kind), reaching);
    const deadline = Math.min(permitting.deadline, mayDefer ? Date.now() + DEFER_AFTER_MS : Infinity);
    const { ask, isMine } = await caller.waitAndClaim(asked, { signal, deadline });
    if (isMine) return allow(kind, { ...ask, args: approvedArgs(ask, call, kind) });
    if (ask.status !== "pending") return deny(ask);
    if (mayDefer) return defer();
    await withdraw(caller, call.key, ask);
    return deny(ask);
  } catch (error) {
    const failure = error instanceof CallFailure ? error.kind : undefined;
    if (asked && mayDefer && failure === "lost") return defer();
    // An ask that Intray refused was never made, and one that has its key is about another call.
    if (asked || failure !== "refused") await withdraw(caller, call.key, asked);
    throw error;
  } finally {
    removeNote();
  }
}
