// Letters with one topic report on one thing, so the newest says all that the earlier ones did.

import { sha256 } from "../lib/hash.ts";
import { changedSomething } from "../policy/silence.ts";
import { callsWithDelegates } from "../runs/delegation.ts";
import type { Db, Tx } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";

/** What a group without `by` has. Its events have nothing in common but their time. */
const NO_GROUP_KEY = sha256("");

/**
 * Has the new letter replace the unread ones on its topic. Returns the topic if this letter may be replaced in its
 * turn. One that tells of a change may not, since no later letter will tell of it.
 */
export async function replaceEarlierLetters(
  tx: Tx,
  run: RunRow,
  letterId: string,
  reader: string,
): Promise<string | null> {
  // A letter with no text does not say what the earlier ones did.
  const topic = run.text ? await topicOf(tx.db, run) : undefined;
  if (!topic) return null;
  await tx.db
    .updateTable("letters")
    .set({ replacedBy: letterId })
    .where("topic", "=", topic)
    .where("readAt", "is", null)
    .where("person", "=", reader)
    .execute();
  const calls = await callsWithDelegates(tx.db, run.id);
  return calls.some((call) => changedSomething(call) || call.state === "shadowed") ? null : topic;
}

/** A failure is a problem and not a report, and an urgent letter has to be taken up by itself. */
async function topicOf(db: Db, run: RunRow): Promise<string | undefined> {
  const { id, status, urgent, trigger, channel, groupKey } = run;
  if (status !== "done" || urgent || !trigger) return undefined;
  const incidents = db.selectFrom("incidents").select("key").where("runId", "=", id).orderBy("key");
  const keys =
    groupKey && groupKey !== NO_GROUP_KEY ? [groupKey] : (await incidents.execute()).map(({ key }) => key);
  return keys.length > 0 ? sha256(JSON.stringify([trigger, channel, keys])) : undefined;
}
