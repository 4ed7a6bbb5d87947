import { ATTACH } from "./attach.ts";
import type { Builtin } from "./builtin.ts";
import { DELEGATE } from "./delegate.ts";
import { EXEC } from "./exec.ts";
import { FETCH } from "./fetch.ts";
import { READ_RESULT } from "./read-result.ts";
import { READ_SKILL_FILE } from "./read-skill-file.ts";
import { SEND_MAIL } from "./send-mail.ts";

/** A skill lists them under `tools`, but its model is given the two that read its own files and results as needed. */
export const BUILTINS: Builtin[] = [ATTACH, DELEGATE, EXEC, FETCH, READ_RESULT, READ_SKILL_FILE, SEND_MAIL];

export function findBuiltin(ref: string): Builtin | undefined {
  return BUILTINS.find((candidate) => candidate.ref === ref);
}
