import { SEARCH_API } from "../apis/search.ts";
import { READ_CHAT } from "../chat/read-chat.ts";
import { CONCIERGE_TOOLS } from "../concierge/index.ts";
import { RECALL } from "../memory/recall.ts";
import { REMEMBER } from "../memory/remember.ts";
import { WORKTREE_TOOLS } from "../worktree/index.ts";
import { ATTACH } from "./attach.ts";
import type { Builtin } from "./builtin.ts";
import { DELEGATE } from "./delegate.ts";
import { EXEC } from "./exec.ts";
import { FETCH } from "./fetch.ts";
import { LIST_FOLDER } from "./list-folder.ts";
import { READ_RESULT } from "./read-result.ts";
import { READ_SKILL_FILE } from "./read-skill-file.ts";
import { READ_TABLE } from "./read-table.ts";
import { SEND_MAIL } from "./send-mail.ts";

/** A skill lists them under `tools`, but its model is given those that read its own files, results and APIs as needed. */
export const BUILTINS: Builtin[] = [
  ATTACH,
  DELEGATE,
  EXEC,
  FETCH,
  LIST_FOLDER,
  READ_CHAT,
  READ_RESULT,
  READ_SKILL_FILE,
  READ_TABLE,
  RECALL,
  REMEMBER,
  SEARCH_API,
  SEND_MAIL,
  ...CONCIERGE_TOOLS,
];

const BY_REF = new Map([...BUILTINS, ...WORKTREE_TOOLS].map((each) => [each.ref, each]));

export function findBuiltin(ref: string): Builtin | undefined {
  return BY_REF.get(ref);
}
