import { findPerson } from "../../config/config.ts";
import { type Phrase, say, WORDS } from "../../words/phrase.ts";
import type { CallContext } from "./builtin.ts";

/** For a tool's failure. It ends a run that has no model, and is then all that the owner is told. */
export function inOwnersWords(said: Phrase, { config, run }: CallContext): string {
  return say(said, WORDS[(findPerson(config, run.owner) ?? config.admin).locale]);
}
