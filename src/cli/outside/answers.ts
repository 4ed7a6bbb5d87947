// What Intray answers a client. The shapes are checked by hand: loading zod takes 60 ms, of the 100 that a hook may add.
import { isObject, type JsonObject } from "../../lib/json.ts";
import type { Answer } from "./request.ts";

const STATUSES = ["pending", "approved", "rejected", "expired", "withdrawn"] as const;

export interface Ask {
  id: string;
  status: (typeof STATUSES)[number];
  /** As approved, so with any edit. */
  args: JsonObject;
  /** What the person or the rule said. */
  message: string | undefined;
  edited: boolean;
  claimed: boolean;
}

/**
 * - `unreachable`: Intray never answered this caller.
 * - `lost`: it had answered, and was away when the time ran out.
 * - `refused`: it answered with an error that trying again will not cure, or something else answered in its place.
 */
export class CallFailure extends Error {
  readonly kind: "unreachable" | "lost" | "refused";
  /** The HTTP status of a refusal. */
  readonly status: number | undefined;

  constructor(kind: CallFailure["kind"], message: string, status?: number) {
    super(message);
    this.kind = kind;
    this.status = status;
  }
}

const notIntray = (): CallFailure =>
  new CallFailure("refused", "What answered at INTRAY_URL is not Intray. Check the address.");

/** Its `id` is null if the run was silent. */
export function checkLetterTaken(body: unknown): void {
  if (!isObject(body) || !("id" in body)) throw notIntray();
}

export function readAsk(body: unknown): Ask {
  const { id, status: said, args, message, edited, claimed } = isObject(body) ? body : ({} as JsonObject);
  const status = STATUSES.find((known) => known === said);
  if (typeof id !== "string" || !status || !isObject(args)) throw notIntray();
  return {
    id,
    status,
    args,
    message: typeof message === "string" && message ? message : undefined,
    edited: edited === true,
    claimed: claimed === true,
  };
}

export function readError({ status, body }: Answer): string {
  if (status === 401) return "Intray knows no client with the token in INTRAY_CLIENT_TOKEN.";
  const message = isObject(body) && isObject(body.error) ? body.error.message : undefined;
  return typeof message === "string" ? message : `What answered at INTRAY_URL said HTTP ${status}.`;
}
