// What a tool of Intray's own is made of. It goes through the same gate and ledger as any other.

import { z } from "zod";
import type { Config } from "../../config/config.ts";
import type { Home } from "../../config/home.ts";
import type { BUILTIN_NAMES } from "../../config/reach.ts";
import type { ChatReader } from "../../lib/chat-reading.ts";
import type { Clock } from "../../lib/clock.ts";
import type { JsonObject } from "../../lib/json.ts";
import type { ChatPlatform } from "../../lib/platforms.ts";
import type { Secrets } from "../../lib/secrets.ts";
import type { Store } from "../../store/store.ts";
import type { CallRow, RunRow } from "../../store/tables/index.ts";
import { type Phrase, say } from "../../words/phrase.ts";
import type { Circumstances, Desk } from "../concierge/desk.ts";
import type { Destination } from "../destination.ts";
import type { CallOutcome, Reader, Tool } from "../tool.ts";

/** How far a skill's frontmatter lets the built-in tools reach. */
export interface Reach {
  hosts: string[];
  programs: string[];
  delegates: string[];
  /** Absent: anyone. */
  recipients: string[] | undefined;
}

export interface VetContext extends Circumstances {
  run: RunRow;
  reach: Reach;
  config: Config;
  /** Where the skill's own files are. */
  skillFolder: string | undefined;
  desk: Desk;
}

export interface CallContext extends VetContext {
  store: Store;
  call: CallRow;
  reader: Reader;
  clock: Clock;
  home: Home;
  secrets: Secrets;
  adapters: Partial<Record<ChatPlatform, { readonly reader?: ChatReader }>>;
  /** The tools that the skill is granted. */
  tools(): Tool[];
  /** The files that the APIs were read from. */
  specFiles(): string[];
  /** Aborts when the service can wait no longer for the call. */
  signal: AbortSignal;
}

export type Vetted<Args> = { args: Args } | { fault: Phrase };

interface Definition<Args> extends Pick<Tool, "annotations" | "fixed" | "isGrantedByName"> {
  name: (typeof BUILTIN_NAMES)[number];
  /** It counts as having no effect, since what it writes stays within Intray and is safe to write again. */
  writes?: true;
  describe(reach: Reach): string;
  input: z.ZodType<Args>;
  /** Why a skill cannot have it, if it cannot. */
  lack?(reach: Reach, config: Config): string | undefined;
  /** For a tool that hands its calls to a server. */
  destination?(config: Config): Destination | undefined;
  /** Refuses or completes the arguments: before anyone is asked, and again before the call, since they may be edited. */
  vet?(args: Args, context: VetContext): Vetted<Args> | Promise<Vetted<Args>>;
  call(args: Args, context: CallContext): Promise<CallOutcome>;
}

export interface Builtin extends Pick<Definition<never>, "writes" | "destination"> {
  ref: string;
  toolFor(reach: Reach): Tool;
  lack(reach: Reach, config: Config): string | undefined;
  vet(args: JsonObject, context: VetContext): Promise<Vetted<JsonObject>>;
  call(args: JsonObject, context: CallContext): Promise<CallOutcome>;
}

export function builtin<Args extends JsonObject>(definition: Definition<Args>): Builtin {
  const { name, annotations, fixed, isGrantedByName, input } = definition;
  const ref = `builtin:${name}`;
  const schema = z.toJSONSchema(input, { io: "input" });
  const vet = async (written: JsonObject, context: VetContext): Promise<Vetted<Args>> => {
    const { data: args, error } = input.safeParse(written);
    if (error) return { fault: z.prettifyError(error) };
    return definition.vet?.(args, context) ?? { args };
  };
  return {
    ref,
    writes: definition.writes,
    destination: definition.destination,
    toolFor: (reach) => ({
      ref,
      schema,
      annotations,
      fixed,
      isGrantedByName,
      description: definition.describe(reach),
    }),
    lack: (reach, config) => definition.lack?.(reach, config),
    vet,
    async call(written, context) {
      const vetted = await vet(written, context);
      if ("fault" in vetted) return { kind: "failed", text: `Nothing was done. ${say(vetted.fault)}` };
      return definition.call(vetted.args, context);
    },
  };
}
