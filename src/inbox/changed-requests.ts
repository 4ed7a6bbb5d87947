// A message that asked for work has been edited or deleted. The work goes on as it was asked for, and its cards say so.
import { markAskChanged } from "../runs/amend.ts";
import { refreshCardsOfAction, refreshHome } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import type { MessageChange } from "../store/tables/chat-requests.ts";
import { toJson } from "../store/tables/index.ts";
import { waitingActionsOf } from "./actions.ts";
import { recipientsOfAction } from "./recipients.ts";

/** With no `change`, the message says again what it first said. Returns the ids of its runs that have not ended. */
export async function noteChangedRequest(
  tx: Tx,
  askedIn: string,
  change: MessageChange | undefined,
): Promise<string[]> {
  const runs = await markAskChanged(tx, askedIn, change ? toJson(change) : null);
  for (const run of runs) {
    for (const action of await waitingActionsOf(tx.db, run.id)) {
      await refreshCardsOfAction(tx, action.id);
      for (const { person } of await recipientsOfAction(tx.db, action.id)) await refreshHome(tx, person);
    }
  }
  return runs
    .filter(({ endedAt }) => endedAt === null)
    .sort((a, b) => a.seq - b.seq)
    .map(({ id }) => id);
}
