// After the fact: how a call ended, and how a session did.
import { randomUUID } from "node:crypto";
import { canonicalJson } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";
import type { Caller, Limits } from "./caller.ts";
import { approvedArgs, findShellAsk, isRead } from "./hook-asks.ts";
import type { AfterCall, LastMessage, SessionEnd } from "./hook-events.ts";
import { exitCodeIn } from "./hook-exit-code.ts";
import { REPORTED, SessionMarker } from "./hook-marker.ts";
import { Outbox } from "./hook-outbox.ts";
import { AGENT_NAMES, type HookKind } from "./hook-settings.ts";
import { withdrawLeftWaiting } from "./hook-waiting.ts";

export interface Reporting {
  kind: HookKind;
  caller: Caller;
  limits: Limits;
}

const LONGEST_RESULT = 4000;
const LONGEST_LETTER = 100_000;
/** Claude Code's reasons for a session that a person ended at its prompt. */
const ENDED_BY_A_PERSON = ["clear", "resume", "logout", "prompt_input_exit"];

export async function reportOutcome(event: AfterCall, { kind, caller, limits }: Reporting): Promise<void> {
  const own = await caller.find(event.call.key, limits);
  if (own?.claimed && canonicalJson(approvedArgs(own, event.call, kind)) !== canonicalJson(event.call.args))
    throw new Error("The call was not made with the approved arguments, so its outcome stays unknown.");
  const ask = own ?? (await findShellAsk(event.call, caller, limits));
  // A call to the gateway has no ask.
  if (!ask?.claimed) return;
  const { ok, text } = await outcomeOf(event, kind);
  await caller.outcome(ask, { ok, text: clip(text.trim(), LONGEST_RESULT) || undefined }, limits);
}

async function outcomeOf({ call, ok, text, transcript }: AfterCall, kind: HookKind) {
  // What the agent reads stays on its machine.
  if (ok && isRead(call, kind)) return { ok, text: "" };
  if (kind !== "codex" || call.tool !== "Bash") return { ok, text };
  const code = transcript ? await exitCodeIn(transcript, call.id) : undefined;
  if (code === undefined) return { ok, text: `Exit code unknown\n${text}` };
  return code === 0 ? { ok, text } : { ok: false, text: `Exit code ${code}\n${text}` };
}

export async function reportLastMessage(
  event: LastMessage,
  { kind, caller, limits }: Reporting,
): Promise<void> {
  const { session, key, failed } = event;
  const [agent, message] = [AGENT_NAMES[kind], clip(event.text, LONGEST_LETTER)];
  const text = failed
    ? `${agent} stopped with an error. ${message}`
    : message || `${agent} finished with no message.`;
  const [marker, outbox] = [new SessionMarker(session), new Outbox()];
  outbox.add({ session, key, failed, text });
  marker.clear();
  marker.place(REPORTED);
  await outbox.send(caller, limits);
}

/** A session that neither reported nor was deferred has broken down, as when its model cannot be reached. */
export async function reportSessionEnd(
  { session, reason }: SessionEnd,
  { kind, caller, limits }: Reporting,
): Promise<void> {
  const marker = new SessionMarker(session);
  const isAccountedFor = marker.read() !== undefined || ENDED_BY_A_PERSON.includes(reason);
  marker.clear();
  const outbox = new Outbox();
  const text = `${AGENT_NAMES[kind]} ended without a last message, so its work may be unfinished. Its own output for session ${session} says why.`;
  if (!isAccountedFor) outbox.add({ session, key: randomUUID(), failed: true, text });
  await withdrawLeftWaiting(caller, session, limits);
  await outbox.send(caller, limits);
}
