import { ATTACH } from "./attach.ts";
import type { Builtin } from "./builtin.ts";
import { SEND_MAIL } from "./send-mail.ts";

/** Those that a skill has to list under `tools`. */
export const BUILTINS: Builtin[] = [ATTACH, SEND_MAIL];

export function findBuiltin(ref: string): Builtin | undefined {
  return BUILTINS.find((candidate) => candidate.ref === ref);
}
