// Drives the calls of one turn through the gate, and makes those that it hands out.

import type { Shown } from "../gate/ask.ts";
import { ask } from "../gate/ask.ts";
import { claim } from "../gate/claim.ts";
import type { CallRequest } from "../gate/judge.ts";
import { isPlainRead } from "../gate/paused.ts";
import { recover, settle } from "../gate/settle.ts";
import { madeTogether } from "../policy/side-by-side.ts";
import type { GateMove } from "../policy/turn-order.ts";
import { isReplayable, nextGateMove } from "../policy/turn-order.ts";
import { callsOf, findTurn, handBack, toolsCalledIn } from "../runs/ledger.ts";
import { LeaseLost } from "../runs/queue.ts";
import { outlastOutage } from "../store/outlast-outage.ts";
import type { Tx } from "../store/store.ts";
import type { CallRow, RunRow } from "../store/tables/index.ts";
import { DELEGATE } from "../tools/builtins/delegate.ts";
import { startDelegate } from "./delegate.ts";
import { readPreview } from "./previews.ts";
import type { RunContext } from "./run-context.ts";
import { send } from "./send.ts";
import { TransientFault } from "./stops.ts";

const NOTHING_SHOWN: Shown = { reason: "", preview: null };

/** Does all that the turn needs short of making a call, and says what is left: a call to make, a wait, or nothing. */
export async function passGate(ctx: RunContext, step: number): Promise<"make" | "wait" | "finished"> {
  for (;;) {
    const move = await nextMoveAt(ctx, step);
    if (move.kind === "make" || move.kind === "wait" || move.kind === "finished") return move.kind;
    ctx.signal.throwIfAborted();
    if (move.kind === "recover") await ctx.record((tx, run) => recover(tx, ctx.atGate(run), move.call));
    else if (move.kind === "ask") await askAbout(ctx, move.calls);
    else await ctx.proceed((tx) => handBack(tx, move.calls, move.because));
  }
}

/** Claims, sends and settles the turn's next call, if the ledger has one that is ready, and the reads that go with it. */
export async function makeNextCall(ctx: RunContext, step: number): Promise<void> {
  const claimed = ctx.claimedRead ? ctx.claimedReads.splice(0) : await claimNextCalls(ctx, step);
  if (claimed.length === 0) return;

  await ctx.confirmLease();
  // Whatever stops one call, the others are seen to their end, so that none is under way once the lease is given up.
  const ends = await Promise.allSettled(claimed.map((call) => sendAndSettle(ctx, call)));
  const errors = ends.flatMap((end): unknown[] => (end.status === "rejected" ? [end.reason] : []));
  if (errors.length > 0) throw errors.find((error) => error instanceof LeaseLost) ?? errors[0];
}

async function sendAndSettle(ctx: RunContext, call: CallRow): Promise<void> {
  const outcome = await send(ctx, call);
  // A read that was cut off by a shutdown stays started, and so is made again after the restart.
  if (outcome.kind === "cut-off" && isReplayable(call)) ctx.signal.throwIfAborted();
  const result = await outlastOutage(ctx.deps.clock, () =>
    ctx.record((tx, run) => settle(tx, ctx.atGate(run), call, outcome)),
  );
  if (result !== "taken-back" || !("isUnsent" in outcome)) return;
  // The gate's next pass finds that the owner has to sign in, or has another account.
  if (!outcome.isAccountGone) throw new TransientFault(outcome.text);
}

export async function nextMoveAt(ctx: RunContext, step: number): Promise<GateMove<CallRow>> {
  return nextGateMove(await callsOf(ctx.deps.store.db, ctx.lease.runId, step), !!ctx.skill.steps);
}

/** Their Actions are raised in one transaction, so that they reach a person on one card. */
async function askAbout(ctx: RunContext, calls: CallRow[]): Promise<void> {
  const asked: [CallRow, Shown][] = [];
  for (const call of calls) asked.push([call, await shownWith(ctx, call)]);
  await ctx.proceed(async (tx, run) => {
    for (const [call, shown] of asked) await ask(tx, ctx.atGate(run), call, ctx.tool(call.tool), shown);
  });
}

/**
 * Most turns begin with a plain read. Claiming it in the transaction that records the turn saves a wait for the disk,
 * and is safe because a read that a crash leaves claimed is simply made again.
 */
export async function claimFirstReads(
  ctx: RunContext,
  tx: Tx,
  run: RunRow,
  turn: CallRow[],
  [request]: CallRequest[],
): Promise<CallRow[]> {
  const [call] = turn;
  if (!call || !request || "fault" in request || ctx.signal.aborted) return [];
  if (!isPlainRead(call) || call.tool === DELEGATE.ref) return [];
  const claimed = await claim(tx, ctx.atGate(run), call, request.tool, NOTHING_SHOWN);
  return claimed ? withReadsBeside(ctx, tx, run, claimed, turn) : [];
}

/** Empty if there is nothing to send: no call is ready, the gate did not hand it out, or it started a delegate. */
async function claimNextCalls(ctx: RunContext, step: number): Promise<CallRow[]> {
  const turn = await callsOf(ctx.deps.store.db, ctx.lease.runId, step);
  const move = nextGateMove(turn, !!ctx.skill.steps);
  if (move.kind !== "make") return [];
  const { call } = move;
  ctx.signal.throwIfAborted();
  // Throws while the server is down, before the claim: an approval is not spent on a call that cannot start.
  const tool = ctx.tool(call.tool);
  // An approved call may have to be asked about again.
  const shown = call.state === "cleared" ? await shownWith(ctx, call, call.preview !== null) : NOTHING_SHOWN;
  return ctx.proceed(async (tx, run) => {
    const claimed = await claim(tx, ctx.atGate(run), call, tool, shown);
    if (!claimed) return [];
    if (claimed.tool !== DELEGATE.ref) return withReadsBeside(ctx, tx, run, claimed, turn);
    await startDelegate(ctx, tx, run, claimed);
    return [];
  });
}

/** Claims the reads that are made together with `first`, as far as the gate hands them out. None passes one that it keeps. */
async function withReadsBeside(
  ctx: RunContext,
  tx: Tx,
  run: RunRow,
  first: CallRow,
  turn: CallRow[],
): Promise<CallRow[]> {
  const claimed = [first];
  if (!isPlainRead(first) || first.position === turn.length - 1) return claimed;
  const toolOf = (ref: string) => ctx.toolIfReachable(ref);
  const called = await toolsCalledIn(tx.db, run.threadId);
  for (const call of madeTogether(first, turn, { toolOf, called }).slice(1)) {
    const tool = toolOf(call.tool);
    const next = tool && (await claim(tx, ctx.atGate(run), call, tool, NOTHING_SHOWN));
    if (!next) break;
    claimed.push(next);
  }
  return claimed;
}

async function shownWith(ctx: RunContext, call: CallRow, withPreview = true): Promise<Shown> {
  const turn = await findTurn(ctx.deps.store.db, call.runId, call.step);
  return {
    reason: turn?.source === "model" ? turn.text : "",
    preview: withPreview ? await readPreview(ctx, call) : null,
  };
}
