import type { Platform } from "../attention/platforms.ts";
import type { Adapter, Reply } from "../cards/adapter.ts";
import type { Person } from "../config/config.ts";
import type { Actor } from "../inbox/decisions.ts";
import type { Words } from "../words/phrase.ts";
import type { CommandDeps } from "./operations.ts";

/** A known person, acting through one adapter. */
export interface Visit {
  deps: CommandDeps;
  person: Person;
  actor: Actor;
  platform: Platform;
  adapter: Adapter;
  words: Words;
}

export const done = (text: string): Reply => ({ kind: "done", text });
export const notice = (text: string): Reply => ({ kind: "notice", text });
