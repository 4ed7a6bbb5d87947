// Urgent messages are outside everyone's budget of pings, so a client that floods could wake its owner each minute.
// It therefore has only a few urgent requests at a time. Those go on climbing, and the rest wait their turn.

import type { Client } from "../config/config.ts";
import { addNotice } from "../inbox/notices.ts";
import { HOUR } from "../lib/clock.ts";
import type { Tx } from "../store/store.ts";
import { phrase } from "../words/phrase.ts";

const MOST_URGENT = 5;

/** Whether the client's next ask or letter is urgent. Its owner's digest says if it would have been. */
export async function takeUrgency(tx: Tx, { name, owner, urgent }: Client): Promise<boolean> {
  if (!urgent || (await countUnanswered(tx, name)) < MOST_URGENT) return !!urgent;
  const cause = phrase("tooMuchIsUrgent", MOST_URGENT);
  await addNotice(tx, { person: owner, kind: "service", subject: name, cause }, 0);
  return false;
}

/** What was withdrawn, or has stopped climbing, counts for an hour, since it has woken someone all the same. */
async function countUnanswered({ db, now }: Tx, client: string): Promise<number> {
  const runs = db
    .selectFrom("runs")
    .where("trigger", "=", client)
    .where("runs.urgent", "=", 1)
    .limit(MOST_URGENT);
  const actions = await runs
    .innerJoin("actions", "actions.runId", "runs.id")
    .select("actions.id")
    .where("actions.status", "!=", "decided")
    .where((eb) => eb("actions.status", "=", "waiting").or("actions.createdAt", ">", now - HOUR))
    .execute();
  const letters = await runs
    .innerJoin("letters", "letters.runId", "runs.id")
    .select("letters.id")
    .where("takenBy", "is", null)
    .where("readAt", "is", null)
    .where((eb) => eb("escalating", "=", 1).or("letters.createdAt", ">", now - HOUR))
    .execute();
  return actions.length + letters.length;
}
