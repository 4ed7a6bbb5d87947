import type { JsonObject } from "../lib/json.ts";
import type { Phrase } from "../words/phrase.ts";

export interface Tool {
  /** `mcp:<server>:<tool>` or `builtin:<name>` */
  ref: string;
  description: string;
  schema: JsonObject;
  annotations: { readOnlyHint?: boolean; destructiveHint?: boolean; openWorldHint?: boolean };
}

export interface Unavailable {
  reason: string;
  /** True where waiting may cure it, as with a server that is restarting. */
  transient: boolean;
}

/** What a server offers now, or why it offers nothing. */
export type Offer = { tools: Tool[]; reservedFor?: string | undefined } | Unavailable;

export interface Image {
  mimeType: string;
  base64: string;
}

/** In one turn. */
export const MOST_IMAGES = 4;

/** Whether every provider that sees images will take it. */
export function canBeShown({ mimeType, base64 }: Image): boolean {
  return /^image\/(png|jpeg|gif|webp)$/.test(mimeType) && base64 !== "" && base64.length <= 5_000_000;
}

export type CallOutcome =
  | { kind: "done" | "failed"; text: string; images?: Image[] }
  /** The server did nothing, so the call can be made later under the same approval. */
  | { kind: "failed"; text: string; images?: never; isUnsent: true }
  /** The request may have been carried out, but no answer came. */
  | { kind: "cut-off"; cause: Phrase };

export function unsent(reason: string): CallOutcome {
  return { kind: "failed", text: `Nothing was sent. ${reason}`, isUnsent: true };
}

export function toolRef(server: string, name: string): string {
  return `mcp:${server}:${name}`;
}

/** A built-in tool's server is empty. */
export function parseRef(ref: string): { server: string; name: string } {
  const [, server = "", name = ref] = ref.match(/^(?:mcp:([^:]+)|builtin):(.*)$/) ?? [];
  return { server, name };
}

/** A pattern is a ref, or the start of one followed by `*`. */
export function matchesRef(pattern: string, ref: string): boolean {
  return pattern.endsWith("*") ? ref.startsWith(pattern.slice(0, -1)) : pattern === ref;
}
