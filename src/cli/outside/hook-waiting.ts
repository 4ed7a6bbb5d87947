// Withdraws the asks of calls that will not be made. A hook that is killed cannot withdraw its own, and Codex kills
// one whose call still waits when the model stops. So a waiting hook leaves a note, for the session's end to find.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SECOND } from "../../lib/clock.ts";
import type { Ask } from "./answers.ts";
import type { Caller, Limits } from "./caller.ts";
import { keyOf, type ToolCall } from "./hook-events.ts";

const WITHDRAW_WITHIN_MS = SECOND;

/** It holds an empty file for each call that waits, named by the call's key. */
function notesOf(session: string): string {
  return join(tmpdir(), keyOf("intray-waiting", process.env.INTRAY_CLIENT_TOKEN, session));
}

/** Returns what takes the note away again. */
export function noteWaiting({ session, key }: ToolCall): () => void {
  const folder = notesOf(session);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, key), "");
    return () => rmSync(join(folder, key), { force: true });
  } catch {
    // No approval rests on the note. Without it, a killed hook's card stays until it expires.
    return () => {};
  }
}

export async function withdrawLeftWaiting(caller: Caller, session: string, limits: Limits): Promise<void> {
  const folder = notesOf(session);
  let keys: string[];
  try {
    keys = readdirSync(folder);
  } catch {
    return;
  }
  rmSync(folder, { recursive: true, force: true });
  await Promise.all(keys.map((key) => withdraw(caller, key, undefined, limits)));
}

/** Closes the card of a call that will not be made, if Intray is there. An ask whose answer was lost is found by its key. */
export async function withdraw(
  caller: Caller,
  key: string,
  known?: Ask,
  limits: Limits = { deadline: Date.now() + WITHDRAW_WITHIN_MS },
): Promise<void> {
  try {
    const ask = known ?? (await caller.find(key, limits));
    if (ask) await caller.withdraw(ask, limits);
  } catch {
    // The call is blocked either way, and the model is told the first cause.
  }
}
