// How a run ends when a person's word leaves its call unmade, and it has no model that could think again.

import { callHeading } from "../cards/layout/heading.ts";
import { withNamings } from "../inbox/namings.ts";
import { didNotHappen, wasWithdrawn } from "../policy/turn-order.ts";
import { argsOf } from "../runs/ledger.ts";
import type { Outcome } from "../runs/state.ts";
import type { CallRow } from "../store/tables/index.ts";
import { phrase, WORDS } from "../words/phrase.ts";
import type { ProposerContext } from "./proposer-context.ts";

export async function stoppedByPerson({ deps }: ProposerContext, call: CallRow): Promise<Outcome> {
  const [named] = await withNamings(deps.store.db, [call]);
  const args = JSON.parse(deps.secrets.maskJson(JSON.stringify(argsOf(call))));
  const headed = { tool: call.tool, args, naming: named?.naming };
  const what = phrase("inEachLanguage", callHeading(headed, WORDS.en), callHeading(headed, WORDS.zh));
  const who = phrase("person", call.decidedBy ?? "");
  if (wasWithdrawn(call)) return { status: "done", reason: phrase("callWithdrawn", who, what) };
  return didNotHappen(call)
    ? { status: "failed", reason: phrase("callDidNotHappen", who, what) }
    : { status: "done", reason: phrase("callRejected", who, what, call.result ?? "") };
}
