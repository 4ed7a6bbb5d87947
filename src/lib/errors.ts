export type RefusalCode =
  | "malformed"
  | "unauthorized"
  | "not_found"
  | "forbidden"
  | "closed"
  | "invalid"
  | "too_large"
  | "unavailable";

/** A request that Intray will not carry out. Its message is written for the person who made it. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: RefusalCode,
    message: string,
    /** For invalid arguments: the fault of each one, by name. */
    readonly faults: Record<string, string> = {},
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}
