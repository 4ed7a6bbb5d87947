// Which calls wait while an admin has paused Intray.

import { isReplayable } from "../policy/turn-order.ts";
import { adminPause, Paused } from "../runs/pauses.ts";
import type { Tx } from "../store/store.ts";
import type { CallRow } from "../store/tables/index.ts";
import { findBuiltin } from "../tools/builtins/index.ts";

type Judged = Pick<CallRow, "tool" | "risk" | "effect">;

/** It needs nobody's approval and writes nothing, not even a note or a file in a worktree. */
export function isPlainRead(call: Judged): boolean {
  return isReplayable(call) && !findBuiltin(call.tool)?.writes;
}

/** Call it in the transaction that claims the call, so that no claim on any replica commits after a pause has. */
export async function throwIfPaused(tx: Tx, call: Judged): Promise<void> {
  if (!isPlainRead(call) && (await adminPause(tx.db))) throw new Paused();
}
