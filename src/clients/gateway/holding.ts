// Holds a request until its call has a result, or until the client would soon give up, and answers it.

import { waitingActionsOf } from "../../inbox/actions.ts";
import { SECOND } from "../../lib/clock.ts";
import { imagesOfTurn } from "../../runs/images.ts";
import { getRun } from "../../runs/runs.ts";
import type { Db } from "../../store/store.ts";
import type { AskRow } from "../../store/tables/index.ts";
import { callOfAsk, getAsk } from "../asks.ts";
import { readUntil } from "../standing.ts";
import { finalAnswer, isPending, pendingAnswer, type Standing, whatItWaitsFor } from "./answers.ts";
import type { CallToolResult, Exchange, ToolRequest } from "./exchange.ts";
import { handOver, isGivenUp } from "./handing-over.ts";

const PROGRESS_EVERY_MS = 10 * SECOND;

interface Hold {
  /** By `clock.elapsed`. */
  until: number;
  isRepeat: boolean;
}

export async function holdAndAnswer(
  exchange: Exchange,
  request: ToolRequest,
  ask: AskRow,
  { until, isRepeat }: Hold,
): Promise<CallToolResult> {
  const { store, secrets } = exchange.deps;
  const standing = await awaitResult(exchange, request, ask, until);
  if (isPending(standing)) return pendingAnswer(standing, secrets);
  const [run, images] = [await getRun(store.db, ask.runId), await imagesOfTurn(store.db, ask)];
  const answer = finalAnswer({ ...standing, run, images, isRepeat }, secrets);
  if (standing.ask.isOwed && !(await isInDoubt(store.db, standing)))
    await handOver(exchange, ask, request.key);
  return answer;
}

async function awaitResult(
  exchange: Exchange,
  request: ToolRequest,
  { client, id }: AskRow,
  until: number,
): Promise<Standing> {
  const { deps, signal } = exchange;
  const { db } = deps.store;
  const read = async () => {
    const ask = await getAsk(db, client, id);
    const standing = { ask, call: await callOfAsk(db, ask) };
    // Another replica may have had the cancellation. A request that stayed would be read again at every change.
    return { ...standing, isOver: !isPending(standing) || (await isGivenUp(db, exchange, request)) };
  };
  let standing = await read();
  while (!standing.isOver && deps.clock.elapsed() < until) {
    const reported = whatItWaitsFor(standing);
    const reportAgainAt = Math.min(deps.clock.elapsed() + PROGRESS_EVERY_MS, until);
    await request.reportProgress(deps.secrets.mask(reported));
    standing = await readUntil(deps, read, (now) => now.isOver || whatItWaitsFor(now) !== reported, {
      ms: reportAgainAt - deps.clock.elapsed(),
      signal,
    });
  }
  return standing;
}

/** While a person is asked whether a call happened, "unknown" is not its last result, and the same call has to join it. */
async function isInDoubt(db: Db, { call }: Standing): Promise<boolean> {
  return (
    call.state === "unknown" &&
    (await waitingActionsOf(db, call.runId)).some(({ step }) => step === call.step)
  );
}
