// What every kind of tool has in common: its ref, its schema and the outcome of a call.
import type { JsonObject } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import type { Risk, RiskSource } from "../store/tables/index.ts";
import type { Phrase } from "../words/phrase.ts";

import type { Destination } from "./destination.ts";

export interface Tool {
  /** `mcp:<server>:<tool>`, `api:<name>:<operation>`, `builtin:<name>` or `client:<tool>` */
  ref: string;
  /** Its name for people, if its server gives one. */
  title?: string | undefined;
  description: string;
  schema: JsonObject;
  annotations: { readOnlyHint?: boolean; destructiveHint?: boolean; openWorldHint?: boolean };
  /** Where its calls go. Absent for a tool that Intray carries out by itself. */
  destination?: Destination | undefined;
  /** For `builtin:exec`: differs whenever the skill's own scripts do. Approvals and trust bind it. */
  scriptsHash?: string | undefined;
  /** The id of the person's own account that its calls are made with, if its server is `perPerson`. */
  account?: string | undefined;
  /** For a call that Intray alone proposes. A skill can raise its risk, and only a rule that names it can lower it. */
  fixed?: { risk: Risk; riskSource: RiskSource } | undefined;
  /** A skill has to list its ref in full. No pattern grants it, since it reads chat or changes Intray. */
  isGrantedByName?: boolean | undefined;
  /** Why no call to it will be made, if none will. A model is not offered it. */
  unusable?: string | undefined;
}

/** Who gets a call's result. */
export type Reader = "steps" | "model" | "person";

export interface Unavailable {
  reason: string;
  /** The same with the server's own words. They can hold anything, so only an admin is shown them. */
  rawReason?: string | undefined;
  /** True where waiting may cure it, as with a server that is restarting. */
  transient: boolean;
  /** Present if only a login will cure it. */
  login?: LoginWanted;
}

/** The run's owner has to sign in to this server. */
export interface LoginWanted {
  server: string;
  hasLapsed: boolean;
}

/** What a server offers now, or why it offers nothing. */
export type Offer = Offered | Unavailable;

export interface Offered {
  tools: Tool[];
  instructions?: string | undefined;
  reservedFor?: string | undefined;
  /** The server is `perPerson`, and these are only the tools that accounts have been offered so far. A run asks for its own. */
  isProvisional?: boolean;
  /** The id of the account that these are offered to. */
  account?: string;
  /** The refs of the tools that it offers any account. A rule for one that this account lacks is no typo. */
  offeredToOthers?: string[];
}

export interface Image {
  mimeType: string;
  base64: string;
}

/** In one turn. */
export const MAX_IMAGES = 4;

/** Whether every provider that sees images will take it. */
export function canBeShown({ mimeType, base64 }: Image): boolean {
  return /^image\/(png|jpeg|gif|webp)$/.test(mimeType) && base64 !== "" && base64.length <= 5_000_000;
}

export interface Answer {
  kind: "done" | "failed";
  text: string;
  images?: Image[];
  /** It may hold anybody's words, though its tool is not open to the world. */
  isOutside?: boolean;
  /** A cut would spoil it, so its tool has kept to a limit of its own. */
  isWhole?: boolean;
  /** It is not for the colleagues of the run's owner, and so from now on neither is the run. */
  ownerOnly?: boolean;
  /** Something amiss that the run is not told, for the first admin's digest. */
  forAdmin?: Phrase | undefined;
}

export type CallOutcome =
  | Answer
  /** The server did nothing, so the call can be made later under the same approval. */
  | (Answer & { kind: "failed"; isUnsent: true; isAccountGone?: boolean })
  /** The request may have been carried out, but no answer came. */
  | ({ kind: "cut-off" } & CutOff);

/** `cause` is for the person who is asked. `detail`, such as a socket's error, is for the log and the run's page. */
export interface CutOff {
  cause: Phrase;
  detail?: string;
}

/** With `isAccountGone`, even a call that nobody approved is kept, to be made when its owner has signed in. */
export function unsent(reason: string, more: { isAccountGone?: boolean } = {}): CallOutcome {
  return { kind: "failed", text: `Nothing was sent. ${reason}`, isUnsent: true, ...more };
}

/** Ends a result that is one page of several, or a model would take it for the whole. */
export function nextPageMark(url: string): string {
  return `\n[There is a next page: ${url}]`;
}

export function withoutNextPageMark(result: string): string {
  return result.replace(/\n\[There is a next page: [^\n]*\]$/, "");
}

const DATA_MARK = "\n[Structured content] ";

/** Ends a result whose text does not give the data that came with it. */
export function dataMark(json: string): string {
  return DATA_MARK + json;
}

export function splitAtDataMark(result: string): { text: string; data?: string } {
  const at = result.lastIndexOf("\n");
  return at >= 0 && result.startsWith(DATA_MARK, at)
    ? { text: result.slice(0, at), data: result.slice(at + DATA_MARK.length) }
    : { text: result };
}

export function toolRef(server: string, name: string): string {
  return `mcp:${server}:${name}`;
}

/** The server of a built-in tool, or of a client's own, is empty, and an API's is `api:<name>`. */
export function parseRef(ref: string): { server: string; name: string } {
  const [, mcp, api, name = ref] = ref.match(/^(?:mcp:([^:]+)|(api:[^:]+)|builtin|client):(.*)$/) ?? [];
  return { server: mcp ?? api ?? "", name };
}

export function toolName(ref: string): string {
  return clip(parseRef(ref).name, 64);
}

/** One of a client's own tools, whose calls the client makes. */
export function isClientTool(ref: string): boolean {
  return ref.startsWith("client:");
}

export function isApi(serverOrRef: string): boolean {
  return serverOrRef.startsWith("api:");
}

/** A pattern is a ref, or the start of one followed by `*`. */
export function matchesRef(pattern: string, ref: string): boolean {
  return pattern.endsWith("*") ? ref.startsWith(pattern.slice(0, -1)) : pattern === ref;
}
