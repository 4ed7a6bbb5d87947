// Where an ask stands, as its client is told.

import { isReady } from "../gate/claim.ts";
import { isPlainRead } from "../gate/paused.ts";
import type { Clock } from "../lib/clock.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Secrets } from "../lib/secrets.ts";
import { didNotHappen } from "../policy/turn-order.ts";
import { argsOf } from "../runs/ledger.ts";
import { adminPause } from "../runs/pauses.ts";
import type { Db, Store } from "../store/store.ts";
import { type AskRow, type CallRow, fromJson } from "../store/tables/index.ts";
import { callOfAsk, getAsk } from "./asks.ts";

export const ASK_STATUSES = ["pending", "approved", "rejected", "expired", "withdrawn"] as const;

export interface AskView {
  id: string;
  status: (typeof ASK_STATUSES)[number];
  /** As they were approved, once they are. */
  args: JsonObject;
  /** What the person wrote with their decision, or why else the call is not to be made. */
  message: string | null;
  edited: boolean;
  claimed: boolean;
}

export async function viewAsk(db: Db, secrets: Secrets, client: string, id: string): Promise<AskView> {
  const ask = await getAsk(db, client, id);
  const call = await callOfAsk(db, ask);
  const isHeld = isReady(call) && !isPlainRead(call) && !!(await adminPause(db));
  const status = isHeld ? "pending" : statusOf(ask, call);
  const message = {
    pending: null,
    approved: call.editNote,
    rejected: call.result,
    expired: call.result,
    withdrawn: call.result,
  };
  return {
    id,
    status,
    // A client that makes the call has to run exactly what was approved. Through the gateway it never holds a key.
    args:
      ask.madeBy === "client"
        ? argsOf(call)
        : fromJson(secrets.maskJson(call.editedArgs ?? call.proposedArgs)),
    message: secrets.mask(message[status] ?? "") || null,
    edited: call.editedArgs !== null,
    claimed: status === "approved" && !isReady(call),
  };
}

/** A claim stands, even if a person has since said that the call did not happen, or its run has ended. */
export function wasClaimed(call: CallRow): boolean {
  return call.startedAt !== null || didNotHappen(call);
}

function statusOf({ dueAt }: AskRow, call: CallRow): AskView["status"] {
  switch (call.state) {
    case "asking":
      return "pending";
    case "proposed":
    case "cleared":
      return isReady(call) && dueAt !== null ? "approved" : "pending";
    case "started":
    case "done":
    case "failed":
    case "unknown":
    case "happened":
      return "approved";
    case "unmade":
      if (wasClaimed(call)) return "approved";
      return call.unmadeBecause === "expired" || call.unmadeBecause === "unclaimed" ? "expired" : "withdrawn";
    default:
      return "rejected";
  }
}

/** Reads again after each change to any client's work, until `isOver`, the time is up, or `signal` aborts. Returns the last reading. */
export async function readUntil<Reading>(
  { store, clock }: { store: Store; clock: Clock },
  read: () => Promise<Reading>,
  isOver: (reading: Reading) => boolean,
  { ms, signal }: { ms: number; signal: AbortSignal },
): Promise<Reading> {
  let isTimeUp = ms <= 0 || signal.aborted;
  let wake = (): void => {};
  const giveUp = (): void => {
    isTimeUp = true;
    wake();
  };
  const stops = [store.on("clients", () => wake()), clock.at(clock.now() + ms, giveUp)];
  signal.addEventListener("abort", giveUp);
  try {
    for (;;) {
      // Made before the reading, so that a change during it is not missed.
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const reading = await read();
      if (isTimeUp || isOver(reading)) return reading;
      await woken;
    }
  } finally {
    for (const stop of stops) stop();
    signal.removeEventListener("abort", giveUp);
  }
}
