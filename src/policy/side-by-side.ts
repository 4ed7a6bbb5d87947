// Which calls of a turn are made at the same time. Only reads are, and only those that stand next to each other.

import type { CallRow } from "../store/tables/index.ts";
import { BUILTIN_REF } from "../tools/builtin-refs.ts";
import { parseRef, type Tool } from "../tools/tool.ts";
import { isReplayable } from "./turn-order.ts";

/** For one run. */
export const MOST_READS_AT_ONCE = 8;

/**
 * These wait for the network. The other built-in tools gain nothing, and some go by what the calls before them did: they
 * read a result, find an API's tools, start a delegate or work in a worktree.
 */
const REMOTE_BUILTINS: string[] = [BUILTIN_REF.fetch, BUILTIN_REF.readChat];

type Call = Pick<CallRow, "position" | "tool" | "risk" | "effect" | "state">;

export interface Circumstances {
  /** Undefined if the tool cannot be reached now. */
  toolOf(ref: string): Pick<Tool, "annotations"> | undefined;
  /** The tools that the run's thread has called so far. */
  called: string[];
}

/** The calls of `turn` that are made together with `first`, which is the next to be made. It is the first of them. */
export function madeTogether<C extends Call>(first: C, turn: C[], { toolOf, called }: Circumstances): C[] {
  // A rule's `effect: none` is not enough. It is also given to calls that later reads count on, such as opening a page.
  const isReadOnly = (ref: string): boolean => toolOf(ref)?.annotations.readOnlyHint === true;
  const isRead = (call: C): boolean =>
    isReplayable(call) &&
    isReadOnly(call.tool) &&
    (!call.tool.startsWith("builtin:") || REMOTE_BUILTINS.includes(call.tool));
  // A server that has been told to do something may still be at it, as a browser is when one read waits for its page
  // and the next looks at it.
  const busy = new Set(called.filter((ref) => ref.startsWith("mcp:") && !isReadOnly(ref)).map(serverOf));
  const mayCountOn = (call: C, earlier: C): boolean =>
    call.tool !== earlier.tool &&
    serverOf(call.tool) === serverOf(earlier.tool) &&
    busy.has(serverOf(call.tool));

  const together = [first];
  if (!isRead(first)) return together;
  for (const call of turn.filter(({ position }) => position > first.position)) {
    if (together.length === MOST_READS_AT_ONCE || !isRead(call)) break;
    // It was answered before a crash that cut off the reads around it.
    if (call.state === "done" || call.state === "failed") continue;
    if (call.state !== "proposed" || together.some((earlier) => mayCountOn(call, earlier))) break;
    together.push(call);
  }
  return together;
}

function serverOf(ref: string): string {
  return parseRef(ref).server;
}
