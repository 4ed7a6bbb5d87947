// What is kept about clients' work, beside its runs and calls.

import type { JsonObject } from "../../lib/json.ts";
import type { Phrase } from "../../words/phrase.ts";
import type { Flag, Json } from "./columns.ts";

export interface ClientRunRow {
  runId: string;
  client: string;
  /** The client's own name for the thread. Null for an ask or a letter that stands alone. */
  session: string | null;
  /** When the client last asked, claimed or reported anything in this run. */
  heardAt: number;
  /** Of the letter that ended it, so that one which is sent again is known. */
  letterKey: string | null;
  letterHash: string | null;
}

/** One of a client's own tools, as the client described it. */
export interface OwnTool {
  schema: JsonObject;
  readOnly: boolean;
}

/** A client's request to make one call. It is the only call of its turn, and the ledger holds its state. */
export interface AskRow {
  id: string;
  client: string;
  /** The client's own name for it. */
  key: string;
  /** Of its tool and its arguments, as they were proposed. */
  requestHash: string;
  runId: string;
  step: number;
  /** Intray makes the calls that come through the gateway. */
  madeBy: "client" | "intray";
  ownTool: Json<OwnTool> | null;
  /** What the process that claimed it called itself. */
  attempt: string | null;
  /**
   * By when it has to be claimed, or once it is claimed, have its outcome. Null until it is offered to be claimed.
   * For a call that Intray makes: when its `attempt` lapses, or else when it is tried again.
   */
  dueAt: number | null;
  /** Why Intray cannot go on with the call for now. */
  heldUpBy: Json<Phrase> | null;
  /** How many times in a row its server has been away. */
  tries: number;
  /** The gateway has yet to hand its result over, so the same call joins this one. */
  isOwed: Flag;
}

/** An id that an MCP client gave a call. An ask has one for each call that joined it. */
export interface AskCallIdRow {
  client: string;
  callId: string;
  askId: string;
  runId: string;
}

/** What became of a request to the gateway in the last few minutes. Any replica may be the one that hears of its cancellation. */
export interface GatewayRequestRow {
  client: string;
  /** Its session and its JSON-RPC id. */
  key: string;
  state: "answering" | "answered" | "cancelled";
  /** The ask whose result it was answered with. */
  askId: string | null;
  at: number;
}

/** One row for each client in the file. */
export interface ClientWatchRow {
  client: string;
  listedAt: number;
  /** When Intray means to look for its silence next. Null if it has no `expect`. */
  lookAt: number | null;
  /** When Intray last found that it had been down itself, and for how long since the client's last word before then. */
  backAt: number | null;
  downMs: number;
}

export interface ClientTables {
  clientWatches: ClientWatchRow;
  clientRuns: ClientRunRow;
  asks: AskRow;
  askCallIds: AskCallIdRow;
  gatewayRequests: GatewayRequestRow;
}
