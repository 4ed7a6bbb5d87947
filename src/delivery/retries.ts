// What to do about a message that did not get through. Pure.
import { DeliveryError, type DeliveryFault } from "../cards/seam/adapter.ts";
import { backoff, HOUR, MINUTE, SECOND } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import type { FileDeliveryRow, MessageRow } from "../store/tables/index.ts";

/** Time for a message whose reply was lost to show up in the platform's history. */
const SETTLE_MS = 3 * SECOND;

/** After this many failures in a row, about half a minute's worth, a fault is no longer a blip. */
const LASTING_FAILURES = 5;

/**
 * After posts have failed for this long, a platform's people count as unreachable. A message that someone
 * asked for is also dropped once it is this late.
 */
export const OUTAGE_MS = HOUR;

export interface Retry {
  /** Absent if the message is given up. */
  retryInMs?: number;
  noteForAdmin: boolean;
}

/**
 * Any other error counts as "unsure", because it may have come after the post succeeded, for example while
 * recording it.
 */
export function asDeliveryError(error: unknown): DeliveryError {
  return error instanceof DeliveryError ? error : new DeliveryError("unsure", messageOf(error));
}

function isTransient(fault: DeliveryFault): boolean {
  return fault === "later" || fault === "unsure";
}

export function planRetry(
  { state, kind, failures }: Pick<MessageRow, "state" | "kind" | "failures">,
  fault: DeliveryFault,
  retryAfterMs?: number,
): Retry {
  // A card that can no longer be edited is only out of date: its buttons still say who decided.
  if (state === "sent" && !isTransient(fault) && fault !== "setup") return { noteForAdmin: false };
  if (fault === "unreachable") return { noteForAdmin: true };
  // No ping is sent while a digest is due, so a digest that keeps being refused must be dropped. The next
  // digest carries its contents.
  if (kind === "digest" && fault === "refused" && failures >= LASTING_FAILURES) return { noteForAdmin: true };

  return {
    retryInMs: delayAfter(failures, fault, retryAfterMs),
    noteForAdmin: state !== "sent" && (!isTransient(fault) || failures >= 2 * LASTING_FAILURES),
  };
}

/**
 * The delay before the next try, or undefined to give up. A file gets only a few tries. The message that
 * reports its failure is retried for as long as the fault is temporary.
 */
export function fileRetryDelay(
  { state, failures }: Pick<FileDeliveryRow, "state" | "failures">,
  fault: DeliveryFault,
  retryAfterMs?: number,
): number | undefined {
  const shouldRetry = isTransient(fault) && (state === "failed" || failures < LASTING_FAILURES);
  return shouldRetry ? delayAfter(failures, fault, retryAfterMs) : undefined;
}

function delayAfter(failures: number, fault: DeliveryFault, retryAfterMs?: number): number {
  return Math.max(retryAfterMs ?? backoff(failures + 1, 5 * MINUTE), fault === "unsure" ? SETTLE_MS : 0);
}

/**
 * When the search for a lost post keeps failing, a duplicate is better than silence. A search that is only told to
 * wait will work in the end.
 */
export function shouldStopSearchingForPost(
  { failures }: Pick<MessageRow, "failures">,
  fault: DeliveryFault,
  retryAfterMs?: number,
): boolean {
  return !isTransient(fault) || (failures >= LASTING_FAILURES && retryAfterMs === undefined);
}

/** A person's later posts wait for one that is being retried, but a post that keeps failing must not silence them. */
export function holdsBackLaterPosts({ failures }: Pick<MessageRow, "failures">): boolean {
  return failures > 0 && failures < LASTING_FAILURES;
}
