// What the concierge's tools do is what a person can do, which is the job of operations/. The service hands it in as this.
import type { JsonObject } from "../../lib/json.ts";
import type { Db } from "../../store/store.ts";
import type { CallRow, RunRow } from "../../store/tables/index.ts";
import type { Input, ToolName } from "./inputs.ts";

/** What a call is checked against. A trial or a replay may take place at another time than the present. */
export interface Circumstances {
  db: Db;
  /** The time that the run is told. Without it, the clock's. */
  toldTime?: number;
  /** In a replay, the arguments of the past run's calls to this tool. They say how things stood then. */
  recorded?: JsonObject[];
}

/** Each acts with the rights of the run's owner, and throws Refusal. */
export interface Handler<Args> {
  /** Completes the arguments. It may be within a transaction, so it reads the store only through `db`. */
  check?(args: Args, run: RunRow, circumstances: Circumstances): Args | Promise<Args>;
  call(args: Args, run: RunRow, call: CallRow): Promise<{ text: string; isOutside?: boolean }>;
}

export type Handlers = { [Name in ToolName]: Handler<Input<Name>> };

export type Desk = <Name extends ToolName>(name: Name) => Handlers[Name];
